"""Plausible wrong answers to the exercises of 06-combiners."""

WRONG = [
    (
        "lowest",  # as if the combiner saw both tasks
        """
def predicted_groups():
    return {"tea": [4], "egg": [3], "jam": [8]}
""",
        "The values are wrong for: 'tea'",
    ),
    (
        "spread",
        """
def make_job():
    return Job(each_price, spread, combiner=spread)
""",
        "how many times the combiner runs",
    ),
    (
        "spread",
        """
def make_job():
    return Job(each_price, spread)
""",
        "The budget is 16",
    ),
    (
        "spread",  # a combiner that must run
        """
def make_job():
    def combiner(item, prices):
        prices = list(prices)
        yield item, (min(prices), max(prices))

    def reducer(item, ranges):
        lows, highs = zip(*ranges)
        yield item, max(highs) - min(lows)

    return Job(each_price, reducer, combiner=combiner)
""",
        "changes the shape of the values",
    ),
    (
        "visitors",
        """
def make_job():
    def mapper(filename, line):
        page, visitor = line.split()
        yield page, visitor

    def reducer(page, visitors):
        yield page, len(set(visitors))

    return Job(mapper, reducer)
""",
        "The budget is 100",
    ),
    (
        "visitors",
        """
def make_job():
    def mapper(filename, line):
        page, visitor = line.split()
        yield page, visitor

    def reducer(page, visitors):
        yield page, len(set(visitors))

    return Job(mapper, reducer, combiner=reducer)
""",
        "changes the shape of the values",
    ),
    (
        "high-scores",
        """
@per_task
def best_in_task(records):
    for filename, line in records:
        game, score = line.split()
        yield game, int(score)
""",
        "The budget is 12",
    ),
    (
        "high-scores",  # only the best of each task
        """
@per_task
def best_in_task(records):
    best = {}
    for filename, line in records:
        game, score = line.split()
        best[game] = max(best.get(game, 0), int(score))
    yield from best.items()
""",
        "depends on how the input is split",
    ),
    (
        "spread",  # the highest price starts at 0
        """
def make_job():
    def combiner(item, prices):
        prices = list(prices)
        yield item, min(prices)
        yield item, max([0] + prices)

    return Job(each_price, spread, combiner=combiner)
""",
        "'bun'",
    ),
]
