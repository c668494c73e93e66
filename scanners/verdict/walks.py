"""Judges recursion and walks, RC-1 to RC-3, by what they follow, what guards them and where they start."""

from collections.abc import Iterator

from scanners.facts.calls import own_nodes
from scanners.facts.flow import loops_around, runner
from scanners.facts.library import number_in
from scanners.facts.patterns import steps_of
from scanners.facts.project import Project
from scanners.facts.roots import starts_at_root
from scanners.facts.size import Origin, Size, largest
from scanners.facts.traversals import Traversal
from scanners.lanes import load_lane
from scanners.lanes.tables import Op
from scanners.lanes.tree import ELEMENT, Assign, Binary, Constant, Function, Index, Loop, Node, Parameter, This
from scanners.model import Place
from scanners.rules.candidate import quote
from scanners.verdict.judgement import Judgement, number, where

_SAFE_DEPTH = 900  # Within the smallest default stack of any lane.
_SAFE_EXPONENT = 25


def judge_depth(walk: Traversal, project: Project) -> Judgement:
    judgement, lane = Judgement(), walk.function.home.lane
    if walk.edge == "halving":
        return judgement.close("refuted", "each call halves the problem (§ 33)")
    if walk.edge == "count":
        size = _weigh_counter(walk, project, judgement)
        if size.origin <= Origin.CAPPED and (size.bound or 0) <= _SAFE_DEPTH:
            return judgement.close("refuted", "the depth is counted, and small (§ 33)")
        if walk.branches or any(next(loops_around(each), None) for each in walk.function.body.find(Loop)):
            return judgement.close("hardening", "the number of calls gives out long before the depth does")
        if size.origin is Origin.PER_ELEMENT or _is_awaited(walk):
            return judgement.close("hardening", "the count is small, or each call waits and so frees the stack")
        if size.origin is not Origin.DATA:
            judgement.doubts.append("that the count reaches thousands")
        if size.indirect or any(
            isinstance(each.node, Binary) and number_in(each.node.right) is None for each in walk.moves
        ):
            judgement.doubts.append("that the steps are small")
        return judgement
    if guard := walk.guard("depth"):
        return judgement.close("refuted", "the depth is capped (§ 13)", guard.place)
    reach = project.reach.of(walk.function)
    size = _source(walk, project)
    if lane.overflow_is_fatal and size.origin is Origin.DATA and not size.stored:
        judgement.is_grave = True
        return _with_source(judgement, walk, size)
    if (broken := walk.guard("broken")) and "resets" in broken.flaw:
        return judgement.cite("cap", broken.place, broken.flaw)
    if walk.edge not in ("reference", "link") or _is_awaited(walk):
        is_stored = size.stored and reach is not None and reach.entry.side == "job" and walk.edge == "owned"
        is_parsed = (
            size.origin is Origin.DATA and reach is not None and reach.entry.side == "job" and walk.edge == "none"
        )
        if (is_stored or is_parsed) and not _is_awaited(walk):
            return _with_source(judgement, walk, size)
        limit = project.first_match(lane.frameworks.body_limit, lane)
        if limit and size.origin is Origin.DATA and not size.stored:
            return judgement.close("refuted", f"parsed input under the body limit at {limit[0]}:{limit[1]} (§ 12)")
        return judgement.close("hardening", "it descends into its own parts, and an overflow fails only this call")
    key = project.models.self_key(walk.key, lane) if walk.key else None
    if key is not None or size.origin is Origin.DATA:
        if reach is not None and reach.entry.side != "job" and not lane.overflow_is_fatal:
            return judgement.close(
                "hardening", "stored nesting sets the depth, but an overflow fails only this request"
            )
        judgement.summary = f"stored rows set the depth, with no cap{f' ({key.path}:{key.line})' if key else ''}"
        return judgement
    if walk.guard("visited", "path") and not walk.is_generic:
        return judgement.close("hardening", "it visits each node once, and such relations are rarely thousands deep")
    judgement.doubts.append(f"that a chain of {quote(walk.step)} gets thousands long")
    return _unless_untraced(judgement, walk, size, project)


