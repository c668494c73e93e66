"""How large a table, or one parent's rows in it, can get, and on what evidence."""

from dataclasses import dataclass
from enum import Enum, IntEnum

from scanners.lanes.tree import Node


class Evidence(Enum):
    """Strongest first. The values are public, as a row's `evidence`."""

    MEASURED = "measured"
    STATED = "stated"  # Or enforced: a limit, a validator, a comment, a setting.
    GROWTH = "growth"  # Who adds rows, and how.
    NAME = "name"
    UNMEASURED = "unmeasured"  # Stored rows, of which nothing more is known.
    NONE = "none"  # Data of another kind, with no cap.


class Scale(IntEnum):
    FIXED = 0  # The code says how many: a seed, or a unique key.
    FEW = 1  # Staff add them by hand, or they are the parts of one row.
    LIKELY_FEW = 2  # They belong to an ordinary row. It takes something large beside them to matter.
    DOUBTFUL = 3  # They belong to one row, which may gather many.
    UNKNOWN = 4  # No evidence either way, so they count as large.
    MANY = 5


@dataclass(frozen=True, slots=True)
class Extent:
    scale: Scale = Scale.UNKNOWN
    evidence: Evidence = Evidence.UNMEASURED
    words: str = ""  # A clause: "only staff add `Kiln` rows".
    place: Node | None = None
    is_modest: bool = False  # It is seldom large. That lowers a severity, and closes nothing.
    parent: str = ""  # The table whose one row they belong to.
    rows: float | None = None  # As measured.
    most: float | None = None  # The same, with headroom.
