"""Run an unchanged job on Spark: mrlite's tasks inside Spark's, and Spark's own shuffle between."""

import atexit
import importlib.util
import os
import shutil
import tempfile
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

from ..engine.blocks import Block, Store, unpack
from ..engine.keys import Kinds, check_kinds
from ..engine.pairs import Pair
from ..engine.sources import PairSplit
from ..engine.tasks import Plan, Task, run_task
from ..job import Job, make_plan, prepare
from ..result import add_counters
from .outside import is_address, read


def run(job: Job, source: Any, spark: Any, reducers: int = 2, maps: int | None = None) -> Any:
    """Return an RDD of the job's pairs: `run(job, "books/", spark).collect()`.

    The source is anything that `job.run` takes, an address such as `hdfs://...`, or an RDD.
    """
    context, plan = spark.sparkContext, make_plan(job, reducers)
    _send_mrlite(context)
    tally = context.accumulator({}, _ByTask())
    if is_address(source):
        source = read(spark, source)
    if hasattr(source, "mapPartitions"):
        splits, paths = (
            source.mapPartitions(lambda pairs: [_Stream(pairs)]),
            getattr(source, "paths", []),
        )
    else:
        prepared = prepare(job, source, maps, reducers)
        cut, paths = [_portable(split) for split in prepared.splits], prepared.source.paths
        splits = context.parallelize(cut, max(1, len(cut)))

    def map_task(number: int, splits: Iterator[Any]) -> Iterator[Pair]:
        for split in splits:
            with _on_worker(plan) as here:
                report = run_task(here, Task("map", number, split))
                tally.add({("map", number): report.counters})
                yield from unpack(report.output)  # of a map-only job
                for reducer, runs in report.runs.items():
                    for spill, blocks in enumerate(runs):
                        for index, block in enumerate(blocks):
                            yield reducer, ((number, spill), index, block.items, block.read())
                yield from [(0, report.kinds)] * bool(report.kinds)

    def reduce_task(number: int, fetched: Iterator[Pair]) -> Iterator[Pair]:
        with _on_worker(plan) as here:
            store, runs = (
                Store(os.path.join(here.scratch, "fetched"), here.memory),
                defaultdict(list),
            )
            kinds: Kinds = {}
            for _, item in fetched:
                if isinstance(item, dict):
                    kinds |= item
                else:
                    runs[item[0]].append((item[1], store.keep(*item[2:])))
            check_kinds(kinds, "of the map tasks")
            in_order = [[block for _, block in sorted(runs[name])] for name in sorted(runs)]
            report = run_task(here, Task("reduce", number, in_order))
            tally.add({("reduce", number): report.counters})
            yield from unpack(report.output)

    pairs = splits.mapPartitionsWithIndex(map_task)
    if plan.reducers:
        pairs = pairs.partitionBy(plan.reducers, int).mapPartitionsWithIndex(reduce_task)
    pairs.tally, pairs.paths, pairs.stage = tally, paths, "reduce" if plan.reducers else "map"
    return pairs


def counters(pairs: Any) -> dict[str, int]:
    """Return the counters of an RDD from `run`, once an action such as `collect` has run it."""
    tasks = pairs.tally.value.items()
    return add_counters(
        *([c for (of, _), c in tasks if of == stage] for stage in ("map", "reduce"))
    )


class _ByTask:
    """Keeps one set of counters for each task, so that a retried task is not counted twice."""

    def zero(self, _: Any) -> dict[Any, Any]:
        return {}

    def addInPlace(self, tasks: dict[Any, Any], more: dict[Any, Any]) -> dict[Any, Any]:
        return tasks | more


@dataclass
class _Stream:
    """One partition of an RDD, as a split."""

    pairs: Iterator[Pair]

    def records(self) -> Iterator[Pair]:
        return iter(self.pairs)

    def first_number(self) -> int:
        return 1

    def describe(self, number: int) -> str:
        return f"record {number} of its partition"


def _portable(split: Any) -> Any:
    """Return a split that does not point into this machine's temporary files."""
    if not isinstance(split, PairSplit):
        return split
    return replace(split, blocks=[(n, Block(b.items, b.size, b.read())) for n, b in split.blocks])


@contextmanager
def _on_worker(plan: Plan) -> Iterator[Plan]:
    with tempfile.TemporaryDirectory(
        prefix="mrlite-", dir=os.environ.get("SPARK_LOCAL_DIRS", "").split(",")[0] or None
    ) as scratch:
        yield replace(plan, scratch=scratch)


@cache
def _send_mrlite(context: Any) -> None:
    """Zip mrlite and cloudpickle for the workers, which need neither installed."""
    folder = tempfile.mkdtemp(prefix="mrlite-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    with zipfile.ZipFile(path := os.path.join(folder, "mrlite.zip"), "w") as archive:
        for name in ("mrlite", "cloudpickle"):
            package = Path(importlib.import_module(name).__path__[0])
            for file in package.rglob("*.py"):
                archive.write(file, file.relative_to(package.parent))
    context.addPyFile(path)
