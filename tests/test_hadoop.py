"""mrlite against recorded runs of real Hadoop."""

import gzip
import json
import re
from itertools import permutations
from pathlib import Path

import pytest
from support import add, collect, contents, identity

from mrlite import Job, JobError, read
from mrlite.engine import stages
from mrlite.engine.keys import hadoop_hash

PARTITIONS, SPLITS, JOBS = (
    json.loads((Path(__file__).parent / "hadoop" / f"{name}.json").read_bytes())
    for name in ("partitions", "splits", "jobs")
)
CASES = {case["id"]: case for case in JOBS["cases"]}
DIFFERENT = [
    name for name in CASES if re.search("invalid_utf8|hidden_named|friends-existing", name)
]


def java_split(pattern, line):
    """Java's String.split drops empty strings at the end."""
    parts = re.split(pattern, line)
    while len(parts) > 1 and not parts[-1]:
        parts.pop()
    return parts


def friends_mapper(_, line):
    names = java_split(r"[ \t]+", line)
    yield names[0], names[1]
    yield names[1], names[0]


def friends_reducer(_, friends):
    yield from permutations(set(friends), 2)


def index_mapper(_, line):
    url, *words = java_split(" ", line)
    for word in words:
        yield word, url


def index_reducer(word, urls):
    yield word, " ".join(urls)


TUTORIALS = {
    "friends": Job(friends_mapper, friends_reducer),
    "index": Job(index_mapper, index_reducer, index_reducer),
    "dedup": Job(lambda _, line: [(line, "")], lambda line, _: [(line, "")]),
    "wordcount": Job(
        lambda _, line: ((w, 1) for w in re.findall(r"[^ \t\r\n\f]+", line)), add, add
    ),
}


def write(case, folder):
    for name, text in case["input"].items():
        data = text.encode("utf-8", "surrogateescape")
        (folder / "in" / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / "in" / name).write_bytes(gzip.compress(data) if name.endswith(".gz") else data)
    (folder / "in").mkdir(exist_ok=True)
    if "output_before" in case:
        (folder / "out").mkdir()
        for name, text in case["output_before"].items():
            (folder / "out" / name).write_bytes(text.encode())
    job = TUTORIALS[case["job"]] if case["reducers"] else Job(TUTORIALS[case["job"]].mapper)
    options = {"reducers": case["reducers"], "split_bytes": case["split_bytes"] or 128 * 2**20}
    return job.write(folder / "in" / case.get("input_path", ""), folder / "out", **options)


def comparable(text, how):
    if how == "lines_unordered":
        return sorted(text.split("\n"))
    if how == "values_unordered":
        rows = [line.partition("\t") for line in text.split("\n")]
        return [(key, sorted(values.split(" "))) for key, _, values in rows]
    return text


@pytest.mark.parametrize("name", [name for name in CASES if name not in DIFFERENT])
def test_job(name, tmp_path):
    case = CASES[name]
    if case["status"] != "succeeded":
        with pytest.raises(JobError if case["status"] == "failed" else (OSError, ValueError)):
            write(case, tmp_path)
        if "output_before" in case:
            assert contents(tmp_path / "out") == case["output"]
        else:  # on purpose: Hadoop leaves an empty folder after a failure
            assert not (tmp_path / "out").exists()
        return
    counters = write(case, tmp_path).counters
    files = contents(tmp_path / "out")
    assert {name: comparable(text, case["compare"]) for name, text in files.items()} == {
        name: comparable(text, case["compare"]) for name, text in case["output"].items()
    }
    recorded = {
        name.lower(): n for name, n in case["counters"].items() if name != "SPILLED_RECORDS"
    }
    assert counters == {"map_input_records": 0, "map_output_records": 0} | recorded


@pytest.mark.parametrize("case", PARTITIONS["text"] + PARTITIONS["int"] + PARTITIONS["long"])
def test_hash_and_partition(case):
    assert hadoop_hash(case["key"]) == case["hash"] & 0x7FFFFFFF
    for reducers, reducer in case["partition"].items():
        parts = Job(identity, collect).run([(case["key"], 0)], reducers=int(reducers)).parts
        assert parts[reducer] == [(case["key"], [0])]


def test_key_order():
    keys = PARTITIONS["text_sort_order"]
    result = Job(identity, collect).run([(key, 0) for key in reversed(keys)], reducers=1)
    assert [key for key, _ in result] == keys


@pytest.mark.parametrize("case", SPLITS["cases"], ids=lambda c: f"{c['name']}-{c['split_bytes']}")
def test_splits(case, tmp_path):
    size = (tmp_path / "input").write_bytes(case["text"].encode())
    assert stages.split(size, case["split_bytes"]) == [
        (s["start"], s["length"]) for s in case["splits"]
    ]
    result = Job(identity).run(tmp_path / "input", split_bytes=case["split_bytes"])
    # On purpose: the key is the file's name, where Hadoop's is the offset.
    assert result.parts == [[("input", line) for _, line in s["records"]] for s in case["splits"]]


@pytest.mark.parametrize("name", [name for name in DIFFERENT if "utf8" in name and "dedup" in name])
def test_on_purpose_undecodable_bytes_are_an_error(name, tmp_path):
    with pytest.raises(ValueError, match="input.txt is not utf-8.*encoding="):
        write(CASES[name], tmp_path)


def test_on_purpose_undecodable_words_are_an_error_too(tmp_path):
    with pytest.raises(ValueError, match="encoding="):
        write(CASES["wordcount-invalid_utf8-r1"], tmp_path)


def test_on_purpose_a_hidden_file_is_read_if_named(tmp_path):
    write(CASES["wordcount-hidden_named_directly-r1"], tmp_path)
    assert contents(tmp_path / "out")["part-r-00000"] == "a\t1\n"


def test_on_purpose_old_output_is_kept_although_the_friends_tutorial_deletes_it(tmp_path):
    case = CASES["friends-existing_output-r1"]
    with pytest.raises(FileExistsError):
        write(case, tmp_path)
    assert contents(tmp_path / "out") == case["output_before"]


def test_on_purpose_two_reducers_and_tasks_in_input_order(tmp_path):
    (tmp_path / "a").write_text("small\n")
    (tmp_path / "b").write_text("much larger\n")
    assert len(Job(identity, collect).run(tmp_path).parts) == 2
    parts = Job(identity).run(read(tmp_path), split_bytes=100).parts
    assert parts == [[("a", "small")], [("b", "much larger")]]


def test_on_purpose_a_second_pass_or_a_changed_key_raises():
    with pytest.raises(JobError, match="only once"):
        Job(identity, lambda key, values: [(key, sum(values) + sum(values))]).run([("a", 1)])
    with pytest.raises(JobError, match="changes the key"):
        Job(identity, collect, lambda key, values: [(key.upper(), 1)]).run([("a", 1)])
