"""Time the same mapper and reducer under mrlite, a bare loop and four other engines.

pip install ".[benchmark]"; python tests/benchmarks/peers.py [--sizes small medium] [--jobs dedup]

Every output must hold the same lines as mrlite's. A peer that is still running at `--patience`
times mrlite's time is stopped, and shown as ">".
"""

import argparse
import os
import statistics
import sys
import tempfile
import time
from contextlib import suppress
from itertools import product
from pathlib import Path

import psutil
from inputs import SIZES, make
from jobs import JOBS

PEERS = ["spark", "dask", "mrjob", "madoop"]


def once(engine, job, source, limit, reducers):
    """Return ([seconds, ...], peak megabytes, a digest of the output), or None if it was stopped."""
    with tempfile.TemporaryDirectory() as folder, open(Path(folder, "log"), "w+") as log:
        command = [
            sys.executable,
            Path(__file__).with_name("engines.py"),
            engine,
            job,
            source,
            f"{folder}/out",
            *([str(reducers)] if reducers else []),
        ]
        # Every engine may keep its compiled bytecode, as it does after `pip install`.
        env = {**os.environ, "TMPDIR": folder, "PYTHONDONTWRITEBYTECODE": ""}
        said = Path(folder, "said")
        with said.open("w") as out:
            process = psutil.Popen(command, stdout=out, stderr=log, env=env)
        start, peak = time.perf_counter(), 0
        while process.poll() is None:
            with suppress(psutil.Error):
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(member.memory_info().rss for member in family))
            if engine == "spark" and not said.stat().st_size:
                start = time.perf_counter()  # its start-up does not count against the limit
            if time.perf_counter() - start > limit:
                for member in family:
                    with suppress(psutil.Error):
                        member.kill()
                process.wait()
                return None
            time.sleep(0.1)
        if process.returncode:
            sys.exit(f"{engine} failed:\n{Path(log.name).read_text()[-3000:]}")
        digest = 0
        for part in Path(folder, "out").glob("part*"):
            with part.open("rb") as file:
                digest += sum(map(hash, filter(b"\n".__ne__, file)))
        return (
            [float(word) for word in said.read_text().splitlines()[-1].split()],
            peak / 1e6,
            digest,
        )


def measure(engine, job, source, repeats, limit=float("inf"), reducers=None):
    runs = []
    for _ in range(repeats):
        if (run := once(engine, job, source, limit, reducers)) is None:
            return None
        runs.append(run)
    seconds, peaks, digests = zip(*runs)
    return [statistics.median(column) for column in zip(*seconds)], max(peaks), set(digests)


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    for name, choices in {
        "sizes": SIZES,
        "jobs": JOBS,
        "keys": ["skewed", "flat"],
        "peers": PEERS,
    }.items():
        parser.add_argument(f"--{name}", nargs="*", choices=list(choices), default=list(choices))
    parser.add_argument("--repeats", type=int, default=3, help="the large size runs once")
    parser.add_argument("--patience", type=float, default=4)
    options = parser.parse_args()
    names = [
        name
        for peer in options.peers
        for name in ([peer, "spark, warm"] if peer == "spark" else [peer])
    ]
    columns = [
        "size",
        "job",
        "keys",
        "mrlite",
        "MB",
        "spawned",
        "bare loop",
        *names,
        "fastest peer / mrlite",
    ]
    print("|", " | ".join(columns), "|\n" + "|---" * len(columns) + "|", flush=True)
    for size, job, keys in product(options.sizes, options.jobs, options.keys):
        source, repeats = (
            make(job, size, keys),
            1 if size == "large" else options.repeats,
        )
        [ours], peak, answer = measure("mrlite", job, source, repeats)
        limit, cells, times = max(5, options.patience * ours), [], []
        for engine in ["spawned", "bare", *options.peers]:
            result = measure(
                engine, job, source, repeats, limit if engine in PEERS else float("inf")
            )
            if result and result[2] != answer:
                sys.exit(f"{engine} and mrlite disagree on {source}")
            cells += (
                [f"{s:.3g}" for s in result[0]]
                if result
                else [f">{limit:.3g}"] * (1 + (engine == "spark"))
            )
            times += result[0] if result and engine in PEERS else []
        ratio = f"{min(times) / ours:.1f}" if times else f">{limit / ours:.1f}"
        ratio = ratio if options.peers else ""
        memory = f"{peak:.0f}" if ours > 0.5 else ""  # too brief to sample
        print(
            "|",
            " | ".join([size, job, keys, f"{ours:.3g}", memory, *cells, ratio]),
            "|",
            flush=True,
        )


if __name__ == "__main__":
    main()
