"""A job: the user's functions, and the three ways to run them."""

import os
import shutil
import tempfile
import weakref
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any, ParamSpec, TypeVar

from .engine.copies import dumps
from .engine.errors import (
    JobError,
    brief,
    check_arguments,
    check_number,
    check_returns,
    is_brief,
    short,
)
from .engine.output import output_folder
from .engine.pairs import Function, per_task
from .engine.sources import LARGE_BYTES, MAX_MAPS, Source, Split, as_source
from .engine.tasks import Conditions, Functions, Plan
from .engine.workers import run_job
from .result import Result, Written

if TYPE_CHECKING:
    from .trace import Trace

MAX_REDUCERS = 1000
P = ParamSpec("P")
T = TypeVar("T")
Fail = dict[str, int] | None


def hides_engine(function: Callable[P, T]) -> Callable[P, T]:
    """Drop the engine's frames from any error whose message was written for the user."""

    @wraps(function)
    def call(*args: P.args, **options: P.kwargs) -> T:
        try:
            return function(*args, **options)
        except Exception as error:
            if is_brief(error):
                raise error.with_traceback(None) from None
            raise

    return call


@dataclass
class Job:
    """A mapper and a reducer, which together turn pairs into pairs.

    mapper(key, value)          yields pairs. For a line of text, the key is the file's name.
    reducer(key, values)        yields pairs. With None, the job is map-only.
    combiner(key, values)       may shrink a group inside its map task, before the shuffle.
    partitioner(key, reducers)  returns the number of the key's reducer, in place of the hash.
    group_by(key)               returns the part of the key to group by, for a secondary sort.

    `run`, `trace` and `write` take a source (a path, a list of lines or of pairs, a DataFrame
    or a Result) and the same options:

    maps=4             the number of map tasks
    reducers=2         the number of reduce tasks
    split_bytes=64     in place of `maps`: cut each file as Hadoop does
    fail={"map-1": 2}  crash the first two attempts of a task
    """

    mapper: Function
    reducer: Function | None = None
    combiner: Function | None = None
    partitioner: Function | None = None
    group_by: Function | None = None

    @hides_engine
    def __post_init__(self) -> None:
        arguments = {
            "mapper": ["records"] if isinstance(self.mapper, per_task) else ["filename", "line"],
            "reducer": ["groups"] if isinstance(self.reducer, per_task) else ["key", "values"],
            "combiner": ["key", "values"],
            "partitioner": ["key", "reducers"],
            "group_by": ["key"],
        }
        for role, names in arguments.items():
            function = getattr(self, role)
            if isinstance(function, per_task) and role not in ("mapper", "reducer"):
                raise brief(TypeError(f"Only a mapper or reducer can be per_task, not a {role}."))
            if function is not None or role == "mapper":
                check_arguments(role, function, *names)
                check_returns(role, getattr(function, "__wrapped__", function))
        if self.reducer is None and (self.combiner or self.partitioner or self.group_by):
            message = "A combiner, partitioner or group_by does nothing in a job without a reducer."
            raise brief(TypeError(message))

    def __repr__(self) -> str:
        functions = {role: f for role, f in vars(self).items() if f is not None}
        names = {
            r: getattr(getattr(f, "__wrapped__", f), "__name__", "...")
            for r, f in functions.items()
        }
        return f"Job({', '.join(f'{role}={name}' for role, name in names.items())})"

    @hides_engine
    def run(
        self,
        source: Any,
        *,
        maps: int | None = None,
        reducers: int = 2,
        split_bytes: int | None = None,
        fail: Fail = None,
    ) -> Result:
        """Return the job's output: `dict(job.run("books/"))`."""
        return prepare(self, source, maps, reducers, split_bytes, fail).run()

    @hides_engine
    def trace(
        self,
        source: Any,
        *,
        maps: int | None = None,
        reducers: int = 2,
        split_bytes: int | None = None,
        fail: Fail = None,
    ) -> "Trace":
        """Return the output and every step that led to it: `job.trace(["to be", "or not"])`."""
        return prepare(self, source, maps, reducers, split_bytes, fail).trace()

    @hides_engine
    def write(
        self,
        source: Any,
        folder: str | os.PathLike[str],
        *,
        overwrite: bool = False,
        maps: int | None = None,
        reducers: int = 2,
        split_bytes: int | None = None,
        fail: Fail = None,
    ) -> Written:
        """Write the output as part files in a new folder: `job.write("books/", "out")`."""
        return prepare(self, source, maps, reducers, split_bytes, fail).write(folder, overwrite)


