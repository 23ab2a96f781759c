"""Plausible wrong answers to the exercises on skew and cost."""

VISITS = """
def salt_visits(time, visit):
    page, visitor = visit
    yield (page, {salt}), visitor
"""

VIEWS = """
def views_job(hot):
    def mapper(table, row):
        video, field = row
        salts = {salts}
        if table == "video" and {copy}:
            for salt in range(salts):
                yield (video, salt), (table, field)
        else:
            yield (video, crc32(field.encode()) % salts), (table, field)

    def reducer(key, values):
        values = list(values)
        for title in [field for table, field in values if table == "video"]:
            for viewer in [field for table, field in values if table == "view"]:
                yield viewer, title

    return Job(mapper, reducer)
"""

TRIANGLES = """
def triangle_jobs(friend_count):
    def to_lower_rank(person, friend):
        yield tuple(sorted([person, friend], {rank}))

    def propose(person, friends):
        friends = sorted(friends)
        for friend in friends:
            yield tuple(sorted([person, friend])), None
        for two in combinations(friends, 2):
            yield two, person

    def close(two, values):
        values = list(values)
        if None in values:
            for proposer in filter(None, values):
                for corner in (*two, proposer):
                    yield corner, 1

    return [Job(to_lower_rank, propose), Job(pass_on, close), add_salts]
"""

RANDOM_VIEWS = VIEWS.format(salts="8 if video in hot else 1", copy=True).replace(
    "crc32(field.encode()) % salts", "random.randrange(salts)"
)

WRONG = [
    (
        "ticket-groups",
        """
def predicted_groups():
    hit = {("hit", 0): [60, 90], ("hit", 1): [50, 70], ("hit", 2): [80]}
    return {**hit, ("folk", 2): [20], ("folk", 1): [25]}
""",
        "There is no group for",
    ),
    ("visitors", "salt_visits = salt_by_time", "not the expected one"),
    ("visitors", VISITS.format(salt=0), "has 120 values"),
    ("visitors", VISITS.format(salt="hash(visitor) % 8"), "Python's hash()"),
    ("visitors", VISITS.format(salt="random.randrange(8)"), "random numbers"),
    ("viral-join", VIEWS.format(salts=1, copy=True), "has 121 values"),
    ("viral-join", VIEWS.format(salts=6, copy=True), "The budget is 200"),
    ("viral-join", VIEWS.format(salts="6 if video in hot else 1", copy=False), "gives no pair"),
    ("viral-join", RANDOM_VIEWS, "a random salt"),
    ("triangles", TRIANGLES.format(rank="reverse=False"), "The budget is 2,000"),
    ("triangles", TRIANGLES.format(rank="reverse=True"), "The budget is 2,000"),
    ("triangles", TRIANGLES.format(rank="key=friend_count.get"), "not the expected one"),
]
