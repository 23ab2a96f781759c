"""A trace: a Result that remembers every step, and the ways to look at it."""

import inspect
import os
import textwrap
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from operator import itemgetter
from typing import Any, NamedTuple

from .engine.errors import JobError
from .engine.pairs import per_task
from .engine.read.sources import Source
from .engine.run.plan import Report
from .engine.words import plural
from .recorder import TaskTrace
from .result import Result


class Code(NamedTuple):
    """The source of one of the user's functions."""

    file: str
    first: int  # the number of its first line
    lines: list[str]
    arguments: list[str]
    per_task: bool


def code_of(function: Any) -> Code:
    whole = isinstance(function, per_task)
    function = inspect.unwrap(getattr(function, "func", function))
    try:
        arguments = list(inspect.signature(function).parameters)
        lines, first = inspect.getsourcelines(function)
        text = textwrap.dedent("".join(lines))
        return Code(function.__code__.co_filename, first, text.splitlines(), arguments, whole)
    except (OSError, TypeError, ValueError, AttributeError):
        return Code("", 0, ["# The source of this function is not available."], [], whole)


class Trace(Result):
    """A Result that displays as the stepper."""

    def __init__(
        self,
        maps: list[Report],
        reduces: list[Report],
        job: Any,
        source: Source,
        tasks: list[TaskTrace],
        error: JobError | None = None,
    ) -> None:
        super().__init__(maps, reduces, source.paths)
        self.code = {role: code_of(function) for role, function in vars(job).items() if function}
        self.previous = source if isinstance(source, Trace) else None
        self.maps = [task for task in tasks if task.stage == "map"]
        self.reduces = [task for task in tasks if task.stage == "reduce"]
        self.error = error

    @cached_property
    def groups(self) -> dict[Any, list[Any]]:
        """Each key that reached the reducer, with its values."""
        return dict(group for task in self.reduces for group in task.inputs)

    @cached_property
    def weights(self) -> Counter[Any]:
        """How many pairs the mappers yielded for each of those keys, before any combiner."""
        weights = Counter[Any]()
        for task in self.maps:
            weights.update(map(task.group_of, map(itemgetter(0), task.pairs)))
        return weights

    def to_frame(
        self, stage: str | None = None, *, columns: Sequence[str] = ("key", "value")
    ) -> Any:
        """Return the output, or one stage, as a DataFrame: `trace.to_frame("shuffle")`.

        The stages are split, map, combine, partition, shuffle, sort and reduce.
        """
        from .stepper.frames import stage_frame

        return super().to_frame(columns=columns) if stage is None else stage_frame(self, stage)

    def show(self, step: int | str | None = None, find: Any = None, predict: bool = False) -> Any:
        """Return the stepper: at a step or the end of a stage, with a key lit, or in predict mode.

        `trace.show("map", find="tom")`, `trace.show(predict=True)`
        """
        from .stepper.widget import Stepper

        return Stepper(self, step, find, predict)

    def compare(self, other: "Trace", names: Sequence[str] = ("first", "second")) -> Any:
        """Return two traces side by side: `off.compare(on, names=["off", "on"])`."""
        from .stepper.comparison import Comparison

        return Comparison(self, other, names)

    def plot(self) -> Any:
        """Return a matplotlib figure of the load on each task, and of the heaviest keys."""
        from .stepper.plots import plot_loads

        return plot_loads(self.loads, self.weights)

    def save_html(self, path: str | os.PathLike[str]) -> None:
        """Write the stepper as one page that needs no kernel and no network."""
        from .stepper.page import save_page

        save_page(self, path)

    def _repr_mimebundle_(self, **options: Any) -> Any:
        return self.show()._repr_mimebundle_(**options)

    def __repr__(self) -> str:
        tasks = f"{plural(len(self.maps), 'map task')}, {plural(len(self.reduces), 'reduce task')}"
        return f"Trace: {tasks}, " + (
            "failed" if self.error else f"{plural(len(self), 'pair')} out"
        )
