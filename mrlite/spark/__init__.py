"""Run a job on Spark. `adapter` runs it; `outside` starts Spark, and reads and writes files."""

from .adapter import counters, run
from .outside import is_address, read, session, write

__all__ = ["counters", "is_address", "read", "run", "session", "write"]
