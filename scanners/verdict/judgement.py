"""What the verdict stage has established about one candidate."""

from __future__ import annotations

from dataclasses import dataclass, field

from scanners.lanes.tree import Node
from scanners.model import Place, Role, Status
from scanners.precedent import Precedent
from scanners.size.evidence import SMALL, Origin, Size
from scanners.size.extent import Evidence
from scanners.verdict.candidate import quote
from scanners.verdict.reasons import Cause, Doubt, Link, Load


@dataclass
class Judgement:
    closed: Cause | None = None
    closing_words: str = ""
    closing_size: Size | None = None
    precedent: Precedent | None = None
    doubts: list[Doubt] = field(default_factory=list)
    sizes: list[tuple[Node, Size]] = field(default_factory=list)
    summary: str = ""  # The arithmetic, or what else stands in for sizes.
    places: list[Place] = field(default_factory=list)
    load: Load = Load.LARGE
    is_capped: bool = False  # A cap exists, though above the budget.
    is_about_input: bool = False  # Its doubt is whether an input does it, which would show that it is run, too.
    is_grave: bool = False  # It can hang or kill a shared process, whatever its class's default.

    @property
    def unproven(self) -> list[Link]:
        """One entry for each fact that is missing."""
        return [link for link, _ in dict.fromkeys((each.link, each.about) for each in self.doubts)]

    @property
    def status(self) -> Status:
        by_links: tuple[Status, ...] = ("finding", "unconfirmed", "unreviewed")
        return self.closed.status if self.closed else by_links[min(len(self.unproven), 2)]

    @property
    def evidence(self) -> Evidence | None:
        """The weakest of what the sizes rest on; where one size closed the row, that one's."""
        sizes = [self.closing_size] if self.closing_size else [size for _, size in self.sizes]
        found = {each.evidence for each in sizes if each.origin is not Origin.UNKNOWN}
        return next((each for each in reversed(Evidence) if each in found), None)

    @property
    def reason(self) -> str:
        return self.closing_words or "; ".join(dict.fromkeys(each.text for each in self.doubts))

    def close(
        self, cause: Cause, words: str, place: Node | None = None, precedent: Precedent | None = None
    ) -> Judgement:
        self.closed, self.closing_words, self.precedent = cause, words, precedent
        return self.cite("cap", place)

    def doubt(self, link: Link, text: str, about: object = None) -> Judgement:
        self.doubts.append(Doubt(link, text, about))
        return self

    def cite(self, role: Role, node: Node | None, note: str = "") -> Judgement:
        if node is not None:
            self.places.append(Place(role, node.module.path, node.line, note))
        return self

    def weigh(self, subject: Node, size: Size) -> None:
        self.sizes.append((subject, size))
        role: Role = "source" if size.origin >= Origin.UNKNOWN else "cap"
        self.cite(role, size.place, describe(subject, size, cited=False))
        if size.extent and size.is_open:
            self.cite("source", size.extent.place, size.extent.words)

    def close_untraced(self, subject: Node, size: Size) -> Judgement:
        """Says where the trail ended, and why."""
        end = f" ({where(size.place)})" if size.place else ""
        return self.close(Cause.UNTRACED, f"the size of {quote(subject)} was not traced: {size.why}{end}")

    def close_by_size(self, subject: Node, size: Size) -> bool:
        """Closes the judgement if this size cannot carry a finding."""
        name = quote(subject)
        if size.origin is Origin.CODE:
            self.close(Cause.BY_CODE, f"{name} is sized by the code", precedent=Precedent.SMALL_SIDE)
        elif size.is_small:
            self.close(Cause.CAPPED, f"{name} holds at most {number(size.bound or 0)}", precedent=Precedent.SMALL_SIDE)
        elif size.extent and size.stays_few:
            self.close(Cause.STAYS_SMALL, f"{name} stays small: {size.extent.words}")
        elif size.most is not None and size.most <= SMALL:
            self.close(Cause.STAYS_SMALL, f"{name} holds at most {number(size.most)}, as measured and with headroom")
        elif size.origin is Origin.PER_ELEMENT:
            self.close(Cause.STAYS_SMALL, f"{name} belongs to one element, so it does not grow with the data")
        elif size.origin is Origin.CAPPED and size.bound is None:
            self.close(Cause.HIDDEN_CAP, f"{name} is capped, by a value that the code does not show")
        self.closing_size = size if self.closed else None
        return self.closed is not None


def where(node: Node) -> str:
    return f"{node.module.path}:{node.line}"


def number(value: float) -> str:
    if value < 1e6:
        return f"{value:,.0f}"
    mantissa, exponent = f"{min(value, 1e99):.1e}".split("e")
    return f"{mantissa.removesuffix('.0')}e{int(exponent)}"


def describe(subject: Node, size: Size, cited: bool = True) -> str:
    name, place = quote(subject), where(size.place) if size.place and cited else ""
    if size.origin is Origin.UNKNOWN:
        return f"{name}: size not traced ({', '.join(filter(None, (size.why, place)))})"
    if size.is_open:
        known = size.extent.words if size.extent else ""
        source = ", ".join(filter(None, (size.why, place)))
        return f"{name} has no cap ({source}; {known})" if known else f"{name} has no cap ({source})"
    limit = f"≤ {number(size.bound)}" if size.bound is not None else "is bounded"
    detail = ", ".join(filter(None, (size.why, place)))
    return f"{name} {limit} ({detail})" if detail else f"{name} {limit}"
