"""Lists and quotations, for the sentences of an answer."""

import re
from collections.abc import Iterable


def shortened(text: str, longest: int = 60) -> str:
    """One line without backticks, cut between two words."""
    line = re.sub(r"(?<=[(\[]) |,? (?=[)\]])", "", " ".join(text.replace("`", "'").split()))
    if len(line) <= longest:
        return line
    return (re.sub(r"\w*$", "", line[:longest])[: longest - 1].rstrip() or line[: longest - 1]) + "…"


def listed(items: Iterable[str], most: int = 4, joint: str = "and") -> str:
    """Such as "a, b and 3 more"."""
    shown = list(dict.fromkeys(items))
    if len(shown) > most + 1:
        shown[most:] = [f"{len(shown) - most} more"]
    return f"{', '.join(shown[:-1])} {joint} {shown[-1]}" if len(shown) > 1 else "".join(shown)
