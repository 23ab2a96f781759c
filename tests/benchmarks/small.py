"""Time what a student waits for: a first job, a repeated one, `check`, and the ready friends job.

python tests/benchmarks/small.py FRIENDSHIPS.txt
"""

import io
import statistics
import subprocess
import sys
import time
from collections import Counter
from contextlib import redirect_stdout, suppress

from jobs import wordcount_mapper, wordcount_reducer

from mrlite import Job, check

LINES = ["to be or not to be", "that is the question", "to sleep", "to dream", "to die"] * 4
FIRST = f"""
import time
start = time.perf_counter()
from mrlite import Job
def mapper(_, line):
    for word in line.split():
        yield word, 1
def reducer(word, counts):
    yield word, sum(counts)
list(Job(mapper, reducer).run({LINES!r}))
print(time.perf_counter() - start)
"""


def seconds(action):
    start = time.perf_counter()
    with redirect_stdout(io.StringIO()), suppress(AssertionError):
        action()
    return time.perf_counter() - start


def main(friendships):
    job = Job(wordcount_mapper, wordcount_reducer, wordcount_reducer)
    wrong = Job(wordcount_mapper, wordcount_reducer, lambda word, counts: [(word, 1)])
    friends = [sys.executable, "-m", "mrlite", "run", "friends", friendships]
    cases = {
        "`import mrlite` and a first job": lambda: float(
            subprocess.check_output([sys.executable, "-c", FIRST])
        ),
        "the job again": lambda: seconds(lambda: list(job.run(LINES))),
        "`check` that passes, 20 lines": lambda: seconds(
            lambda: check(job, LINES, lambda lines: Counter(" ".join(lines).split()))
        ),
        "`check` that fails and shrinks": lambda: seconds(lambda: check(wrong, LINES)),
        "`mrlite run friends`": lambda: seconds(lambda: subprocess.check_output(friends)),
    }
    print("| | median of 7, ms |\n|---|---|")
    for name, case in cases.items():
        print(f"| {name} | {1000 * statistics.median(case() for _ in range(7)):,.1f} |", flush=True)


if __name__ == "__main__":
    main(sys.argv[1])