def judge_cycle(walk: Traversal, project: Project) -> Judgement:
    judgement, lane = Judgement(is_grave=True), walk.function.home.lane
    if guard := walk.guard("visited", "path", "depth"):
        return judgement.close(
            "refuted", f"it has a {'depth cap' if guard.kind == 'depth' else 'visited set'} (§ 13)", guard.place
        )
    broken = walk.guard("broken")
    if not broken and (memo := walk.guard("memo")):
        return judgement.close("hardening", "a memo shows that the graph is taken to have no cycles", memo.place)
    key = project.models.self_key(walk.key, lane) if walk.key else None
    size = _source(walk, project)
    is_stored = key is not None or size.stored or any(move.kind == "query" for move in walk.moves)
    if walk.branches and (is_stored or size.origin is Origin.DATA) and (root := starts_at_root(walk, project)):
        return judgement.close("refuted", "it walks down from the rows with no parent (§ 14)", root)
    if is_stored:
        return judge_stored_key(
            judgement, walk.key or _column(size), [lane.name], project, is_broken=broken is not None
        )
    if broken is not None and broken.expects_cycles and broken.is_sure:
        return judgement.cite("cap", broken.place, broken.flaw)
    if size.built and not walk.key and not walk.branches and size.origin is not Origin.DATA:
        return judgement.close("hardening", "the code sets these links itself", size.place)
    if size.why == "request data" and walk.edge == "reference":
        judgement.summary = f"the sender supplies the links ({where(size.place or walk.site)})"
        return judgement.cite("source", size.place, size.why)
    judgement.doubts.append(f"that {quote(walk.step)} can form a cycle")
    return _unless_untraced(judgement, walk, size, project)


def judge_stored_key(
    judgement: Judgement, field: str, lanes: list[str], project: Project, is_broken: bool = False
) -> Judgement:
    """A cycle in stored rows needs a write that nothing checks."""
    write = None
    for lane in map(load_lane, lanes) if field.isidentifier() else ():
        key = project.models.self_key(field, lane)
        if key is not None and key.is_kept_acyclic:
            judgement.places.append(Place("cap", key.path, key.line))
            return judgement.close("refuted", "a tree library keeps these rows free of cycles")
        field = key.field if key else field
        if check := project.models.cycle_check(field, lane):
            return judgement.close(
                "hardening", f"`{check.qualified_name}` refuses a cycle when the key is written", check
            )
        write = write or project.models.unchecked_write(field, lane)
    if write is not None:
        judgement.summary = f"`{field}` is written with no cycle check ({where(write)})"
        return judgement.cite("source", write, f"writes `{field}` with no cycle check")
    if not is_broken:
        judgement.doubts.append(f"that a cycle can be written to {f'`{field}`' if field else 'these rows'}")
    return judgement


def judge_growth(walk: Traversal, project: Project) -> Judgement:
    judgement = Judgement()
    if guard := walk.guard("memo", "visited"):
        return judgement.close("refuted", "results are remembered (§ 16)", guard.place)
    if walk.edge == "count":
        size = _weigh_counter(walk, project, judgement)
        if size.origin is Origin.CODE or (size.bound is not None and size.bound <= _SAFE_EXPONENT):
            return judgement.close("refuted", "the argument is small (§ 29)")
        if size.origin is Origin.PER_ELEMENT or (size.origin is Origin.CAPPED and size.bound is None):
            return judgement.close("hardening", "the argument is bounded, by a value that the code does not show")
        judgement.summary = f"about 2^{number(size.bound)} calls" if size.bound else "past the budget from about 30"
        judgement.is_capped = size.bound is not None
        return judgement
    if walk.guard("path"):
        judgement.doubts.append("that many paths lead to one node")
        return _unless_untraced(judgement, walk, _source(walk, project), project)
    judgement.doubts.append("that the input nests twenty deep")
    return judgement


