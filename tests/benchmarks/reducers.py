"""Time `write` on the 300 MB inputs with few and many reducers, and find its peak memory.

pip install ".[benchmark]"; python tests/benchmarks/reducers.py
"""

from inputs import make
from peers import once

REDUCERS = [1, 3, 1000]
CASES = [("wordcount", "flat"), ("index", "skewed"), ("dedup", "flat"), ("friends", "skewed")]

if __name__ == "__main__":
    print("| job | keys |", " | ".join(f"reducers={n}" for n in REDUCERS), "|")
    print("|---" * (2 + len(REDUCERS)) + "|")
    for job, keys in CASES:
        runs = [once("mrlite", job, make(job, "large", keys), reducers=n) for n in REDUCERS]
        assert all(digest == runs[0][2] for _, _, digest in runs), "the outputs differ"
        cells = [f"{seconds:.1f} s, {peak:.0f} MB" for [seconds], peak, _ in runs]
        print("|", " | ".join([job, keys, *cells]), "|", flush=True)
