"""How large a collection or a number can be, and the evidence for it."""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import Enum, IntEnum

from scanners.lanes.tree import Constant, Node
from scanners.size.extent import Evidence, Extent, Scale

LARGE = 1000  # From here on, a collection that is joined with itself passes the default budget.
SMALL = 50  # With one side this small, the work is linear in the other.


class Origin(IntEnum):
    NOTHING = 0  # No source at all: null, or a value met again while tracing itself.
    CODE = 1
    CAPPED = 2
    PER_ELEMENT = 3
    UNKNOWN = 4
    CALLER = 5
    DATA = 6


class Source(Enum):
    """What sets a size, in the words of a row. `{}` stands for the size's `name`."""

    LIMIT = ""  # A limit, which its place explains.
    LITERAL = "a literal"
    CONSTANT = "a constant"
    ENUM = "an enum"
    STRUCTURE = "settings or the code's own structure"
    FORM = "a form's fields"
    ARGUMENTS = "the arguments of a call"
    OWN_FILES = "files that ship with the code"
    FIELD_LIMIT = "the most fields that the framework takes"
    PAGE = "one page"
    COMMENT = "as a comment states"
    STATED = "{}, as the settings state"

    FIELD = "a field of one {}"
    ELEMENT = "one element"
    NAME_PARTS = "the parts of one name"

    PUBLIC = "given to public `{}`"
    ASSUMED = "untraced, so taken as caller-sized"
    PER_CALL = "grows with each call"

    SENT = "request data"
    URL = "request data, in the URL"
    UPLOAD = "the lines of a text that was sent"
    KEYS = "the keys that a batch loader gathers"
    DATES = "one for each step of a range of dates"
    LISTING = "the files in a folder"
    SAVED = "a file that the program saves"
    STORE = "records kept in the page's store"
    PER_REQUEST = "one more with each request"
    REPLY = "an API's reply"
    RECORDS = "file or API records"
    PAGES = "pages or records, read until none are left"
    PROP = "a prop that lists stored records"
    QUERY = "query rows"
    RELATED = "the related rows in `{}`"

    # Why a size is unknown.
    TRAIL_ENDS = "the trail ends"
    UNKNOWN_CALL = "nothing is known of what `{}` returns"
    NO_CALLER = "no call was found that gives `{}`"
    UNTYPED_STORE = "no type says what the page's store holds there"
    NOT_FILLED = "nothing was seen to fill it"
    UNCOUNTED = "nothing shows how often this runs"
    TOO_DEEP = "it lies too deep inside another value"
    TOO_FAR = "the search gave up"


