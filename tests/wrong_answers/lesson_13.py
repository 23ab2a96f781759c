"""Plausible wrong answers to the exercises of 13-failures."""

WRONG = [
    (
        "tickets",  # the lost attempts' pairs are kept
        """
def predicted_groups():
    return {"ann": [1, 1, 1, 3, 4], "bob": [2, 2, 2, 1], "cy": [4], "eve": [2, 3]}
""",
        "The values are wrong for",
    ),
    (
        "tickets",  # the variable survives a crash
        """
def predicted_groups():
    return {"ann": [5, 7, 4], "bob": [6, 1], "cy": [8], "eve": [2, 3]}
""",
        "The values are wrong for",
    ),
    (
        "settle",
        """
def settle(folder, name, amounts):
    add_to_file(folder, name, amounts)
""",
        "ann.txt holds '116'",
    ),
    (
        "settle",  # a file that has changed is taken to be finished
        """
def settle(folder, name, amounts):
    if Path(folder, f"{name}.txt").read_text(encoding="utf-8") == str(opening[name]):
        add_to_file(folder, name, amounts)
""",
        "half written file",
    ),
    (
        "designs",
        """
label = toss
""",
        "gets both designs",
    ),
    (
        "designs",
        """
def label(filename, line):
    yield line, "AB"[hash(line.split()[0]) % 2]
""",
        "Python's hash() of text differs",
    ),
    (
        "designs",
        """
def label(filename, line):
    yield line, random.Random(line).choice(["A", "B"])
""",
        "gets both designs",
    ),
    (
        "designs",
        """
def label(filename, line):
    yield line, random.Random(0).choice(["A", "B"])
""",
        "of the 200 users",
    ),
    (
        "meters",
        """
def make_job():
    def mapper(filename, line):
        fields = line.split()
        if len(fields) == 2 and fields[1].isdigit():
            yield fields[0], int(fields[1])
        else:
            yield Count("bad lines")

    def add(meter, units):
        yield meter, sum(units)

    return Job(mapper, add)
""",
        "The budget is 6",
    ),
    (
        "meters",  # bad lines are kept in a variable
        """
def make_job():
    bad = []

    def mapper(filename, line):
        fields = line.split()
        if len(fields) == 2 and fields[1].isdigit():
            yield fields[0], int(fields[1])
        else:
            bad.append(line)

    def add(meter, units):
        yield meter, sum(units)

    return Job(mapper, add, combiner=add)
""",
        "is 0, but 30 lines are bad",
    ),
    (
        "settle",  # right only because each attempt gets a fresh copy of `opening`
        """
def settle(folder, name, amounts):
    opening[name] += sum(amounts)
    Path(folder, f"{name}.txt").write_text(str(opening[name]), encoding="utf-8")
""",
        "Do not change `opening`",
    ),
    (
        "meters",  # int() accepts a minus sign
        """
def make_job():
    def mapper(filename, line):
        try:
            meter, units = line.split()
            yield meter, int(units)
        except ValueError:
            yield Count("bad lines")

    def add(meter, units):
        yield meter, sum(units)

    return Job(mapper, add, combiner=add)
""",
        "is 24, but 30 lines are bad",
    ),
]
