"""The `mrlite` command."""

import argparse
import os
import signal
import sys
import traceback
from collections.abc import Iterable
from contextlib import redirect_stdout
from itertools import islice
from pathlib import Path
from typing import Any

from .engine.errors import JobError, brief, check_number, explain, is_brief
from .engine.output import check_free, encode
from .engine.pairs import Pair
from .engine.sources import Files, read
from .job import Job
from .ready import friend_lists, friends, text

EXAMPLES = """examples, from the course's folder:
  mrlite lab
  mrlite run wordcount data/python-docs
  mrlite run friends data/les-miserables.txt --top 3 -o out
  mrlite run index --files "data/chinese/*.txt"
  mrlite run myjob.py data/pages.txt --reducers 4
  mrlite trace friends data/friends.txt -o page.html
"""
OWN_OPTIONS = {"top": "friends", "adjacency": "friends", "files": "index", "exact": "dedup"}


def parser() -> argparse.ArgumentParser:
    look: dict[str, Any] = {
        "epilog": EXAMPLES,
        "formatter_class": argparse.RawDescriptionHelpFormatter,
    }
    main = argparse.ArgumentParser(
        prog="mrlite", description="MapReduce that you can watch.", **look
    )
    commands = main.add_subparsers(dest="command", required=True)
    lab = commands.add_parser("lab", help="copy the course to a folder and open JupyterLab", **look)
    lab.add_argument("folder", nargs="?", default="mrlite-course", help="default: mrlite-course")
    lab.add_argument("--port", type=int, help="the port for JupyterLab")
    lab.add_argument(
        "--no-browser", action="store_true", help="print the address, and open nothing"
    )
    lab.add_argument("--copy-only", action="store_true", help="do not start JupyterLab")
    run = commands.add_parser("run", help="run a job on files", **look)
    trace = commands.add_parser("trace", help="save the stepper for a job as an HTML page", **look)
    run.add_argument("-o", "--output", metavar="FOLDER", help="default: standard output")
    run.add_argument("--overwrite", action="store_true", help="replace an earlier job's output")
    run.add_argument("--spark", metavar="MASTER", help="run on Spark, such as local[2]")
    trace.add_argument("-o", "--output", metavar="PAGE", required=True, help="the file to write")
    for command in (run, trace):
        add = command.add_argument
        add(
            "job",
            metavar="JOB",
            help="friends, index, dedup, wordcount, or a .py file that defines `job`",
        )
        add("inputs", metavar="INPUT", nargs="+", help="a file, folder or glob")
        add("--maps", type=int, metavar="N", help="map tasks (default: by the size of the input)")
        add("--reducers", type=int, metavar="N", default=2, help="reduce tasks (default: 2)")
        add(
            "--encoding",
            default="utf-8",
            help="of the input, such as gbk or utf-16 (default: utf-8)",
        )
        add("--header", action="store_true", help="skip the first line of each file")
        add(
            "--top", type=int, metavar="N", help="friends: candidates for each person (default: 10)"
        )
        add(
            "--adjacency",
            action="store_true",
            default=None,
            help="friends: a line is a name, then its friends",
        )
        add("--files", action="store_true", default=None, help="index: each file is a document")
        add(
            "--exact",
            action="store_true",
            default=None,
            help="dedup: keep blank lines and trailing spaces",
        )
    main.set_defaults(commands=commands.choices)
    return main


def main(argv: list[str] | None = None) -> int:
    """Run the command, and return its exit status."""
    argv = sys.argv[1:] if argv is None else argv
    commands = (top := parser()).get_default("commands")
    if not argv or argv[0] not in commands:
        top.parse_args(argv or ["--help"])  # exits
    options = commands[argv[0]].parse_intermixed_args(argv[1:])  # options may stand between inputs
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # clean up, as after Ctrl+C
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    try:
        if argv[0] == "lab":
            from .course import lab

            return lab(Path(options.folder), options.port, options.no_browser, options.copy_only)
        out = sys.stdout
        with redirect_stdout(sys.stderr):  # what a job prints is not part of its output
            if argv[0] == "trace":
                _trace(options)
            else:
                _run(options, out.buffer)
    except BrokenPipeError:  # as with `| head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except KeyboardInterrupt:
        return 130
    except Exception as error:
        if not is_brief(error) and not isinstance(error, OSError):
            raise
        print(f"mrlite: {error}", file=sys.stderr)
        return 1
    return 0