@dataclass(frozen=True, slots=True)
class Size:
    origin: Origin
    bound: float | None = None  # None for a cap whose value the code does not show.
    place: Node | None = None  # The source, where the cap is enforced, or where the trail ended.
    source: Source = Source.LIMIT
    name: str = ""
    indirect: bool = False  # It is some part of what is large, which may itself be small.
    built: bool = False  # The code fills it, rather than being handed it whole.
    stored: bool = False  # It comes from a database.
    via: tuple[Node, ...] = ()  # The calls that bring it in, innermost first.
    trail: tuple[Node, ...] = ()  # Other places that decide it, such as the constant that sets the cap.
    extent: Extent | None = None  # For the rows of a table, what is known of their number.

    @property
    def why(self) -> str:
        return self.source.value.format(self.name)

    @property
    def source_key(self) -> object:
        """The same for two sizes that grow together."""
        parent = self.extent.parent if self.extent else ""
        return parent or (self.place, self.name)

    @property
    def is_open(self) -> bool:
        """Whether users or data can make it as large as they like."""
        return self.origin >= Origin.CALLER

    @property
    def is_large(self) -> bool:
        """Whether it is open, with nothing to say that it stays small."""
        return self.is_open and not self.stays_few and self.most is None

    @property
    def stays_few(self) -> bool:
        """Whether it is rows that no limit bounds, but that are few by the way they are added."""
        return self.extent is not None and self.extent.scale <= Scale.FEW

    @property
    def is_modest(self) -> bool:
        """Whether it is seldom large, though it can be."""
        return self.source in (Source.URL, Source.FIELD_LIMIT) or (self.extent is not None and self.extent.is_modest)

    @property
    def most(self) -> float | None:
        """The number to calculate with: its cap, or what was measured with headroom."""
        known = [each for each in (self.bound, self.extent.most if self.extent else None) if each is not None]
        return min(known, default=None)

    @property
    def evidence(self) -> Evidence:
        if self.extent is not None and (self.is_open or self.most != self.bound):
            return self.extent.evidence
        is_stated = self.origin <= Origin.CAPPED or self.source is Source.STATED
        return Evidence.STATED if is_stated else Evidence.UNMEASURED if self.stored else Evidence.NONE

    @property
    def is_sent(self) -> bool:
        """Whether the sender of a request picks it."""
        return self.origin is Origin.DATA and self.source in (Source.SENT, Source.URL, Source.UPLOAD)

    @property
    def is_reply(self) -> bool:
        return self.origin is Origin.DATA and self.source is Source.REPLY

    @property
    def is_small(self) -> bool:
        return self.origin <= Origin.CODE or (self.bound is not None and self.bound <= SMALL)

    @property
    def is_empty(self) -> bool:
        """Whether nothing was seen to fill it. No one keeps a collection empty, so the filling was missed."""
        return self.origin <= Origin.CODE and self.bound == 0 and not isinstance(self.place, Constant)

    @property
    def rank(self) -> tuple[float, bool, float]:
        """Of several sources, the highest decides. Evidence that one is small must not hide another that is unknown."""
        if self.is_open and self.extent:
            most, scale = self.extent.most, self.extent.scale
            if self.stays_few or (most is not None and most < LARGE):
                return Origin.PER_ELEMENT + 0.25, True, most or 0
            weight = most or (0.5 if scale is Scale.DOUBTFUL else 0 if self.is_modest or self.indirect else math.inf)
            return self.origin, not self.indirect, weight
        if self.source is Source.UNTYPED_STORE:  # A type further down may yet tell.
            return self.origin, True, 1
        is_large_cap = self.origin is Origin.CAPPED and not self.is_small
        weight = (0 if self.is_modest else math.inf) if self.is_open else self.bound or 0
        return Origin.PER_ELEMENT + 0.5 if is_large_cap else self.origin, not self.indirect, weight

    def within(self, extent: Extent) -> Size:
        return replace(self, extent=extent, indirect=extent.scale in (Scale.LIKELY_FEW, Scale.DOUBTFUL))

    def as_number(self) -> Size:
        """A URL holds only so many items, but a number in it can be any."""
        return replace(self, source=Source.SENT) if self.source is Source.URL else self

    def loosely(self) -> Size:
        return replace(self, indirect=True) if self.is_open else self

    def through(self, node: Node) -> Size:
        return replace(self, trail=(*self.trail, node))

    def at_most(self, limit: Size, place: Node) -> Size:
        """This size under a limit enforced at `place`."""
        if limit.origin is Origin.DATA or limit.origin is Origin.NOTHING:
            return self
        if self.stays_few and (limit.bound is None or limit.bound > SMALL):
            return self
        if self.origin <= Origin.PER_ELEMENT and (limit.bound is None or (self.bound or 0) <= limit.bound):
            return self
        bound = limit.bound if limit.origin <= Origin.CAPPED else None
        trail = (*self.trail, *limit.trail, *filter(None, [limit.place, self.place]))
        indirect = self.indirect or not self.is_open
        source = Source.PAGE if limit.source is Source.PAGE else Source.LIMIT
        return replace(
            self, origin=Origin.CAPPED, bound=bound, place=place, source=source, indirect=indirect, trail=trail
        )

    def times(self, other: Size) -> Size:
        larger = largest((self, other))
        if larger.origin <= Origin.CAPPED and self.bound is not None and other.bound is not None:
            return replace(larger, bound=max(self.bound, 1) * max(other.bound, 1))
        if larger.is_open and larger.extent and larger.extent.most and self.most and other.most:
            factor = self.most * other.most / larger.extent.most
            return (
                replace(larger, extent=replace(larger.extent, most=self.most * other.most, rows=None))
                if factor > 1
                else larger
            )
        return larger


NOTHING = Size(Origin.NOTHING, 0)
ONE = Size(Origin.CODE, 1)
UNKNOWN = Size(Origin.UNKNOWN, source=Source.TRAIL_ENDS)


def unknown(place: Node, reason: Source = Source.TRAIL_ENDS, name: str = "") -> Size:
    return Size(Origin.UNKNOWN, None, place, reason, name)


def largest(sizes: Iterable[Size]) -> Size:
    found = NOTHING
    for size in sizes:
        if size is not found and size.rank > found.rank:
            found = size
        if found.origin is Origin.DATA and found.rank[1:] == (True, math.inf):
            break
    return found
