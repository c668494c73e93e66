"""What a rule hands to the verdict stage."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import Generic, TypeVar

from scanners.cost.costs import Repeat
from scanners.lanes.tree import Function, Loop, Node
from scanners.resolve.flow import runner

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
    text = re.sub(r"\s*\n\s*(?=[.)\]])|(?<=[(\[])\s*\n\s*", "", text)
    text = " ".join(text.split()).replace("`", "'").rstrip(";")
    return f"`{_shortened(text)}`"


def _shortened(text: str) -> str:
    """Cut between two words, unless the first word alone is too long."""
    if len(text) <= _LONGEST_QUOTE:
        return text
    whole_words = re.sub(r"\w*$", "", text[:_LONGEST_QUOTE])[: _LONGEST_QUOTE - 1].rstrip(".")
    return (whole_words or text[: _LONGEST_QUOTE - 1]) + "…"


def each_round(repeat: Repeat) -> str:
    """Such as "for each item of `orders`", in the loop's own words. From a helper, it says where that loop is."""
    loop = repeat.loops[-1] if repeat.loops else None
    source = loop.source if loop else repeat.over
    rounds = "on every round of the loop"
    if source:
        rounds = f"for each {_element_name(loop) if loop else 'item'} of {quote(source)}"
    if call := repeat.view_call:
        return f"{rounds} in {call.module.path}:{call.line}, which gets here through {quote(call)}"
    if not repeat.hops:
        return rounds
    caller = runner(repeat.site)
    home = f"`{caller.name}`" if caller.name and caller is not caller.home.main else "its caller"
    return f"{rounds} in {home}, which gets here through {quote(repeat.site)}"


def _element_name(loop: Loop) -> str:
    target = loop.target
    if isinstance(loop.body, Function) and loop.iteration and loop.iteration.element < len(loop.body.parameters):
        target = loop.body.parameters[loop.iteration.element].target
    return f"`{target.text}`" if target and target.text.lstrip("$").isidentifier() and len(target.text) > 1 else "item"


def doer(repeat: Repeat) -> str:
    """The operation, on whose line the row stands."""
    node = repeat.operation.node
    if isinstance(node, Loop) and node.iteration is None:
        return "This loop" if repeat.hops else "The inner loop"
    return quote(node)


def growth_test(counted: str) -> str:
    return f"count {counted} at N and 4N items: 12× or more is quadratic, 5× or less linear"
