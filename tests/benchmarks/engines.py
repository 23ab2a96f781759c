"""Run one job under one engine, from a file to part files, and print the seconds it took.

python engines.py ENGINE JOB INPUT OUTPUT [REDUCERS, for mrlite]

The clock starts before the engine is imported. `spark` prints a second time, without its start-up.
"""

import os
import sys
import time
from pathlib import Path

from jobs import JOBS

HERE = Path(__file__).resolve().parent


def as_line(pair):
    return f"{pair[0]}\t{pair[1]}"


def mrlite(job, source, out, reducers="2"):
    from mrlite import Job

    mapper, reducer, combines = JOBS[job]
    Job(mapper, reducer, reducer if combines else None).write(source, out, reducers=int(reducers))


def spawned(job, source, out):
    """mrlite as in a notebook, or on Windows or macOS, where it starts each worker afresh."""
    import threading

    threading.Thread(target=time.sleep, args=(10**6,), daemon=True).start()
    mrlite(job, source, out)


def bare(job, source, out):
    from collections import defaultdict

    mapper, reducer, _ = JOBS[job]
    groups = defaultdict(list)
    with open(source, encoding="utf-8") as file:
        for line in file:
            for key, value in mapper(None, line.rstrip("\n")):
                groups[key].append(value)
    os.mkdir(out)
    with open(f"{out}/part-0", "w", encoding="utf-8") as file:
        for key in sorted(groups):
            for new_key, value in reducer(key, groups[key]):
                file.write(f"{new_key}\t{value}\n")


def spark(job, source, out):
    from operator import add

    from pyspark import SparkContext

    os.environ["PYSPARK_PYTHON"] = sys.executable
    mapper, reducer, combines = JOBS[job]
    context = SparkContext("local[2]", pyFiles=[str(HERE / "jobs.py")])
    context.parallelize(range(1000), 2).map(lambda n: (n % 9, n)).groupByKey(2).count()
    print("started", flush=True)
    warm = time.perf_counter()
    pairs = context.textFile(source).flatMap(lambda line: mapper(None, line))
    groups = pairs.reduceByKey(add, 2).mapValues(lambda n: [n]) if combines else pairs.groupByKey(2)
    groups.flatMap(lambda group: reducer(*group)).map(as_line).saveAsTextFile(out)
    return time.perf_counter() - warm


def dask(job, source, out):
    from operator import add, iadd, itemgetter

    import dask.bag

    def append(values, pair):  # foldby hands every key the same initial value
        if values is None:
            return [pair[1]]
        values.append(pair[1])
        return values

    mapper, reducer, combines = JOBS[job]
    size = os.path.getsize(source)
    lines = dask.bag.read_text(source, blocksize=min(size // 2 + 1, 32_000_000))
    pairs = lines.map(lambda line: list(mapper(None, line.rstrip("\n")))).flatten()
    if combines:  # its docs advise foldby in place of groupby
        totals = pairs.foldby(itemgetter(0), lambda total, pair: total + pair[1], 0, add, 0)
        groups = totals.map(lambda pair: (pair[0], [pair[1]]))
    else:
        groups = pairs.foldby(itemgetter(0), append, None, iadd)
    output = groups.map(lambda group: list(reducer(*group))).flatten().map(as_line)
    scheduler = "synchronous" if size < 10**6 else "processes"
    output.to_textfiles(f"{out}/part-*", last_endline=True, scheduler=scheduler)


def mrjob(job, source, out):
    from on_mrjob import OnMrjob

    runner = "inline" if os.path.getsize(source) < 10**6 else "local"
    options = [source, "-r", runner, "--no-conf", "--no-bootstrap-mrjob", "-o", out]
    with OnMrjob(
        [*options, "--job", job, "--cmdenv", f"PYTHONPATH={HERE}"]
    ).make_runner() as runner:
        runner.run()


def madoop(job, source, out):
    import madoop

    scripts = {stage: Path(f"{out}-{stage}.py") for stage in ("map", "reduce")}
    for stage, script in scripts.items():
        code = f"import sys; sys.path.insert(0, {str(HERE)!r}); import on_madoop as m; m.{stage}_({job!r})"
        script.write_text(f"#!{sys.executable}\n{code}\n")
        script.chmod(0o755)
    madoop.mapreduce(
        input_path=source,
        output_dir=out,
        map_exe=scripts["map"],
        reduce_exe=scripts["reduce"],
        num_reducers=2,
    )


if __name__ == "__main__":
    start = time.perf_counter()
    warm = globals()[sys.argv[1]](*sys.argv[2:])
    print(time.perf_counter() - start, warm or "")
