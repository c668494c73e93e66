"""A patch that is being written, and the argument that it is safe."""

from collections.abc import Iterable, Sequence

from scanners.fixes.edits import Edit, Patch
from scanners.fixes.interference import Read, worst_threat
from scanners.fixes.safety import need, quoted
from scanners.fixes.site import Site
from scanners.fixes.style import Style
from scanners.fixes.values import missing_part
from scanners.lanes.tree import Node
from scanners.resolve.aliases import TooMuchCode


class Draft:
    def __init__(self, site: Site, near: Node) -> None:
        self.site, self.project, self.style = site, site.project, Style(near)
        self._risks: list[str] = []

    def assume(self, fact: str) -> None:
        """Notes what the patch needs and the code does not show, which makes it unsafe. The first is the one shown."""
        self._risks.append(fact)

    def keep(self, reads: Iterable[Read], nodes: Iterable[Node]) -> None:
        """What is read must stay as it is while the nodes run. Raises `NoFix` if one is seen to change it."""
        try:
            threat = worst_threat(self.project, reads, nodes)
        except TooMuchCode:
            self.assume("nothing that the loop calls changes what the patch reads: it leads to too much code to follow")
            return
        if threat:
            need(not threat.is_seen, threat.text)
            self.assume(threat.text)

    def read_early(self, value: Node, must_be_declared: bool = False) -> None:
        """The patch works the value out where the original might not have."""
        if part := missing_part(self.project, value, must_be_declared):
            self.assume(f"{quoted(part)} is never {'None' if self.style.is_python else 'null or undefined'}")

    def patch(self, edits: Sequence[Edit], summary: str, visits_once: bool = False) -> Patch:
        module = self.style.module
        return Patch(module.path, module.source, edits, summary, tuple(self._risks), visits_once)
