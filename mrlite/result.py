"""What a job gives back: its pairs, its counters and the load on each task."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import Any

from .engine.blocks import unpack
from .engine.pairs import Pair
from .engine.read.sources import Pairs
from .engine.run.plan import Report
from .engine.words import plural, short

MAP_COUNTERS = ["map_input_records", "map_output_records"]
REDUCE_COUNTERS = [
    "combine_input_records",
    "combine_output_records",
    "shuffled_maps",
    "reduce_input_groups",
    "reduce_input_records",
    "reduce_output_records",
]


def add_counters(maps: Sequence[Counter[str]], reduces: Sequence[Counter[str]]) -> dict[str, int]:
    """Return the job's counters, from those of its tasks: Hadoop's first, then the user's own."""
    total = Counter({"shuffled_maps": len(maps) * len(reduces)} if reduces else {})
    for counters in (*maps, *reduces):
        total.update(counters)
    names = MAP_COUNTERS + (REDUCE_COUNTERS if reduces else [])
    return {name: total[name] for name in names + sorted(total.keys() - set(names))}


class Summary:
    """What a finished job cost."""

    def __init__(self, maps: list[Report], reduces: list[Report]) -> None:
        self._tasks = {"map": [r.counters for r in maps], "reduce": [r.counters for r in reduces]}
        self.counters = add_counters(*self._tasks.values())

    @property
    def loads(self) -> dict[str, int]:
        """The pairs that each map task yields, and the pairs that each reduce task receives."""
        load = {"map": "map_output_records", "reduce": "reduce_input_records"}
        return {
            f"{stage}-{number}": counters[load[stage]]
            for stage, tasks in self._tasks.items()
            for number, counters in enumerate(tasks)
        }

    def plot(self) -> Any:
        """Return a matplotlib figure of the load on each task. Follow it with `plt.show()`."""
        from .stepper.plots import plot_loads

        return plot_loads(self.loads)


class Result(Summary, Pairs):
    """A job's output. Loop over it for the pairs, or give it to the next job as its source."""

    def __init__(self, maps: list[Report], reduces: list[Report], paths: Iterable[Path]) -> None:
        Summary.__init__(self, maps, reduces)
        Pairs.__init__(self, [report.output for report in reduces or maps], paths=paths)

    def __iter__(self) -> Iterator[Pair]:
        yield from unpack(chain.from_iterable(self.blocks))  # keeps the Result and its files alive

    @property
    def parts(self) -> list[list[Pair]]:
        """The pairs of each reduce task; in a map-only job, of each map task."""
        return [list(unpack(part)) for part in self.blocks]

    def to_frame(self, *, columns: Sequence[str] = ("key", "value")) -> Any:
        """Return the pairs as a DataFrame. With more than two `columns`, tuples are spread out."""
        from .stepper.frames import frame

        if len(columns) == 2:
            return frame(list(self), columns)
        return frame([_spread(key) + _spread(value) for key, value in self], columns)

    def __repr__(self) -> str:
        shown = [short(pair) for pair in islice(self, 10)]
        more = [f"and {len(self) - 10:,} more"] if len(self) > 10 else []
        return "\n  ".join([f"Result: {plural(len(self), 'pair')}", *shown, *more])


def _spread(thing: Any) -> tuple[Any, ...]:
    return thing if isinstance(thing, tuple) else (thing,)


class Written(Summary):
    """The folder that `write` made. It is a path, so the next job can read it."""

    def __init__(self, maps: list[Report], reduces: list[Report], folder: Any) -> None:
        super().__init__(maps, reduces)
        self._folder = os.path.abspath(os.path.expanduser(folder))

    def __fspath__(self) -> str:
        return self._folder

    def __repr__(self) -> str:
        pairs = self.counters.get("reduce_output_records", self.counters["map_output_records"])
        return f"Wrote {plural(pairs, 'pair')} to {os.path.basename(self._folder)}"
