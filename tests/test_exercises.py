"""Every solution passes, and every exercise fails a plausible wrong answer with the right hint.

`wrong_answers/lesson_NN.py` has WRONG = [(exercise, its answer cell, part of the message), ...].
"""

import runpy
from pathlib import Path

import nbformat
import pytest

from mrlite import JobError

TESTS = Path(__file__).parent
SOLUTIONS = sorted((TESTS.parent / "notebooks" / "solutions").glob("*.ipynb"))


def code_cells(path):
    cells = [cell for cell in nbformat.read(path, 4).cells if cell.cell_type == "code"]
    return [(cell.metadata.get("nbgrader", {}), cell.source) for cell in cells]


def wrong_answers(path):
    file = TESTS / "wrong_answers" / f"lesson_{path.stem.split('-')[0]}.py"
    return runpy.run_path(str(file))["WRONG"] if file.exists() else []


def prepare(path, exercise, answer=None):
    """Run the notebook up to one exercise's test cell, and return a function that runs that."""
    variables = {"__name__": "notebook"}
    for grading, source in code_cells(path):
        if grading.get("grade_id") == f"{exercise}-test":
            return lambda source=source: exec(source, variables)
        if not grading.get("grade"):
            exec(answer if answer and grading.get("grade_id") == exercise else source, variables)
    raise LookupError(f"{exercise}-test")


def exercises(path):
    return [grading["grade_id"] for grading, _ in code_cells(path) if grading.get("solution")]


@pytest.mark.parametrize("path", SOLUTIONS, ids=lambda path: path.stem)
def test_there_are_three_exercises_each_with_a_wrong_answer(path):
    assert len(exercises(path)) >= 3
    assert {name for name, _, _ in wrong_answers(path)} == set(exercises(path))


@pytest.mark.parametrize(
    "path, exercise",
    [pytest.param(p, name, id=f"{p.stem}-{name}") for p in SOLUTIONS for name in exercises(p)],
)
def test_solution_passes(path, exercise, capsys):
    prepare(path, exercise)()
    printed = capsys.readouterr()
    assert "Passed" in printed.out
    assert "Not attempted" not in printed.out
    assert not printed.err  # nbgrader would give no marks


@pytest.mark.parametrize(
    "path, exercise, answer, hint",
    [pytest.param(p, *w, id=f"{p.stem}-{w[0]}") for p in SOLUTIONS for w in wrong_answers(p)],
)
def test_wrong_answer_fails_with_its_hint(path, exercise, answer, hint):
    test = prepare(path, exercise, answer)
    with pytest.raises((AssertionError, JobError)) as failure:
        test()
    assert hint in str(failure.value)


@pytest.mark.parametrize("path", SOLUTIONS, ids=lambda path: path.stem)
def test_blank_lets_run_all_go_on_but_fails_when_graded(path, capsys, monkeypatch):
    blank = path.parent.parent / "exercises" / path.name
    for name in exercises(blank):
        test = prepare(blank, name)
        capsys.readouterr()
        test()
        assert capsys.readouterr().out.startswith("Not attempted")
        with monkeypatch.context() as patch, pytest.raises(AssertionError, match="Not attempted"):
            patch.setenv("NBGRADER_EXECUTION", "autograde")
            test()
