"""The ways in which a library call can fail to move a loop on. Each lane lists its own in `<language>/quirks.py`."""

from enum import Enum, auto


class Quirk(Enum):
    """Listed by a function's full name, or as ".method". Unless it says otherwise, the call changes nothing."""

    MAY_MISS = auto()  # A search that gives -1, and that can also match where it starts.
    MAY_MATCH_AT_START = auto()  # One that fails in another way.
    NEXT_MATCH = auto()  # A pattern's search, which goes on from its last match only if the pattern says so.
    ENDS_EMPTY = auto()  # A read that gives an empty value at the end of its input.
    ENDS_NEGATIVE = auto()  # One that gives -1.
    DECODES = auto()  # A number as the input holds it, which may be zero.
    SPLITS_PATH = auto()  # A folder and a name; at the root, the root and nothing.
    REPLACES = auto()  # A text with its first argument replaced by its second.
    REST = auto()  # A text from the position that it is given.
    SPAN = auto()  # A length of time, which is nothing if its argument is zero.
    IN_PLACE = auto()  # Moves a date by its argument.
    READS_PART = auto()  # One part of a date,
    SETS_PART = auto()  # and the call that sets it in place.
    SUBSET = auto()  # Whether all, or none, of one collection is in another.
