"""Shapes that suggest accident but cannot be proved from a census. Each is UNKNOWN, with what would decide it."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise

from scanners.index.patterns import chain, matches
from scanners.index.symbols import Cite, cite
from scanners.intent.model import Judgement, Smell, essential, unknown
from scanners.intent.proofs import spelling
from scanners.intent.study import Part, Study
from scanners.intent.vocabulary import CACHE_NAME, COMPATIBILITY, MEASUREMENT, UNDOING
from scanners.lanes.binding import Variable
from scanners.lanes.tables import Op, Walk
from scanners.lanes.tree import Assign, Block, Call, Field, Function, If, Loop, Name, Node
from scanners.resolve.bodies import own_nodes
from scanners.resolve.variables import OWN, Write


def suspect_branch(branch: If) -> Judgement | None:
    module = branch.module
    above = module.source[module.offset_of(max(1, branch.line - 1)) : branch.start]
    opening = module.source[branch.start : module.offset_of(branch.then.line + 1)]
    if not COMPATIBILITY.search((above + opening).decode(errors="replace")):
        return None
    reason = "It is marked as a path for older callers or data. It can go once none are left."
    return unknown(reason, smell=Smell.NO_CALLER)


def suspect_loop(study: Study, loop: Loop) -> Judgement | None:
    if not isinstance(loop.source, Name | Field):
        return None
    variables, flow = study.project.variables, study.project.flow
    loops = (each for each in own_nodes(loop.scope) if isinstance(each, Loop) and each.end <= loop.start)
    for first in loops:
        if first.source and variables.same(first.source, loop.source) and flow.can_follow(first, loop):
            is_rewritten = any(first.start < each.node.end <= loop.start for each in variables.writes_to(loop.source))
            is_rebound = any(
                isinstance(each, Assign) and variables.same(each.target, loop.source) for each in first.ancestors()
            )
            if not (is_rewritten or is_rebound):
                reason = "It walks the same data as an earlier loop. One pass does, unless it needs that one's result."
                return unknown(reason, cite(first), smell=Smell.SECOND_PASS)
    return None


def suspect_parts(study: Study, function: Function) -> Iterator[Part]:
    yield from _caches(study, function)
    for node in function.body.walk():
        if earlier := _undone(study, node):
            reason = f"It may undo the work at line {earlier.line}. Compare the results without that work to decide."
            yield Part(f"step at line {node.line}", "step", node, unknown(reason, smell=Smell.UNDONE_WORK))
        elif isinstance(node, Block):
            yield from _twin_stores(study, node)


def _undone(study: Study, node: Node) -> Node | None:
    """The earlier step, on the same value, that this one reverses or makes pointless."""
    if not isinstance(node, Call | Loop) or not (step := _step(study, node)):
        return None
    operands = [node.source] if isinstance(node, Loop) else [node.receiver, *node.args[:1]]
    for earlier in (each for operand in filter(None, operands) for each in _origins(study, operand)):
        before = _step(study, earlier)
        is_same_separator = "split" not in (before, step) or _separator(earlier) == _separator(node)
        if step == before == "sort" or ((before, step) in UNDOING and is_same_separator):
            return earlier
    return None


def _step(study: Study, node: Node) -> str:
    if isinstance(node, Loop):
        return "sort" if node.iteration and node.iteration.walk is Walk.ORDER else ""
    if not isinstance(node, Call):
        return ""
    return "sort" if study.project.library.does(node, Op.SORT) else node.name


def _separator(call: Node) -> object:
    parts = [call.receiver, *call.args] if isinstance(call, Call) else []
    return next(
        (getattr(each, "value", None) for each in parts if each and not each.children() and hasattr(each, "kind")), None
    )


def _origins(study: Study, value: Node) -> list[Node]:
    if not isinstance(value, Name):
        return [value]
    made = [each.node.value for each in study.project.flow.reaching(value) if isinstance(each.node, Assign)]
    in_place = [
        each.node
        for each in study.project.variables.writes_to(value)
        if each.effect == "reorder" and each.node.end < value.start
    ]
    return [each for each in (*made, *in_place) if each and each.end <= value.start]


def _twin_stores(study: Study, block: Block) -> Iterator[Part]:
    """Two neighbouring statements that put one value into two containers."""
    variables = study.project.variables
    additions = [[each for each in variables.changes(node) if each.effect == "add"] for node in block.statements]
    for (first, *_), (second, *_) in (pair for pair in pairwise(additions) if all(pair)):
        if (_holds_value_of(first, second) or _holds_value_of(second, first)) and not variables.same(
            first.target, second.target
        ):
            reason = (
                f"It keeps a second copy of what line {first.node.line} stores. See whether one container serves both."
            )
            yield Part(
                f"step at line {second.node.line}",
                "step",
                second.node,
                unknown(reason, smell=Smell.TWO_REPRESENTATIONS),
            )


def _holds_value_of(one: Write, other: Write) -> bool:
    parts = (each for each in (one.value, one.key) if each)
    return isinstance(other.value, Name) and spelling(other.value) in map(spelling, parts)


def _caches(study: Study, function: Function) -> Iterator[Part]:
    memoisers = function.home.lane.frameworks.memoisers
    wrappers = [*function.decorators, *([function.parent] if isinstance(function.parent, Call) else [])]
    for each in wrappers:
        if matches(memoisers, name := chain(each.callee if isinstance(each, Call) else each)):
            yield Part(name.rpartition(".")[2], "cache", each, _judge_cache(study, function, each))
    writes = (write for node in function.body.walk() for write in study.project.variables.changes(node))
    stores = {each.target.text.rpartition(".")[2]: each.target for each in writes if _is_cache(study, function, each)}
    yield from (Part(name, "cache", node, _judge_cache(study, function, node)) for name, node in stores.items())


def _is_cache(study: Study, function: Function, write: Write) -> bool:
    """A store that outlives the call, and that is named for a cache or answers for the function."""
    access, name = study.project.variables.access(write.target), write.target.text.rpartition(".")[2]
    if access is None or not name.isidentifier() or function.role == "constructor":
        return False
    is_lasting = access.root == OWN or (isinstance(access.root, Variable) and access.root.is_top_level)
    is_keyed = write.effect == "add" and write.key is not None and write.key is not write.value
    return is_lasting and bool(CACHE_NAME.search(name) or (is_keyed and _is_returned(study, function, write.target)))


def _is_returned(study: Study, function: Function, store: Node) -> bool:
    """Whether the function both asks the store and answers from it."""
    uses = [each for each in function.body.walk() if each is not store and study.project.variables.same(each, store)]
    written = {each.target for each in study.project.variables.writes_to(store)}
    reads = [each for each in uses if each not in written]
    kinds = {getattr(above, "kind", None) for each in reads for above in list(each.ancestors())[:3]}
    return len(reads) > 1 and "return" in kinds


def _judge_cache(study: Study, function: Function, node: Node) -> Judgement:
    for site in study.outside(function):
        if isinstance(site.node.parent, Field) and CACHE_NAME.search(site.node.parent.name):
            return essential("Other code manages it.", site.cite)
    for ticket in study.tickets:
        if function.name and function.name in ticket.text and MEASUREMENT.search(ticket.text):
            reason = f"Issue {ticket.label} speaks of its cost. Put the measurement in a test or the docs to decide."
            return unknown(reason, smell=Smell.UNMEASURED_CACHE)
    files = study.code.files
    for place in study.census(function).files("docs"):
        if MEASUREMENT.search(files.line(place.path, place.line)):
            return essential("The docs state its cost.", Cite(place.path, place.line))
    return unknown(
        "No measurement of it was found. Time the callers without it to decide.", smell=Smell.UNMEASURED_CACHE
    )
