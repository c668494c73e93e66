"""What the verdict stage has established about one candidate."""

from __future__ import annotations

from dataclasses import dataclass, field

from scanners.lanes.tree import Node
from scanners.model import Place, Role, Status
from scanners.size.evidence import Origin, Size
from scanners.verdict.candidate import quote


@dataclass
class Judgement:
    closed: Status | None = None
    reason: str = ""
    doubts: list[str] = field(default_factory=list)  # The links that are not proven.
    sizes: list[tuple[Node, Size]] = field(default_factory=list)
    summary: str = ""  # The arithmetic, or what else stands in for sizes.
    places: list[Place] = field(default_factory=list)
    is_capped: bool = False  # A cap exists, though above the budget.
    is_grave: bool = False  # It can hang or kill a shared process, whatever its class's default.

    def close(self, status: Status, reason: str, place: Node | None = None) -> Judgement:
        self.closed, self.reason = status, reason
        return self.cite("cap", place)

    def cite(self, role: Role, node: Node | None, note: str = "") -> Judgement:
        if node is not None:
            self.places.append(Place(role, node.module.path, node.line, note))
        return self

    def weigh(self, subject: Node, size: Size) -> None:
        self.sizes.append((subject, size))
        self.cite("source" if size.is_open else "cap", size.place, describe(subject, size, cited=False))

    def close_by_size(self, subject: Node, size: Size) -> bool:
        """Closes the judgement if this size cannot carry a finding."""
        name = quote(subject)
        if size.origin is Origin.CODE:
            self.close("refuted", f"{name} is sized by the code (§ 29)")
        elif size.is_small:
            self.close("refuted", f"{name} holds at most {number(size.bound or 0)} (§ 29)")
        elif size.origin is Origin.PER_ELEMENT:
            self.close("hardening", f"{name} belongs to one element, so it does not grow with the data")
        elif size.origin is Origin.CAPPED and size.bound is None:
            self.close("hardening", f"{name} is capped, by a value that the code does not show")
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
        return f"{name}: size not traced"
    if size.is_open:
        return f"{name} has no cap ({', '.join(filter(None, (size.why, place)))})"
    limit = f"≤ {number(size.bound)}" if size.bound is not None else "is bounded"
    detail = ", ".join(filter(None, (size.why, place)))
    return f"{name} {limit} ({detail})" if detail else f"{name} {limit}"
