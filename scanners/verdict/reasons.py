"""Why a row is closed, and which of its links are unproven. Logic reads these; their words are only for people."""

from dataclasses import dataclass
from enum import Enum, auto

from scanners.model import Status


class Cause(Enum):
    """What closes a row. The cause decides its status."""

    # Refuted: the defect cannot happen.
    BY_CODE = "by-code"  # The code fixes the size, the value or the structure.
    CAPPED = "capped"  # Cited limits keep the work within the budget.
    CHEAP = "cheap"  # The operation does not cost what it looks like.
    GUARDED = "guarded"  # A control on the path stops it.
    REPLACED = "replaced"  # Later code takes its place.

    # Hardening: the shape is there, but a maintainer would leave it.
    STAYS_SMALL = "stays-small"
    HIDDEN_CAP = "hidden-cap"  # There is a limit, whose value the code does not show.
    GUARDED_ELSEWHERE = "guarded-elsewhere"  # Such as by a check at write time.
    NOT_SUPPLIED = "not-supplied"  # Neither users nor data set what it depends on.
    NOT_RUN = "not-run"  # Production does not run it.
    MILD = "mild"  # It can happen, and costs little or only its own call.
    INTENDED = "intended"
    SAME_CAUSE = "same-cause"  # Another row reports it.

    # Unreviewed: the analysis could not tell.
    UNTRACED = "untraced"
    UNREADABLE = "unreadable"

    @property
    def status(self) -> Status:
        if self in (Cause.BY_CODE, Cause.CAPPED, Cause.CHEAP, Cause.GUARDED, Cause.REPLACED):
            return "refuted"
        return "unreviewed" if self in (Cause.UNTRACED, Cause.UNREADABLE) else "hardening"


class Link(Enum):
    """What a finding needs."""

    REACH = "reach"  # Production runs the code.
    SIZE = "size"  # The data gets large, deep or tangled enough.
    SHAPE = "shape"  # The code does what it seems to: the container is a list, the call runs that method.
    CONTROL = "control"  # Nothing stops it.


class Load(Enum):
    """How much data the work can be expected to meet."""

    MODEST = auto()  # One side is seldom large.
    SENT = auto()  # Nothing but what one request lists or picks.
    UNPROVEN = auto()  # It may be large.
    LARGE = auto()


@dataclass(frozen=True)
class Doubt:
    link: Link
    text: str  # Starts with "that".
    about: object = None  # Doubts of one link about the same thing are settled by one fact, and count once.
