"""What the oracles of recursion and of walks along references share."""

import re
from collections.abc import Iterator, Sequence

from scanners.fixes.safety import called, is_fresh, quoted, values_of
from scanners.fixes.values import reads_rows
from scanners.lanes.tree import Call, Index, Name
from scanners.proof.cut import Cut
from scanners.proof.oracle import Evidence, Oracle, steering
from scanners.proof.shapes import OUTER_TEXT, Choice, Shapes

CYCLES = {"self": (1, "a self-loop"), "ring": (2, "a two-cycle"), "lasso": (5, "a cycle away from the start")}
CHAIN = 8
_LOOKUP = re.compile(r"(?:\b(?:h?get|fetchval|scalar|lookup)|[pP]arent\w*)\(\)$")


class Walking(Oracle):
    def assumptions(self, evidence: Evidence, stubbed: Sequence[Call], cut: Cut) -> Iterator[str]:
        """Stored rows and arguments are input, and may link up in any way. What other code works out may not."""
        project, repeated = self.site.project, self.site.loop or self.site.operation
        added = (write.value for each in repeated.walk() for write in project.variables.changes(each))
        is_worklist = self.site.target.shape == "worklist"
        onward = added if is_worklist else () if self.site.loop else repeated.children()
        for call in steering(self.site, stubbed, filter(None, onward)):
            if not reads_rows(project, call):
                yield f"{quoted(call.callee)} answers as its stub did"
        for name in (each for each in cut.nodes if isinstance(each, Name) and each.variable and each.id in cut.given):
            is_table = name.variable and any(is_fresh(each) for each in values_of(name.variable))
            if is_table and (isinstance(name.parent, Index) or called(name, "get", "has")):
                yield f"{quoted(name)} can hold what was made up for it"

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
