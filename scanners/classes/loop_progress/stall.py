"""What an RC-4 candidate holds."""

from dataclasses import dataclass

from scanners.lanes.tree import Node


@dataclass(frozen=True)
class Stall:
    """A way for a loop to go round with no progress."""

    evidence: Node
    doubt: str = ""
    closed_by: str = ""
    input: Node | None = None  # The value that must come from outside for it to happen.
    text: Node | None = None  # The text that must come from outside for it to happen.
    needs_zero: bool = True  # Whether a lower bound on that value rules it out.
