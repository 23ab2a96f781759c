"""MapReduce that you can watch.

>>> from mrlite import Job
>>> def mapper(_, line):
...     for word in line.split():
...         yield word, 1
>>> def reducer(word, counts):
...     yield word, sum(counts)
>>> sorted(Job(mapper, reducer).run(["to be or", "not to be"]))
[('be', 2), ('not', 1), ('or', 1), ('to', 2)]

In a notebook, write `trace` in place of `run` to step through the job.
"""

from .checker.check import check
from .checker.exercises import check_groups, exercise
from .engine.errors import JobError
from .engine.pairs import Count, per_task
from .engine.sources import read
from .job import Job
from .result import Result
from .stepper.controls import explore, live
from .trace import Trace

__all__ = [
    "Count",
    "Job",
    "JobError",
    "Result",
    "Trace",
    "check",
    "check_groups",
    "exercise",
    "explore",
    "live",
    "per_task",
    "read",
]