def _weigh_counter(walk: Traversal, project: Project, judgement: Judgement) -> Size:
    """The most steps that can be taken: where the counter starts, or what it is compared with."""
    limits: list[tuple[Node, Size]] = []
    for counter in walk.counters:
        name = counter.target
        sides: list[Node] = [counter]
        for use in name.variable.uses if hasattr(name, "variable") and name.variable else ():
            comparison = project.library.comparison(use.parent) if use.parent else None
            sides += [each for each in (comparison[0], comparison[2]) if each is not use] if comparison else []
        size = largest(project.sizes.of(each) for each in sides)
        limits += [(name, size)] if len(sides) > 1 or not size.is_small else []
    subject, size = min(limits, key=lambda each: each[1].rank, default=(walk.site, Size(Origin.UNKNOWN)))
    judgement.weigh(subject, size)
    return size


def _source(walk: Traversal, project: Project) -> Size:
    """Where the walked structure comes from: the table that is looked up in, else the first node."""
    tables = (
        getattr(each.node, "owner", None) or getattr(each.node, "receiver", None) or getattr(each.node, "source", None)
        for each in walk.moves
        if each.kind in ("lookup", "ask")
    )
    sizes = [project.sizes.of(each) for each in tables if each is not None]
    if not sizes and walk.subject is not None:
        sizes = [project.sizes.of(walk.subject), project.sizes.of(walk.subject, steps=(ELEMENT,))]
    if not sizes and walk.edge == "none":
        sizes = [project.sizes.of(each) for each in _consumed(walk.function, project)]
    if not sizes and walk.function.owner is not None:
        callers = (call for call in project.calls.callers(walk.function) if runner(call) is not walk.function)
        fields = [each.name for each in walk.function.owner.members][:6]
        sizes = [project.sizes.of(call.receiver, steps=(name,)) for call in callers if call.receiver for name in fields]
    stored = [each for each in sizes if each.stored]
    return largest(stored or sizes) if sizes else Size(Origin.UNKNOWN)


def _column(rows: Size) -> str:
    """The column that a lookup table was read from: `pluck("parent_id", "id")`."""
    statement = (
        next((each for each in rows.place.ancestors() if isinstance(each, Assign)), None) if rows.place else None
    )
    steps = steps_of(statement.value if statement else rows.place)
    names = (each.value for step in steps for each in step.args if isinstance(each, Constant))
    return next((name for name in names if isinstance(name, str) and name != "id" and name.isidentifier()), "")


def _consumed(parser: Function, project: Project) -> Iterator[Node]:
    """What a function reads piece by piece, where that outlives the call: a parser's text or tokens."""
    for node in own_nodes(parser):
        use = project.library.does(node, Op.TAKE, Op.TAKE_FRONT)
        whole = use.subject if use else node.owner if isinstance(node, Index) else None
        if whole is not None and any(isinstance(each, Parameter | This) for each in project.variance.inputs(whole)):
            yield whole


def _with_source(judgement: Judgement, walk: Traversal, size: Size) -> Judgement:
    judgement.summary = f"{size.why or 'stored data'} set the depth, with no cap ({where(size.place or walk.site)})"
    return judgement.cite("source", size.place, size.why)


def _unless_untraced(judgement: Judgement, walk: Traversal, size: Size, project: Project) -> Judgement:
    """A structure counts as supplied only if it is data, or if a caller hands it straight to this function."""
    if size.origin is Origin.CODE and size.bound and walk.edge == "reference":
        return judgement.close("refuted", "the structure is the code's own (§ 17)", size.place)
    is_guess = walk.cycle is not None and any(hop.guessed for hop in walk.cycle.routes[0])
    is_handed = isinstance(size.place, Parameter) and size.place.scope is walk.function.unit and not size.built
    is_supplied = size.is_open and not size.indirect and (size.origin is Origin.DATA or is_handed)
    if not project.options.assume_reachable and (not is_supplied or is_guess):
        judgement.doubts.append("that users or data supply the structure")
    return judgement


def _is_awaited(walk: Traversal) -> bool:
    """After an `await` of real work, the next call starts on an empty stack."""
    return walk.function.home.lane.await_frees_stack and "await " in walk.function.text
