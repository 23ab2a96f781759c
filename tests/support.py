"""What several test files share."""

import importlib.util
import os
import subprocess
import sys
from pathlib import Path

import pytest

from mrlite import Job

ROOT = Path(__file__).resolve().parent.parent
LINES = ["to be or", "not to be", "to see or not"]
posix_only = pytest.mark.skipif(os.name != "posix", reason="uses POSIX signals or limits")


def needs(available, what):
    """Skip on a machine that lacks something, except in CI, where it is a failure."""
    if not available:
        if os.environ.get("CI"):
            pytest.fail(f"CI must have {what}")
        pytest.skip(f"needs {what}")


def needs_module(name, extra):
    needs(importlib.util.find_spec(name), f'{name}: pip install ".[{extra}]"')


def words(_, line):
    for word in line.split():
        yield word, 1


def add(word, counts):
    yield word, sum(counts)


def collect(key, values):
    yield key, list(values)


def identity(key, value):
    yield key, value


WORDCOUNT = Job(words, add)


def cell(source):
    """Run code as a notebook would, and return its variables."""
    import linecache

    name = f"<cell {abs(hash(source))}>"
    linecache.cache[name] = (len(source), None, source.splitlines(keepends=True), name)
    variables = {"__name__": "notebook"}
    exec("from mrlite import *", variables)
    exec(compile(source, name, "exec"), variables)
    return variables


def mrlite(*arguments, **options):
    """Run the command line."""
    command = [sys.executable, "-m", "mrlite", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", **options)


def contents(folder):
    return {file.name: file.read_bytes().decode() for file in Path(folder).iterdir()}