def _header(options: argparse.Namespace) -> Any:
    return options.header or (friend_lists.is_header if options.job == "friends" else False)


def _read(options: argparse.Namespace) -> Files:
    return read(*options.inputs, encoding=options.encoding, header=_header(options))


def _jobs(options: argparse.Namespace, source: Any) -> list[Job]:
    """Return the chain of jobs that JOB names."""
    for option, owner in OWN_OPTIONS.items():
        if getattr(options, option) is not None and options.job != owner:
            raise brief(ValueError(f"--{option} is an option of the {owner} job."))
    match options.job:
        case "wordcount":
            return [text.wordcount()]
        case "index":
            return [text.index(options.files)]
        case "dedup":
            return [text.dedup(options.exact)]
        case "friends":
            top = 10 if options.top is None else options.top
            check_number("--top", top, 1, 10**9)
            files = source.files if isinstance(source, Files) else []
            styles = {file.name: friend_lists.style_of(file, options.adjacency) for file in files}
            return friends.friends(top, options.adjacency, styles)
    return _load(Path(options.job))


def _load(path: Path) -> list[Job]:
    if path.suffix != ".py" or not path.is_file():
        raise brief(
            ValueError(
                f"JOB is friends, index, dedup, wordcount or a .py file; {path} is none of them."
            )
        )
    variables: dict[str, Any] = {"__name__": "mrlite_job", "__file__": str(path.resolve())}
    sys.path.insert(0, str(path.resolve().parent))
    try:
        exec(compile(path.read_bytes(), path.resolve(), "exec"), variables)
    except SyntaxError as error:
        raise JobError(
            f"Cannot load {path}.", "".join(traceback.format_exception_only(error))
        ) from None
    except Exception as error:
        raise explain(error, f"Cannot load {path}.", None) from None
    job = variables.get("job")
    jobs = list(job) if isinstance(job, list | tuple) else [job]
    if not jobs or not all(isinstance(each, Job) for each in jobs):
        raise brief(
            ValueError(f"{path} must define `job = Job(mapper, reducer)`, or a list of jobs.")
        )
    return jobs  # type: ignore[return-value]


def _run(options: argparse.Namespace, out: Any) -> None:
    if options.spark:
        return _run_on_spark(options, out)
    source: Any = _read(options)
    if options.output:  # before the first job of a chain takes its time
        check_free(options.output, options.overwrite, source.paths)
    *earlier, last = _jobs(options, source)
    how = {"maps": options.maps, "reducers": options.reducers}
    for job in earlier:
        source = job.run(source, **how)
    if options.output:
        last.write(source, options.output, overwrite=options.overwrite, **how)
    else:
        _print(last.run(source, **how), out)


def _run_on_spark(options: argparse.Namespace, out: Any) -> None:
    from . import spark

    local = None if any(map(spark.is_address, options.inputs)) else _read(options)
    if not local and options.encoding.lower() not in ("utf-8", "utf8"):
        raise brief(ValueError("Spark reads an address as UTF-8 only. Leave out --encoding."))
    jobs = _jobs(options, local)
    with spark.session(options.spark) as session:
        pairs = local or spark.read(session, *options.inputs, header=_header(options))
        for job in jobs:
            pairs = spark.run(job, pairs, session, options.reducers, options.maps)
        if options.output:
            spark.write(pairs, options.output, options.overwrite)
        else:
            _print(pairs.toLocalIterator(), out)  # type: ignore[union-attr]


def _trace(options: argparse.Namespace) -> None:
    trace: Any = _read(options)
    try:
        for job in _jobs(options, trace):
            trace = job.trace(trace, maps=options.maps, reducers=options.reducers)
    except JobError as error:
        if error.trace is not None:
            error.trace.save_html(options.output)
        raise
    trace.save_html(options.output)


def _print(pairs: Iterable[Pair], out: Any) -> None:
    pairs = iter(pairs)
    while batch := list(islice(pairs, 2000)):
        out.write(encode(batch))
    out.flush()
