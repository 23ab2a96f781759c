"""Write part files, into a folder that appears whole or not at all."""

import os
import re
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from .errors import JobError, brief, short
from .pairs import Pair

OUTPUT_FILE = re.compile(r"_SUCCESS|part-[mr]-\d{5}")
AS_IS = frozenset({str, int, float})


def fields(thing: Any) -> list[str]:
    """Return the fields that a key, value or pair is written as."""
    if isinstance(thing, str):
        return [thing]
    if isinstance(thing, tuple):
        if AS_IS.issuperset(map(type, thing)):
            return list(map(str, thing))
        return [field for part in thing for field in fields(part)]
    if isinstance(thing, bytes):
        return [thing.decode("utf-8", "backslashreplace")]
    return [] if thing is None else [str(thing)]


def encode(pairs: list[Pair]) -> bytes:
    """Return the pairs as lines of tab-separated fields, in UTF-8."""
    try:
        lines = list(map("\t".join, pairs))
    except TypeError:  # they are not all text
        lines = []
        for key, value in pairs:
            if type(key) in AS_IS and type(value) in AS_IS:
                lines.append(f"{key}\t{value}")
            elif type(key) is str and value is None:
                lines.append(key)
            elif row := fields((key, value)):
                lines.append("\t".join(row))
    text = "\n".join([*lines, ""])
    if text.count("\n") != len(lines) or "\r" in text:
        line = next(line for line in lines if "\n" in line or "\r" in line)
        raise JobError(
            f"Cannot write {short(line)}: a part file has one pair on each line.",
            "Take the line break out of the key or value, or write it as `json.dumps(text)`.",
        )
    try:
        return text.encode()
    except UnicodeEncodeError as error:
        raise JobError(f"Cannot write {short(text[error.start : error.end])} in UTF-8.") from None


def part_name(stage: str, number: int) -> str:
    return f"part-{stage[0]}-{number:05}"


def write_part(path: Path, batches: Iterable[list[Pair]]) -> None:
    """Write one task's pairs, replacing what a lost attempt left there."""
    with _writing(path.name):
        file = path.open("wb", buffering=2**20)
    try:
        for batch in batches:  # the user's code runs here: its OSErrors are not ours to explain
            with _writing(path.name):
                file.write(encode(batch))
    finally:
        with _writing(path.name):
            file.close()


@contextmanager
def _writing(name: Any) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise brief(type(error)(f"Cannot write {name}: {error.strerror}.")) from None


@contextmanager
def output_folder(
    name: str | os.PathLike[str], overwrite: bool, inputs: list[Path]
) -> Iterator[Path]:
    """Give the tasks a hidden folder to write in, and move it into place if they all succeed."""
    folder = check_free(name, overwrite, inputs)
    with _writing(name):
        nearest = next(parent for parent in folder.parents if parent.exists())
        hidden = tempfile.TemporaryDirectory(prefix=".mrlite-", dir=nearest)
    with hidden:
        new, old = Path(hidden.name, "new"), Path(hidden.name, "old")
        new.mkdir()
        yield new
        check_free(name, overwrite, inputs)  # the job may have taken a while
        with _writing(name):
            (new / "_SUCCESS").touch()
            folder.parent.mkdir(parents=True, exist_ok=True)
            try:
                if folder.exists():
                    folder.rename(old)
                new.rename(folder)
            finally:
                if old.exists() and not folder.exists():
                    old.rename(folder)


def check_free(name: str | os.PathLike[str], overwrite: bool, inputs: list[Path]) -> Path:
    """Return the output folder's real path, or raise an error if writing there would lose files."""
    folder = Path(name).expanduser().resolve()
    if not folder.exists():
        return folder
    if not folder.is_dir():
        problem = "is a file"
    elif any(folder in path.resolve().parents for path in inputs):
        problem = "holds the job's input"
    elif not overwrite:
        problem = "already exists; replace an earlier output with overwrite=True or --overwrite"
    elif others := [
        file.name
        for file in folder.iterdir()
        if file.is_dir() or not OUTPUT_FILE.fullmatch(file.name)
    ]:
        problem = f"holds {min(others)}, which is not a job's output"
    elif folder == Path.cwd():
        problem = "is the current folder"
    else:
        return folder
    raise brief(FileExistsError(f"Choose another output folder: {name} {problem}."))
