"""The recognised grounds for closing a row. Their numbers are public, and docs/output.md lists them."""

from enum import IntEnum
from typing import NamedTuple


class Precedent(IntEnum):
    CAPPED_SIDES = 1
    INDEXED = 2
    APPENDED_IN_PLACE = 4
    PERSISTENT = 7
    PARSED_INPUT = 12
    GUARDED_WALK = 13
    FROM_THE_ROOTS = 14
    ADVANCING = 15
    MEMOISED = 16
    TRUSTED_STRUCTURE = 17
    SMALL_SIDE = 29
    RUN_BY_DATABASE = 30
    LAZY_CAP = 31
    SHALLOW = 33


class Ground(NamedTuple):
    words: str
    precedent: Precedent
