"""Where the parts of a candidate are, which its row cites and its proof runs."""

from collections.abc import Sequence
from dataclasses import dataclass

from scanners.cost.costs import Repeat
from scanners.cost.facts import Project
from scanners.cost.traversals import Traversal
from scanners.lanes.tree import Call, Loop, Node
from scanners.verdict.candidate import Candidate


@dataclass(frozen=True)
class Outline:
    loops: Sequence[Loop] = ()  # Innermost first.
    operations: Sequence[Node] = ()
    subject: Node | None = None  # The collection or structure that is worked on.
    repeat: Repeat | None = None
    walk: Traversal | None = None
    limits: Sequence[Node] | None = None  # The limits for a proof to pass, in place of the caps on the sizes.


def outline_of_repeat(candidate: Candidate[Repeat], project: Project) -> Outline:
    site, repeat = candidate.site, candidate.work
    value = getattr(site, "value", site)
    is_copy = repeat.operation.cost == "copy"
    passed = project.variables.copied_by_callee(value) if is_copy and isinstance(value, Call) else None
    return Outline(repeat.loops, [site, *(passed[1:] if passed else ())], repeat.operation.subject, repeat=repeat)


def outline_of_walk(candidate: Candidate[Traversal], project: Project) -> Outline:
    site, walk = candidate.site, candidate.work
    calls = [*walk.cycle.cited_calls, *(hop.call for hop in walk.route)] if walk.cycle else []
    return Outline([site] if isinstance(site, Loop) and not walk.cycle else [], calls, walk.subject, walk=walk)
