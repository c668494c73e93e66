"""Judges whether an operation really costs what it looks like, by the kind of container that it works on."""

from scanners.cost.costs import Repeat
from scanners.cost.facts import Project
from scanners.cost.operation import SCANNED_KINDS, Operation
from scanners.index.patterns import matches
from scanners.lanes.tables import RECEIVER, Kind, Op
from scanners.lanes.tree import Assign, Call, Loop, Name, Node
from scanners.precedent import Precedent
from scanners.resolve.types import Type
from scanners.size.evidence import Origin, Size
from scanners.verdict.candidate import quote
from scanners.verdict.judgement import Judgement
from scanners.verdict.reasons import Cause

_LIST_GROWERS = ("push", "append", "unshift", "extend")


def closed_by_kind(repeat: Repeat, project: Project) -> Judgement | None:
    operation, name = repeat.operation, quote(repeat.operation.subject)
    if any(_is_run_by_database(each, project) for each in (operation.node, *repeat.loops[:1])):
        return Judgement().close(
            Cause.CHEAP,
            "this callback is part of a query, which the database runs",
            precedent=Precedent.RUN_BY_DATABASE,
        )
    found = project.types.of(operation.subject, repeat.frame())
    kind = found.kind
    is_sequence = found.ref is not None and found.ref.name.endswith(("List", "Vector"))
    if kind is Kind.PERSISTENT and operation.cost == "scan" and is_sequence:
        return None  # Sharing makes a copy cheap, but not a search.
    if project.library.does(found.place, Op.RANGE) and kind is Kind.SET and operation.cost == "scan":
        return Judgement().close(Cause.CHEAP, f"{name} is a range, which is tested by arithmetic", found.place)
    if kind is Kind.PERSISTENT:
        return Judgement().close(
            Cause.CHEAP, f"{name} is a persistent structure", found.place, precedent=Precedent.PERSISTENT
        )
    if operation.cost == "copy" and _is_cheap_append(operation, found, project):
        return Judgement().close(
            Cause.CHEAP, "the runtime appends to this string in place", precedent=Precedent.APPENDED_IN_PLACE
        )
    is_moved = kind in (Kind.LIST, Kind.TUPLE) or (kind is Kind.STRING and operation.shape == "take-front")
    if operation.cost == "shift" and kind and not is_moved:
        return Judgement().close(Cause.CHEAP, f"{name} is a {kind.value}, not a list", found.place)
    if operation.cost != "scan" or isinstance(operation.node, Loop):
        return None
    if kind is not None and kind not in SCANNED_KINDS and not (kind is Kind.STRING and repeat.relation == "grown"):
        return Judgement().close(Cause.CHEAP, f"{name} is a {kind.value}", found.place, precedent=Precedent.INDEXED)
    if kind is None and found.cls is not None:
        return Judgement().close(Cause.MILD, f"{name} is a `{found.cls.name}`, with its own lookup", found.place)
    return None


def _is_run_by_database(loop: Node, project: Project) -> bool:
    """Whether a callback is given to a query that has not run, such as what a repository's `GetAll()` gives."""
    pattern = loop.module.lane.frameworks.unrun_queries
    node: Node | None = loop
    seen: set[Node | None] = set()
    while pattern and isinstance(loop, Loop) and loop.iteration and node not in seen:
        seen.add(node)
        if isinstance(node, Loop):
            node = node.source if node.iteration and node.iteration.returns in (Kind.STREAM, None) else None
            continue
        values = list(project.flow.values(node)) if isinstance(node, Name) else []
        if len(values) != 1 or not isinstance(values[0], Loop):
            ref = project.types.declared(node).ref if node else None
            return ref is not None and matches(pattern, ref.name)
        node = values[0]
    return False


def is_untyped(repeat: Repeat, size: Size, project: Project) -> bool:
    """Whether the scanned collection could as well be one that hashes."""
    operation, lane = repeat.operation, repeat.site.module.lane
    if operation.shape == "reslice":
        return project.types.kind(operation.subject, repeat.frame()) is None and not size.stored  # It may be a text.
    if operation.cost != "scan" or isinstance(operation.node, Loop) or operation.shape == "pairwise":
        return False
    if project.types.kind(operation.subject, repeat.frame()) is not None:
        return False
    if size.is_sent:
        return False  # Whatever the code expects, a sender can send a list.
    if size.origin in (Origin.DATA, Origin.CAPPED) and (operation.shape == "position" or lane.in_tests_keys):
        return False
    use = project.library.use(operation.node)
    takes_only_lists = use is not None and use.api.subject != RECEIVER and use.api.on == (Kind.LIST,)
    writes = (each.node for each in project.variables.writes_to(operation.subject))
    return not takes_only_lists and not any(isinstance(each, Call) and each.name in _LIST_GROWERS for each in writes)


def _is_cheap_append(operation: Operation, found: Type, project: Project) -> bool:
    subject, node, lane = operation.subject, operation.node, operation.node.module.lane
    if found.kind not in lane.cheap_local_append:
        return False
    if found.kind not in lane.copied_by_append:
        return True
    is_local = isinstance(subject, Name) and subject.variable is not None and not subject.variable.is_top_level
    parts = project.variables.copied(node.value) if isinstance(node, Assign) and not node.op else [subject]
    first = min(parts, key=lambda each: (each.start, each.end), default=subject)
    return is_local and project.variables.same(first, subject)
