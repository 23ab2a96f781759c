"""Errors that a beginner can act on: what went wrong, where, and what to write instead."""

import dis
import inspect
import linecache
import os
import re
import reprlib
import sysconfig
import textwrap
import traceback
from collections.abc import Callable, Sequence
from functools import partial
from itertools import pairwise
from typing import Any, TypeVar

E = TypeVar("E", bound=BaseException)
Place = tuple[str, int, str]  # file, line number, function name

_short = reprlib.Repr()
_short.maxstring = _short.maxother = 100
_short.maxlist = _short.maxtuple = _short.maxset = _short.maxdict = 12
short = _short.repr


def in_cell(error: BaseException) -> list[str]:
    """Return the lines that Jupyter shows in place of a traceback. It would break them mid-word."""
    lines = f"{type(error).__name__}: {error}".split("\n")
    return [textwrap.fill(line, 100, break_on_hyphens=False) for line in lines]


def brief(error: E) -> E:
    """Return `error`, marked so that Jupyter and the command line show its message alone."""
    error._render_traceback_ = partial(list, in_cell(error))  # type: ignore
    return error


def is_brief(error: BaseException) -> bool:
    """Whether the message of `error` was written for the user."""
    return hasattr(error, "_render_traceback_")


class Mistake(Exception):
    """The user's function broke a rule. The task adds where, and raises a JobError."""


class BadRecord(Exception):
    """A ready job cannot read a record. The task adds its file and line."""


class JobError(Exception):
    """A job failed. After `job.trace`, `.trace` holds the run up to the failure."""

    trace: Any = None

    def __init__(self, where: str, what: str = "", places: Sequence[Place] = ()) -> None:
        super().__init__(where, what, places)
        self.where, self.what, self.places = where, what, places

    def __str__(self) -> str:
        # Source lines are looked up late, because a worker has never seen the notebook.
        lines = [self.where]
        for file, number, name in self.places:
            in_file = f" of {os.path.basename(file)}" if os.path.isfile(file) else ""
            source = linecache.getline(file, number).strip()
            lines += [f"  in {name}, line {number}{in_file}:", f"    {source}"]
        return "\n".join([*lines, self.what]).strip()

    def _render_traceback_(self) -> list[str]:
        """Jupyter calls this when the error ends a cell."""
        if self.trace is not None:
            display_once(self, self.trace.show)
        return in_cell(self)


def display_once(error: BaseException, stepper: Callable[[], Any]) -> None:
    """Display the stepper for an error, although Jupyter asks for its traceback twice."""
    from IPython.display import display

    if not vars(error).get("displayed"):
        vars(error)["displayed"] = True
        display(stepper())


def explain(error: BaseException, where: str, function: Any, paused: Any = None) -> JobError:
    """Return a JobError with the user's own lines. `paused` is their generator, if it is open."""
    frames = list(traceback.walk_tb(error.__traceback__))
    if frame := getattr(paused, "gi_frame", None):
        frames.insert(0, (frame, frame.f_lineno))
    places = [(f.f_code.co_filename, number, f.f_code.co_name) for f, number in frames]
    places = [place for place in dict.fromkeys(places) if _is_users(place)]
    if not places and (code := getattr(inspect.unwrap(function), "__code__", None)):
        places = [(code.co_filename, code.co_firstlineno, code.co_name)]
    what = str(error) if isinstance(error, Mistake) else f"{type(error).__name__}: {error}"
    once = re.search(r"\b(Values|Inputs)\b", what)
    if once and isinstance(error, TypeError | AttributeError):
        name = once[0].lower()
        what += (
            f"\nThe {name} arrive one at a time, so they have no length and no index. "
            f"Write `{name} = list({name})` first, with your own name for them."
        )
    return JobError(where, what, places[-3:])


def _is_users(place: Place) -> bool:
    libraries = [sysconfig.get_path(name) for name in ("stdlib", "purelib")]
    libraries.append(os.path.dirname(os.path.dirname(__file__)))  # mrlite itself
    file, _, name = place
    inner = name in ("<genexpr>", "<listcomp>", "<setcomp>", "<dictcomp>")
    return not inner and not file.startswith(("<frozen", *(path + os.sep for path in libraries)))


def check_arguments(role: str, function: Callable[..., Any], *names: str) -> None:
    """Raise a TypeError unless `function` can be called with one argument for each name."""
    if not callable(function):
        message = f"The {role} must be a function, not {short(function)}. Pass its name alone."
        raise brief(TypeError(message))
    try:
        inspect.signature(function).bind(*names)
    except ValueError:  # some built-in functions have no signature
        pass
    except TypeError:
        takes = f"{len(names)} argument{'s' * (len(names) > 1)}"
        message = (
            f"The {role} is called with {takes}, but yours takes {inspect.signature(function)}. "
            f"Write `def {role}({', '.join(names)}):`."
        )
        if role == "mapper" and len(names) == 2:
            message += " For a source of pairs, the two are the key and the value."
        if len(names) == 2 and {"records", "groups"} & set(inspect.signature(function).parameters):
            message += " To get all of a task's input at once, write `@per_task` above it."
        raise brief(TypeError(message)) from None


def check_returns(role: str, function: Any) -> None:
    """Raise a TypeError for a `yield` that should be a `return`, or the other way round."""
    if not inspect.isgeneratorfunction(function) or not hasattr(function, "__code__"):
        return
    if role in ("partitioner", "group_by"):
        raise brief(TypeError(f"The {role} gives one answer. Write `return` in place of `yield`."))
    for before, step in pairwise(dis.get_instructions(function)):
        value = {"RETURN_VALUE": before, "RETURN_CONST": step}.get(step.opname)
        if value and (
            value.opname == "BUILD_TUPLE" or type(value.argval) is tuple and value.argval
        ):
            number = step.positions and step.positions.lineno or 0
            line = linecache.getline(function.__code__.co_filename, number).strip()
            message = f"The {role} yields, so the pair in `{line or 'return'}` would be lost."
            raise brief(TypeError(f"{message} Write `yield key, value`, and then `return` alone."))


def check_number(name: str, number: Any, least: int, most: int) -> None:
    """Raise a ValueError unless `number` is a whole number within the limits."""
    if isinstance(number, bool) or not hasattr(number, "__index__") or not least <= number <= most:
        message = f"{name} must be a whole number from {least} to {most:,}, not {short(number)}."
        raise brief(ValueError(message))
