"""The benchmark's jobs, as mrjob wants them."""

from jobs import JOBS
from mrjob.job import MRJob
from mrjob.protocol import RawValueProtocol
from mrjob.step import MRStep


class OnMrjob(MRJob):
    OUTPUT_PROTOCOL = RawValueProtocol

    def configure_args(self):
        super().configure_args()
        self.add_passthru_arg("--job")

    def steps(self):
        mapper, reducer, combines = JOBS[self.options.job]

        def lines(key, values):
            for new_key, value in reducer(key, values):
                yield None, f"{new_key}\t{value}"

        return [MRStep(mapper=mapper, reducer=lines, **({"combiner": reducer} if combines else {}))]


if __name__ == "__main__":
    OnMrjob.run()
