"""How large a collection or a number can be, and the evidence for it."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import Enum, IntEnum

from scanners.lanes.tree import Constant, Node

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
    COMMENT = "as a comment states"
    STATED = "{}, as the settings state"

    FIELD = "a field of one {}"
    ELEMENT = "one element"
    NAME_PARTS = "the parts of one name"

    PUBLIC = "given to public `{}`"
    ASSUMED = "untraced, so taken as caller-sized"
    PER_CALL = "grows with each call"

    SENT = "request data"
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
    NOT_FILLED = "nothing was seen to fill it"
    UNCOUNTED = "nothing shows how often this runs"
    ANY_REPLY = "it comes through a client that serves any endpoint"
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

    @property
    def why(self) -> str:
        return self.source.value.format(self.name)

    @property
    def source_key(self) -> object:
        """The same for two sizes that grow together."""
        return self.place, self.name

    @property
    def is_open(self) -> bool:
        """Whether users or data can make it as large as they like."""
        return self.origin >= Origin.CALLER

    @property
    def is_sent(self) -> bool:
        """Whether the sender of a request picks it."""
        return self.origin is Origin.DATA and self.source is Source.SENT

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
        is_large_cap = self.origin is Origin.CAPPED and not self.is_small
        return Origin.PER_ELEMENT + 0.5 if is_large_cap else self.origin, not self.indirect, self.bound or 0

    def loosely(self) -> Size:
        return replace(self, indirect=True) if self.is_open else self

    def through(self, node: Node) -> Size:
        return replace(self, trail=(*self.trail, node))

    def at_most(self, limit: Size, place: Node) -> Size:
        """This size under a limit enforced at `place`."""
        if limit.origin is Origin.DATA or limit.origin is Origin.NOTHING:
            return self
        if self.origin <= Origin.PER_ELEMENT and (limit.bound is None or (self.bound or 0) <= limit.bound):
            return self
        bound = limit.bound if limit.origin <= Origin.CAPPED else None
        trail = (*self.trail, *limit.trail, *filter(None, [limit.place, self.place]))
        indirect = self.indirect or not self.is_open
        return replace(
            self, origin=Origin.CAPPED, bound=bound, place=place, source=Source.LIMIT, indirect=indirect, trail=trail
        )

    def times(self, other: Size) -> Size:
        larger = largest((self, other))
        if larger.origin <= Origin.CAPPED and self.bound is not None and other.bound is not None:
            return replace(larger, bound=max(self.bound, 1) * max(other.bound, 1))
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
        if found.origin is Origin.DATA and not found.indirect:
            break
    return found
