"""What a rule hands to the verdict stage."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import Generic, TypeVar

from scanners.cost.costs import Repeat
from scanners.lanes.tree import Function, Loop, Node

Work = TypeVar("Work")
_LONGEST_QUOTE = 60


@dataclass(frozen=True)
class Candidate(Generic[Work]):
    defect: str
    shape: str
    site: Node
    work: Work  # What its class's judge needs to know.
    message: str
    fix: str
    settling_test: str
    group: object = None  # Candidates of one group are one defect, and get one row.


def quote(node: Node) -> str:
    """The node's source between backticks, on one short line."""
    if node.start == node.end:
        return "the value so far"  # A name that only the lane gave: `reduce(:+)`.
    text = re.sub(r"\n[ \t]*(//|#) [^\n]*", "", node.text[: 8 * _LONGEST_QUOTE])  # Whole lines of comment.
    text = re.sub(r"\s*\n\s*(?=\.)", "", text)
    text = " ".join(text.split()).replace("`", "'").rstrip(";")
    return f"`{text if len(text) <= _LONGEST_QUOTE else text[: _LONGEST_QUOTE - 1] + '…'}`"


def each_round(repeat: Repeat) -> str:
    """Such as "for each item of `orders`", in the loop's own words."""
    loop = repeat.loops[-1] if repeat.loops else None
    source = loop.source if loop else repeat.over
    return (
        f"for each {_element_name(loop) if loop else 'item'} of {quote(source)}"
        if source
        else "on every round of the loop"
    )


def _element_name(loop: Loop) -> str:
    target = loop.target
    if isinstance(loop.body, Function) and loop.iteration and loop.iteration.element < len(loop.body.parameters):
        target = loop.body.parameters[loop.iteration.element].target
    return f"`{target.text}`" if target and target.text.lstrip("$").isidentifier() and len(target.text) > 1 else "item"


def doer(repeat: Repeat) -> str:
    """The operation; or, if it lies in a helper, the call that leads to it."""
    node = repeat.operation.node
    if repeat.hops:
        return quote(repeat.site)
    return "The inner loop" if isinstance(node, Loop) and node.iteration is None else quote(node)


def growth_test(counted: str) -> str:
    return f"count {counted} at N and 4N items: 12× or more is quadratic, 5× or less linear"
