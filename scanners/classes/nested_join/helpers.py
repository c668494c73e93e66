"""A helper that the loop calls scans one of its parameters for another. It can then be given only the matches."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from scanners.fixes.draft import Draft
from scanners.fixes.indexing import AboveLoop, Indexing
from scanners.fixes.interference import Read, reads_of
from scanners.fixes.matching import Join
from scanners.fixes.safety import is_path, need
from scanners.fixes.site import Site
from scanners.fixes.style import NoFix
from scanners.fixes.syntax import annotation_of, source_of
from scanners.lanes.tree import Call, Function, Index, Name, Node, Parameter
from scanners.resolve.aliases import Aliases
from scanners.resolve.bodies import argument_for
from scanners.resolve.flow import runner


@dataclass(frozen=True)
class HelperCall:
    call: Call
    helper: Function
    subject: Node  # The argument that is scanned.
    wanted: Node  # The argument that is looked for, or that holds it.
    wanted_text: str

    def index(self, site: Site, join: Join) -> Indexing:
        draft = Draft(site, self.call)
        draft.keep(reads_of(site.project, join.wanted), self.helper.body.walk())
        index = _ForHelper(draft, self, join.key)
        index.vouch(join.wanted)
        return index


class _ForHelper(AboveLoop):
    def __init__(self, draft: Draft, called: HelperCall, key: Node) -> None:
        self._called = called
        super().__init__(draft, called.subject, key)

    def key_reads(self, key: Node) -> Iterator[Read]:
        aliases, call, helper = self.draft.project.shared(Aliases), self._called.call, self._called.helper
        for read in super().key_reads(key):
            yield replace(
                read, owners=[each for alias in read.owners for each in aliases.in_caller(alias, call, helper)]
            )


def helper_call(site: Site, join: Join) -> HelperCall | None:
    """None if the scan is not in a helper of that form. Raises `NoFix` if it is, and cannot be given less."""
    helper, loop = runner(join.loop), site.loop
    scanned = _parameter(join.loop.source, helper)
    if loop is None or helper.holds(loop) or scanned is None or not isinstance(scanned.target, Name):
        return None
    name = f"`{helper.name}`"
    calls = [each for each in loop.find(Call) if site.project.calls.callee(each) is helper]
    need(
        len(calls) == 1 and calls[0].form == "call", f"the scan is in {name}, which the loop does not call in one place"
    )
    uses = scanned.target.variable.uses if scanned.target.variable else ()
    need(
        all(each in (scanned.target, join.loop.source) for each in uses),
        f"{name} does more with `{scanned.name}` than scan it",
    )
    is_only = not helper.owner or len(site.project.calls.methods_named(helper.name, helper.home)) == 1
    need(is_only and not helper.decorators, f"{name} is decorated or overridden, so other code may get the list")
    root = next((each for each in join.wanted.walk() if isinstance(each, Name)), None)
    sought = _parameter(root, helper)
    if root is None or sought is None or not is_path(join.wanted) or any(join.wanted.find(Index)):
        raise NoFix(f"the value that {name} looks for is not one that its caller has")
    subject, wanted = (argument_for(calls[0], each) for each in (scanned, sought))
    if subject is None or wanted is None or not (is_path(subject) and is_path(wanted)):
        raise NoFix(f"the arguments of {name} would have to be worked out twice")
    need(not re.match(r"(?i)tuple|set|deque|QuerySet", annotation_of(scanned)), f"{name} does not take a list")
    return HelperCall(calls[0], helper, subject, wanted, source_of(wanted) + join.wanted.text.removeprefix(root.id))


def _parameter(node: Node | None, helper: Function) -> Parameter | None:
    """The helper's parameter that the node names, if it is never given another value."""
    definitions = node.variable.definitions if isinstance(node, Name) and node.variable else []
    found = definitions[0].node if len(definitions) == 1 and not definitions[0].steps else None
    return found if isinstance(found, Parameter) and found.scope is helper and not found.gathers else None
