"""The mappers and reducers that every engine runs."""

from itertools import permutations


def wordcount_mapper(_, line):
    for word in line.split():
        yield word, 1


def wordcount_reducer(word, counts):
    yield word, sum(counts)


def index_mapper(_, line):
    url, *words = line.split()
    for word in words:
        yield word, url


def index_reducer(word, urls):
    yield word, " ".join(sorted(set(urls)))


def dedup_mapper(_, line):
    yield line, ""


def dedup_reducer(line, _):
    yield line, ""


def friends_mapper(_, line):
    a, b = line.split()
    yield a, b
    yield b, a


def friends_reducer(_, friends):
    yield from permutations(sorted(set(friends)), 2)


JOBS = {  # mapper, reducer, and whether the reducer may also combine
    "wordcount": (wordcount_mapper, wordcount_reducer, True),
    "index": (index_mapper, index_reducer, False),
    "dedup": (dedup_mapper, dedup_reducer, False),
    "friends": (friends_mapper, friends_reducer, False),
}
