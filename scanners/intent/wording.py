"""Small pieces of the report's sentences."""

from collections.abc import Iterable

from scanners.index.symbols import Cite, cite
from scanners.lanes.tree import Node

_LONGEST_QUOTE = 60


def cites(nodes: Iterable[Node]) -> tuple[Cite, ...]:
    return tuple(dict.fromkeys(map(cite, nodes)))


def shortened(text: str, longest: int = _LONGEST_QUOTE) -> str:
    line = " ".join(text.replace("`", "'").split())
    return line if len(line) <= longest else f"{line[: longest - 1]}…"


def ticked(text: object) -> str:
    return f"`{shortened(str(text))}`"


def listed(items: Iterable[str], most: int = 4, joint: str = "and") -> str:
    """Such as "a, b and 3 more"."""
    shown = list(dict.fromkeys(items))
    if len(shown) > most + 1:
        shown[most:] = [f"{len(shown) - most} more"]
    return f"{', '.join(shown[:-1])} {joint} {shown[-1]}" if len(shown) > 1 else "".join(shown)


def names(items: Iterable[object], most: int = 4, joint: str = "and") -> str:
    return listed(map(ticked, items), most, joint)
