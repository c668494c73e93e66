"""What a CX-6 candidate builds."""

from dataclasses import dataclass
from typing import NamedTuple

from scanners.lanes.tree import Node


class Factor(NamedTuple):
    node: Node
    holds_factors: bool = False  # It is a list of lists, from each of which one element is chosen.
    is_exponential: bool = False  # The count is exponential in its length.


@dataclass(frozen=True)
class Generation:
    """Combinations that are built from factors."""

    factors: tuple[Factor, ...]
    is_eager: bool  # They are all held at once.
    lazy_cap: Node | None = None  # What stops generation early.
    late_cap: tuple[Node | None, Node] | None = None  # A limit applied only afterwards, and its place.
    inside: Node | None = None  # Where a product function that the site calls does the work.
