"""Made-up, seeded input for the benchmark."""

import tempfile
from pathlib import Path

import numpy as np

SIZES = {
    "small": 30_000,
    "medium": 30_000_000,
    "large": 300_000_000,
}  # bytes; friends: 1/100 as edges
VOCABULARY = 50_000


def draw(random, things, count, skewed):
    """Return `count` numbers below `things`: all equally likely, or by Zipf's law."""
    if not skewed:
        return random.integers(things, size=count)
    return (np.exp(random.random(count) * np.log(things + 1)) - 1).astype(int)


def chunks(job, size, skewed):
    """Yield lists of lines."""
    random = np.random.default_rng(0)
    letters = list("abcdefghijklmnopqrstuvwxyz")
    words = np.array(
        ["".join(random.choice(letters, 3 + n % 7)) for n in range(VOCABULARY)], object
    )
    lines = size // {"wordcount": 70, "index": 100, "dedup": 64, "friends": 100}[job]
    for start in range(0, lines, 100_000):
        count = min(100_000, lines - start)
        if (
            job == "friends"
        ):  # six friends each on average; if skewed, a hub in every hundred people
            people = lines // 3
            first = random.integers(people // 100, size=count) * 100 + draw(
                random, 100, count, skewed
            )
            yield [f"u{a} u{b}" for a, b in zip(first, random.integers(people, size=count))]
        elif job == "dedup":  # if flat, a line appears twice on average
            numbers = draw(random, lines // 2, count, skewed).tolist()
            yield [
                f"2027-01-{n % 28 + 1:02} GET /{words[n % VOCABULARY]}/{n}?from=".ljust(63, "x")
                for n in numbers
            ]
        else:
            rows = words[
                draw(random, VOCABULARY, (count, 10 if job == "wordcount" else 11), skewed)
            ]
            url = "www.site{}.com/p ".format if job == "index" else lambda _: ""
            yield [url(start + n) + " ".join(row) for n, row in enumerate(rows)]


def make(job, size, keys):
    """Return the path of an input, writing it if it is not there yet."""
    path = Path(tempfile.gettempdir(), "mrlite-benchmark", f"{job}-{size}-{keys}.txt")
    path.parent.mkdir(exist_ok=True)
    if not path.exists():
        with path.with_suffix(".new").open("w", encoding="utf-8", newline="") as file:
            for lines in chunks(job, SIZES[size], keys == "skewed"):
                file.write("\n".join(lines) + "\n")
        path.with_suffix(".new").rename(path)
    return path
