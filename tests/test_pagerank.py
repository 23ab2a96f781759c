"""The PageRank of lesson 12, taken from the notebook itself, agrees with networkx.

`nx.pagerank` needs SciPy, so the reference is `nx.google_matrix`, solved with NumPy.
"""

import ast
import random
from pathlib import Path

import nbformat
import networkx as nx
import numpy as np
import pytest

LESSON = Path(__file__).parent.parent / "notebooks" / "12-iteration.ipynb"


def is_definition(statement):
    """Whether a statement is an import, a function or `name = Job(...)`."""
    if isinstance(statement, ast.Assign):
        return ast.unparse(statement.value).startswith("Job(")
    return isinstance(statement, ast.Import | ast.ImportFrom | ast.FunctionDef)


def load_lesson():
    """Return the lesson's definitions, as they stand at its end. None of its examples is run."""
    names = {"__name__": "notebook"}
    for cell in nbformat.read(LESSON, 4).cells:
        if cell.cell_type == "code":
            module = ast.parse(cell.source)
            module.body = list(filter(is_definition, module.body))
            exec(compile(module, LESSON.name, "exec"), names)
    return names


@pytest.fixture(scope="module")
def ranks_by_round():
    lesson = load_lesson()
    return lambda web, **options: list(map(lesson["ranks_of"], lesson["pagerank"](web, **options)))


def random_web(seed):
    """Return 10 to 60 pages. Page 0 dangles, 1 links only to itself, and others may do either."""
    chance = random.Random(seed)
    pages = range(chance.randint(10, 60))
    web = {page: chance.sample(pages, chance.choice([0, 1, 2, 3, 8])) for page in pages}
    return web | {0: [], 1: [1], 2: [0, 1, 2]}


def stationary_ranks(web, damping):
    """Return the ranks that a round leaves unchanged and that add up to 1, with no iteration."""
    graph = nx.DiGraph(web)
    equations = nx.google_matrix(graph, alpha=damping).T - np.eye(len(graph))
    equations[-1] = 1
    return dict(zip(graph, np.linalg.solve(equations, np.eye(len(graph))[-1])))


@pytest.mark.parametrize("damping", [0.5, 0.85])
@pytest.mark.parametrize("seed", range(5))
def test_it_converges_to_the_ranks_of_networkx(ranks_by_round, seed, damping):
    web = random_web(seed)
    rounds = ranks_by_round(web, damping=damping, tolerance=1e-10)
    assert rounds[-1] == pytest.approx(stationary_ranks(web, damping), abs=1e-9)


@pytest.mark.parametrize("seed", range(5))
def test_each_round_is_one_multiplication_by_the_google_matrix(ranks_by_round, seed):
    graph = nx.DiGraph(web := random_web(seed))
    matrix, vector = nx.google_matrix(graph), np.full(len(graph), 1 / len(graph))
    rounds = ranks_by_round(web, tolerance=0, max_rounds=6)
    assert len(rounds) == 7
    for ranks in rounds:
        assert ranks == pytest.approx(dict(zip(graph, vector)), abs=1e-14)
        vector = vector @ matrix


@pytest.mark.parametrize(
    "web",
    [
        pytest.param({"a": []}, id="one page"),
        pytest.param({"a": [], "b": [], "c": []}, id="every page dangles"),
        pytest.param({"a": ["b"], "b": ["a"], "c": ["a"]}, id="a trap and nothing dangling"),
        pytest.param({"a": ["b", "c"]}, id="pages that are only linked to"),
    ],
)
def test_awkward_webs(ranks_by_round, web):
    assert ranks_by_round(web)[-1] == pytest.approx(stationary_ranks(web, 0.85), abs=1e-5)


def test_it_stops_at_the_first_round_within_the_tolerance(ranks_by_round):
    rounds = ranks_by_round(random_web(0), tolerance=1e-3)
    changes = [sum(abs(new[p] - old[p]) for p in new) for old, new in zip(rounds, rounds[1:])]
    assert changes[-1] < 1e-3 <= min(changes[:-1])
