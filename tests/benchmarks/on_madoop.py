"""The benchmark's jobs, as Hadoop Streaming programs for madoop."""

import sys
from itertools import groupby
from operator import itemgetter

from jobs import JOBS


def map_(job):
    mapper = JOBS[job][0]
    sys.stdout.writelines(
        f"{k}\t{v}\n" for line in sys.stdin for k, v in mapper(None, line.rstrip("\n"))
    )


def reduce_(job):
    _, reducer, numbers = JOBS[job]
    for key, rows in groupby((line[:-1].split("\t") for line in sys.stdin), itemgetter(0)):
        values = map(itemgetter(1), rows)
        sys.stdout.writelines(
            f"{k}\t{v}\n" for k, v in reducer(key, map(int, values) if numbers else values)
        )
