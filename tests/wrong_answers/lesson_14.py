"""Plausible wrong answers to the exercises of lesson 14, and what each must be told."""

KEYS_AS_NUMBERS = """
def predicted_groups():
    return {9: ["tea", "egg\\tlarge", "ham"], 10: ["jam", "pie"], 100: ["fig"]}
"""

NUMERIC_ORDER = """
def predicted_groups():
    return {"09": ["ham"], "9": ["tea", "egg\\tlarge"], "10": ["jam", "pie"], "100": ["fig"]}
"""

COMPARES_TEXT = """
from itertools import groupby

def highest(lines):
    pairs = (line.rstrip().split("\\t") for line in lines)
    for city, group in groupby(pairs, lambda pair: pair[0]):
        yield city + "\\t" + max(temperature for city, temperature in group)
"""

KEEPS_EVERY_CITY = """
def highest(lines):
    yield from expected_highest(lines)
"""

PIPELINE = """
def make_job():
    def mapper(filename, line):
        page, status, size = line.split()
        if status == "200":
            yield page, int(size)

    def reducer(page, sizes):
        total = sum(sizes)
        if total >= 1000:
            yield page, total

    return Job(mapper, reducer, combiner={combiner})
"""

ONE_JOB = """
def make_chain():
    def mapper(filename, line):
        visitor, page = line.split()
        yield page, visitor

    def reducer(page, visitors):
        yield page, len(set(visitors))

    return [Job(mapper, reducer)]
"""

NO_COMBINER = """
def make_chain():
    def whole_line(filename, line):
        yield line, None

    def once(line, values):
        yield line.split()[1], 1

    def unchanged(page, count):
        yield page, count

    def add(page, counts):
        yield page, sum(counts)

    return [Job(whole_line, once), Job(unchanged, add)]
"""

YIELDS_PAIRS = """
def highest(lines):
    for line in expected_highest(lines):
        yield tuple(line.split("\\t"))
"""

WRONG = [
    ("stream", KEYS_AS_NUMBERS, "Both sides stay strings"),
    ("stream", NUMERIC_ORDER, "sorted as text"),
    ("highest", "highest = broken_highest", "Is the last one there?"),
    ("highest", YIELDS_PAIRS, "as one string"),
    ("highest", COMPARES_TEXT, "Compare numbers, not text"),
    ("highest", KEEPS_EVERY_CITY, "you read too far"),
    ("pipeline", PIPELINE.format(combiner=None), "The budget is 12"),
    ("pipeline", PIPELINE.format(combiner="reducer"), "drops values"),
    ("visitors", ONE_JOB, "a list of two jobs"),
    ("visitors", NO_COMBINER, "The budget is 8"),
]
