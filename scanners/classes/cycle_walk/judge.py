"""Judges RC-2: whether a guard stops the walk, and whether the links that it follows can form a cycle."""

from collections.abc import Iterable

from scanners.classes.cycle_walk.roots import starts_at_root
from scanners.classes.cycle_walk.write_checks import WriteChecks
from scanners.cost.facts import Project
from scanners.cost.traversals import Traversal
from scanners.cost.walk_sources import (
    column_of,
    copies_links,
    filing_key,
    follows_own_table,
    shape_check,
    source_of,
)
from scanners.lanes.tables import Lane
from scanners.lanes.tree import Node
from scanners.model import Place
from scanners.precedent import Precedent
from scanners.schema.key_writes import request_writes
from scanners.size.evidence import Origin
from scanners.verdict.candidate import quote
from scanners.verdict.judgement import Judgement, where
from scanners.verdict.reasons import Cause, Link
from scanners.verdict.supply import judge_supply


def judge(walk: Traversal, project: Project) -> Judgement:
    judgement, lane = Judgement(is_grave=True, is_about_input=True), walk.function.home.lane
    if guard := walk.guard("visited", "path", "depth"):
        control = "depth cap" if guard.kind == "depth" else "visited set"
        return judgement.close(Cause.GUARDED, f"it has a {control}", guard.place, precedent=Precedent.GUARDED_WALK)
    if guard := walk.guard("order"):
        return judgement.close(
            Cause.GUARDED, "each step must move strictly one way, so none can come back", guard.place
        )
    broken = walk.guard("broken")
    source = source_of(walk, project)
    is_open_to_cycles = walk.edge == "reference" and (source.is_sent or (walk.lists_its_links and not walk.is_generic))
    if not broken and (memo := walk.guard("memo")) and not is_open_to_cycles:
        return judgement.close(Cause.INTENDED, "a memo shows that the graph is taken to have no cycles", memo.place)
    is_broken = broken is not None and broken.expects_cycles and broken.is_sure
    is_stored = source.stored or walk.is_queried or bool(walk.key and project.relations.self_key(walk.key, lane))
    is_data = is_stored or source.origin is Origin.DATA
    key = walk.key or (is_data and column_of(source)) or filing_key(walk, project)
    if walk.branches and (root := starts_at_root(walk, key, project)):
        return judgement.close(
            Cause.GUARDED, "it walks down from the rows with no parent", root, precedent=Precedent.FROM_THE_ROOTS
        )
    if is_stored:
        return judge_stored_key(judgement, key, [lane], project, is_broken, walk.function.body)
    if broken and is_broken:
        if broken.is_late and not is_data and not project.options.assume_reachable:
            # A late mark is also how a walk over a graph with no cycles notes what is finished.
            judgement.doubt(Link.CONTROL, f"that {quote(walk.step)} can form a cycle")
        return judgement.cite("cap", broken.place, broken.flaw)
    if check := shape_check(walk):
        return judgement.close(Cause.GUARDED_ELSEWHERE, "the function refuses a structure with cycles", check)
    is_chain = source.built and not walk.key and not walk.branches and not copies_links(walk, project)
    is_own = follows_own_table(walk) and not key and not project.options.assume_reachable
    if (is_chain or is_own) and source.origin is not Origin.DATA:
        return judgement.close(Cause.NOT_SUPPLIED, "the code sets these links itself", source.place)
    if source.is_sent and walk.edge == "reference":
        judgement.summary = f"the sender supplies the links ({where(source.place or walk.site)})"
        return judgement.cite("source", source.place, source.why)
    # Where supplying the nodes is enough to close a cycle, one fact settles this doubt and the one of supply.
    judgement.doubt(
        Link.SIZE if walk.is_by_key_or_edge else Link.CONTROL, f"that {quote(walk.step)} can form a cycle", walk
    )
    return judge_supply(judgement, walk, source, project)


def judge_stored_key(
    judgement: Judgement,
    field: str,
    lanes: Iterable[Lane],
    project: Project,
    is_broken: bool = False,
    walk: Node | None = None,
) -> Judgement:
    """A cycle in stored rows needs a write that nothing checks, unless a broken guard shows that one is expected."""
    write = None
    for lane in lanes if field.isidentifier() else ():
        key = project.relations.self_key(field, lane)
        if key is not None and key.is_kept_acyclic:
            judgement.places.append(Place("cap", key.path, key.line))
            return judgement.close(Cause.GUARDED, "a tree library keeps these rows free of cycles")
        field = key.field if key else field
        writes, checking = request_writes(field, lane, project, walk), project.shared(WriteChecks)
        if checks := checking.of(field, lane, walk):
            name = f"`{checks[0].qualified_name}`"
            if (write := next((each for each in writes if checking.goes_round(each, checks)), None)) is None:
                return judgement.close(Cause.GUARDED_ELSEWHERE, f"{name} refuses a cycle at write time", checks[0])
            judgement.doubt(Link.CONTROL, f"that nothing like {name} checks this write")
            break
        write = write or next(writes, None)
    if write is not None:
        judgement.summary = f"`{field}` is written with no cycle check ({where(write)})"
        return judgement.cite("source", write, f"writes `{field}` with no cycle check")
    if not is_broken:
        judgement.doubt(Link.CONTROL, f"that a cycle can be written to {f'`{field}`' if field else 'these rows'}")
    return judgement
