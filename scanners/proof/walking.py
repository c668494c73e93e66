"""What the oracles of recursion and of walks along references share."""

import re
from collections.abc import Iterator

from scanners.proof.oracle import Oracle
from scanners.proof.shapes import OUTER_TEXT, Choice, Shapes

CYCLES = {"self": (1, "a self-loop"), "ring": (2, "a two-cycle"), "lasso": (5, "a cycle away from the start")}
CHAIN = 8
_LOOKUP = re.compile(r"(?:\b(?:h?get|fetchval|scalar|lookup)|[pP]arent\w*)\(\)$")


class Walking(Oracle):
    def awkward(self, shapes: Shapes, key: str) -> Iterator[Choice]:
        if shapes.kind(key) not in ("unknown", "text"):
            return
        # A map from each id to the next one.
        if _LOOKUP.search(key) or (key.endswith("[]") and shapes.kind(key[:-2]) in ("dict", "map")):
            yield Choice(key, "link", True)
        # Every parameter names the first record at first, but a goal or a tenant need not.
        if key.isidentifier() or any(key[1:] in shapes.uses[each]["field"] for each in ("self", "this")):
            yield Choice(key, "constant", OUTER_TEXT)
        # A walk that looks for the records which refer to this one goes against the links, so it starts at their end.
        if key.isidentifier() and "compared" in shapes.uses[key]:
            yield Choice(key, "start", True)
