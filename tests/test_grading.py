"""A made-up class, graded by real nbgrader with the commands in docs/teaching.md."""

import csv
import os
import re
import shutil
import subprocess
import sys
from copy import deepcopy
from pathlib import Path

import nbformat
import pytest
from support import ROOT, needs, needs_module

NAME = "01-word-count.ipynb"
SOLUTION = nbformat.read(ROOT / "notebooks/solutions" / NAME, 4)
SWING = "def swing_reducer(city, temperatures):\n    "  # worth 2 marks of 9


def named(notebook, name):
    return next(c for c in notebook.cells if c.metadata.get("nbgrader", {}).get("grade_id") == name)


def answered(handout, swing=None):
    notebook = deepcopy(handout)
    for cell in notebook.cells:
        if (grading := cell.metadata.get("nbgrader", {})).get("solution"):
            cell.source = named(SOLUTION, grading["grade_id"]).source
    if swing:
        named(notebook, "swing").source = swing
    return notebook


def submissions(handout):
    """Yield (student, marks, notebook)."""
    yield "right", 9, answered(handout)
    yield "blank", 0, handout
    yield "wrong", 7, answered(handout, SWING + "yield city, next(temperatures)")
    yield (
        "hard-coded",
        7,
        answered(handout, SWING + "yield city, {'oslo': 11, 'rome': 7, 'paris': 0}[city]"),
    )
    yield "endless-job", 7, answered(handout, SWING + "while True:\n        pass\n    yield")
    yield "endless-cell", 7, answered(handout, "while True:\n    pass")
    yield (
        "noisy",
        9,
        answered(
            handout,
            SWING
            + "import sys; print(t := list(temperatures), file=sys.stderr)\n    yield city, max(t) - min(t)",
        ),
    )
    edited = answered(handout, SWING + "yield city, 0")
    named(edited, "swing-test").source = "True"
    edited.cells.remove(named(edited, "anagrams-test"))
    yield "edited-tests", 7, edited
    copied = answered(handout)
    for name in ("swing", "swing-test"):
        copied.cells.insert(
            copied.cells.index(cell := named(copied, name)),
            nbformat.from_dict({**cell, "id": f"{name}-copy"}),
        )
    yield "copied-cells", 9, copied


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    needs_module("nbgrader", "grading")
    needs(shutil.which("sh"), "a POSIX shell")
    clone = tmp_path_factory.mktemp("teacher") / "clone"
    for name in ("docs", "notebooks/solutions"):
        shutil.copytree(ROOT / name, clone / name)
    page = (ROOT / "docs/teaching.md").read_text(encoding="utf-8")
    _, hand_out, grade = re.findall(r"```sh\n(.*?)```", page, re.S)
    env = {**os.environ, "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    subprocess.run(["sh", "-ec", hand_out], cwd=clone, env=env, check=True)
    folder, marks = clone.parent / "class", {"damaged": 0}
    handout = nbformat.read(folder / "release/week1" / NAME, 4)
    texts = {"damaged": nbformat.writes(handout)[:-500]}
    for student, marks[student], notebook in submissions(handout):  # noqa: B020
        texts[student] = nbformat.writes(notebook)
    for student, text in texts.items():
        (folder / "submitted" / student / "week1").mkdir(parents=True)
        (folder / "submitted" / student / "week1" / NAME).write_text(text, encoding="utf-8")
    log = subprocess.run(
        ["sh", "-c", grade], cwd=folder, env=env, capture_output=True, text=True
    ).stderr
    return folder, marks, log


def test_the_handout_gives_nothing_away(graded):
    handout = nbformat.read(graded[0] / "release/week1" / NAME, 4)
    assert not re.search("SOLUTION|HIDDEN|vostok|min\\(family\\), len", nbformat.writes(handout))
    blank = nbformat.read(ROOT / "notebooks/exercises" / NAME, 4)
    assert [cell.source for cell in handout.cells] == [cell.source for cell in blank.cells]


def test_each_student_gets_the_right_marks(graded):
    folder, marks, log = graded
    with (folder / "marks.csv").open() as file:
        assert {row["student_id"]: float(row["score"]) for row in csv.DictReader(file)} == marks, (
            log
        )
    assert "for student 'damaged'" in log


@pytest.mark.parametrize(
    "student, text",
    [
        ("wrong", "order of the values"),
        ("endless-job", "never ends"),
        ("blank", "Not attempted"),
        ("hard-coded", "A still picture"),
    ],
)
def test_feedback_says_why(graded, student, text):
    assert text in (graded[0] / "feedback" / student / "week1/01-word-count.html").read_text(
        encoding="utf-8"
    )