@dataclass
class Prepared:
    """A job with its input cut into splits, ready to be run once."""

    job: Job
    source: Source
    splits: list[Split]
    plan: Plan

    @property
    def large(self) -> bool:
        return self.source.size >= LARGE_BYTES

    def run(self, workers: bool = True) -> Result:
        with self._scratch() as remove:
            result = Result(
                *run_job(self.plan, self.splits, workers and self.large), self.source.paths
            )
            if any(block.path for part in result.blocks for block in part):
                for file in Path(self.plan.scratch).iterdir():
                    if not file.name.startswith("result"):
                        file.unlink()
                remove.detach()  # the Result's pairs are there, so the folder goes when it does
                weakref.finalize(result, shutil.rmtree, self.plan.scratch, ignore_errors=True)
            return result

    def write(self, folder: str | os.PathLike[str], overwrite: bool) -> Written:
        with (
            output_folder(folder, overwrite, self.source.paths) as self.plan.output,
            self._scratch(),
        ):
            return Written(*run_job(self.plan, self.splits, self.large), folder)

    def trace(self) -> "Trace":
        from .recorder import Recorder
        from .trace import Trace

        self.plan.recorder = recorder = Recorder(self.source, self.splits, self.plan.reducers)
        self.plan.memory = 2**62  # the recorder has its own limits
        try:
            reports = run_job(self.plan, self.splits, parallel=False)
        except JobError as error:
            error.trace = Trace([], [], self.job, self.source, recorder.tasks(error), error)
            raise
        return Trace(*reports, self.job, self.source, recorder.tasks())

    @contextmanager
    def _scratch(self) -> Iterator[weakref.finalize]:
        self.plan.scratch = tempfile.mkdtemp(prefix="mrlite-")
        remove = weakref.finalize(self, shutil.rmtree, self.plan.scratch, ignore_errors=True)
        try:
            yield remove
        finally:
            remove()


def prepare(
    job: Job,
    source: Any,
    maps: int | None = None,
    reducers: int = 2,
    split_bytes: int | None = None,
    fail: Fail = None,
) -> Prepared:
    """Check the options, and cut the source into splits."""
    if maps is not None and split_bytes is not None:
        raise brief(ValueError("Give maps= or split_bytes=, not both."))
    if maps is not None:
        check_number("maps", maps, 1, MAX_MAPS)
    if split_bytes is not None:
        check_number("split_bytes", split_bytes, 1, 2**62)
    plan = make_plan(job, reducers)
    source = as_source(source, as_file=split_bytes is not None)
    splits: list[Split] = [*source.splits(maps, split_bytes)]
    if fail is not None:
        names = [f"map-{n}" for n in range(len(splits))] + [
            f"reduce-{n}" for n in range(plan.reducers)
        ]
        if not isinstance(fail, dict) or not set(fail) <= set(names):
            message = f'Write fail={{"map-0": 1}}, with any of this run\'s tasks: {short(names)}.'
            raise brief(ValueError(message))
        for name, crashes in fail.items():
            check_number(f"fail[{name!r}]", crashes, 0, 1000)
        plan.fail = fail
    return Prepared(job, source, splits, plan)


def make_plan(job: Job, reducers: int) -> Plan:
    """Copy the job's functions as they are now, with the variables that they use."""
    check_number("reducers", reducers, 1 if job.reducer else 0, MAX_REDUCERS)
    try:
        functions = dumps(
            Functions(job.mapper, job.reducer, job.combiner, job.partitioner, job.group_by)
        )
    except Exception as error:
        raise JobError(
            f"The job uses a variable that cannot be copied to its tasks ({error}).",
            "Open files and connections inside the function, and take plain values out of widgets.",
        ) from None
    return Plan(functions, int(reducers) if job.reducer else 0, {}, Conditions())
