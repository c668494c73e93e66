"""What a caller can choose about a scan. Plain data, so that it can cross to a child process."""

import os
from collections.abc import Callable
from dataclasses import dataclass

from scanners.measurements import Measurements
from scanners.model import CLASSES

Progress = Callable[[str, int, int], None]
"""Told the stage's name, the steps done and the steps in all."""


@dataclass(frozen=True)
class Options:
    assume_reachable: bool = False
    proof: bool = True
    engine_dir: str | None = None  # Where the built proof engines are; None for the user's cache.
    jobs: int = 1
    budget: int = 1_000_000  # Operations allowed per request.
    classes: tuple[str, ...] = tuple(CLASSES)
    only: tuple[str, ...] = ()  # Report on these files or folders; the rest still supplies callers and caps.
    roots: tuple[str, ...] = ()  # Production folders; empty for all but tests, scripts, vendored and generated code.
    ignore: tuple[str, ...] = ()  # Patterns as in .gitignore.
    entry_points: tuple[str, ...] = ()  # Globs over "name", "Class.name" or "path:name".
    small_collections: tuple[str, ...] = ()  # Globs over an expression as written, such as "self.columns".
    data_collections: tuple[str, ...] = ()
    sizes: Measurements | None = None  # What `complexity-bot sizes` found in production.
    headroom: int = 10  # How many times its measured size a table may grow.
    cache_dir: str | None = None  # Where to keep what is known of each file's bytes; None keeps nothing.


def user_cache() -> str:
    return os.path.join(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"), "complexity-bot")
