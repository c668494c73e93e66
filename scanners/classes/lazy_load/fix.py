"""Adds the eager load to the query that made the list."""

from collections.abc import Iterator, Sequence

from scanners.classes.lazy_load.rule import RULE, loads_to_add, on_parent
from scanners.cost.facts import Project
from scanners.cost.repeated_queries import RepeatedQuery
from scanners.fixes.edits import Edit, Patch
from scanners.fixes.queries import places
from scanners.fixes.queries.additions import option_positions, spelled, with_hook, with_options, with_steps
from scanners.fixes.queries.draft import QueryDraft
from scanners.fixes.queries.rows import patched_unit, unit_of, work_of
from scanners.fixes.safety import need, quoted
from scanners.fixes.site import Site
from scanners.fixes.style import NoFix, Style
from scanners.lanes.query_forms import Hop, Option, Step
from scanners.lanes.tree import Call, Class, Field, Function, Member, Node, Pair, Slice
from scanners.schema.queries.effects import Statement
from scanners.schema.queries.messages import meanings
from scanners.schema.queries.repeated import Repeated
from scanners.schema.queries.values import How, Load, Stored, only
from scanners.schema.tables import Loading, Path
from scanners.verdict.judgement import where


def fix_load(site: Site) -> Patch:
    need(site.target.shape != "dropped", "the eager load to put back is in the change's own diff")
    defect = work_of(site, RULE)
    first, project = defect.first.statement, site.project
    need(first.query.orm.forms.load, f"none is written for {first.query.orm.name}")
    need(first.query.is_traced, "the rows were not traced to their query")
    need(not first.query.expired_by, "a commit expires the rows, and would undo an eager load")
    need(not first.is_partly_loaded, "the query loads it on some paths already, perhaps on purpose")
    missing = loads_to_add(defect)
    queries = _queries(defect, site)
    draft = QueryDraft(site, _place(queries[0], first, project))
    edits: dict[Edit, None] = {}
    summary = ""
    for query in queries:
        place = _place(query, first, project)
        if place.module is draft.style.module:
            additions = _additions(missing, query, place, draft)
            edits |= dict.fromkeys(_edits(additions, query, place, project))
            summary = summary or _summary(additions, place)
    _check_the_reads(defect, draft)
    if queries[0].origin is not first.query.origin and places.owner_of(queries[0].last):
        draft.assume("no list is made from the same query, since it would load all that for each of its rows")
    return draft.finish(list(edits), summary)


def _summary(additions: Sequence[Step | Option], place: Node) -> str:
    added = " and ".join(f"`{spelled(each)}`" for each in additions)
    return f"Add {added} {f'to the query of `{place.name}` ' if isinstance(place, Class) else ''}at {where(place)}."


def _queries(defect: RepeatedQuery, site: Site) -> list[Stored]:
    """Each query whose rows reach the access, since a list may be made in one of several ways."""
    first = defect.first
    alike = (
        on_parent(each).query
        for each in site.project.shared(Repeated).in_unit(unit_of(site))
        if (each.node, each.query.path, each.column)
        == (first.statement.node, first.statement.query.path, first.statement.column)
        and each.kind == "load"
        and each.query.is_traced
        and not (each.is_unsure or each.is_partly_loaded)
        and each.caller is first.statement.caller
        and any((one.loop, one.runner) == (first.repetition.loop, first.repetition.runner) for one in each.repetitions)
    )
    by_origin: dict[Node, Stored] = {}
    for each in (on_parent(first.statement).query, *alike):
        by_origin.setdefault(each.origin, each)
    return list(by_origin.values())


def _place(query: Stored, load: Statement, project: Project) -> Node:
    """The call that is given the query as a record of options; failing that, where the query is not yet run.

    Where a framework makes the query, it is the class that the query is made for.
    """
    last = query.last
    if isinstance(last, Call) and query.orm.filters_are_records and option_positions(last, query.orm):
        return last
    views = (*(each.runner for each in reversed(load.repetitions)), places.owner_of(query.origin))
    hooked = (each for each in views if isinstance(each, Class) and places.hook_of(each, query.orm, project))
    place = places.place_of(query, project) or next(hooked, None)
    if place is None:
        raise NoFix(f"the query at {where(query.origin)} is not written out in a form that a load can be added to")
    return place


def _additions(missing: Sequence[Statement], query: Stored, place: Node, draft: QueryDraft) -> Sequence[Step | Option]:
    forms, project = query.orm.forms, draft.project
    users = list(dict.fromkeys([*places.sharing(place, project), *_readers(draft.site, missing)]))
    clashing = forms.no_join | forms.no_own_query | forms.no_load
    calls = [*places.calls_in(query), *places.further_steps(query, clashing, users, project)]
    steps = [each for each in (place, *query.steps) if not isinstance(each, Class)]
    loads = {load for each in steps for held in places.held_by(each, project) for load in held.loads}
    listed = (rows for each in missing for rows in only(Stored, each.repetitions[-1].over))
    # To name one join would undo a join of all the foreign keys, which a framework may also ask for.
    joins_all = any(Load((), How.ALL_TO_ONE) in each for each in (loads, *(rows.loads for rows in listed)))
    is_set = isinstance(query.last, Member)  # The class lists its joins, which one more step would replace.
    may_join = not (joins_all or is_set or any(each.name in forms.no_join for each in calls))
    paths = [list(_hops(each, loads, may_join)) for each in missing]
    has_own_query = any(hop.how == "query" for path in paths for hop in path)
    for call in (*calls, *(() if isinstance(place, Class) else place.find(Pair))):
        if call.name in forms.no_load or (has_own_query and call.name in forms.no_own_query):
            draft.assume(f"the eager load goes with `{call.name}` at {where(call)}")
    _check_the_writes(missing, users, draft)
    assert forms.load
    return forms.load(paths, draft)


def _readers(site: Site, missing: Sequence[Statement]) -> Iterator[Function]:
    unit = unit_of(site)
    if unit is not unit.home.main:
        yield unit
    yield from (each.caller.scope.unit for each in missing if each.caller)


def _hops(load: Statement, loads: set[Load], may_join: bool) -> Iterator[Hop]:
    names = load.missing
    for depth, relation in enumerate(load.query.path, 1):
        is_loaded = relation.loading is Loading.EAGER or Load(names[:depth]) in loads
        is_joined = may_join and relation.is_joinable and not relation.is_many
        is_declared = relation.name in relation.owner.declared
        yield Hop(relation.owner.model, relation.name, "join" if is_joined else "query", is_loaded, is_declared)
    if load.column:
        need(
            Load(names, How.DEFERRED) not in loads, f"the query leaves `{load.column}` out by name, perhaps on purpose"
        )
        yield Hop(load.query.table.model if load.query.table else None, load.column, "column")


def _edits(additions: Sequence[Step | Option], query: Stored, place: Node, project: Project) -> Iterator[Edit]:
    steps = [each for each in additions if isinstance(each, Step)]
    if isinstance(place, Class) and (hook := places.hook_of(place, query.orm, project)):
        yield with_hook(place, hook, steps, Style(place))
    elif steps:
        need(places.unrun_part(place, project) is place, f"{quoted(place)} runs the query at once")
        yield from with_steps(place, steps, query.orm, project)
    if options := [each for each in additions if isinstance(each, Option)]:
        if not isinstance(place, Call):
            raise NoFix(f"{quoted(place)} takes no options")
        yield with_options(place, options, query.orm, project)


def _check_the_writes(missing: Sequence[Statement], users: Sequence[Function], draft: QueryDraft) -> None:
    """Rows that are loaded ahead do not see a later write, which a lazy load would."""
    relations = [relation for each in missing for relation in each.query.path]
    tables = {None, *(each.target for each in relations), *(each.query.table for each in missing if each.column)}
    through = {each.through for each in relations}
    for write in places.writes_of(users, draft.project):
        table, relation = write.query.table, write.query.relation
        if table in tables or (table and table.sql_name in through) or (relation and relation in relations):
            draft.assume(f"no row is loaded before the write at {where(write.node)} and read after it")


def _check_the_reads(defect: RepeatedQuery, draft: QueryDraft) -> None:
    """A lazy relation may be counted or cut in the database, while an eager load fetches it whole."""
    for load in (each.statement for each in defect.parts if each.is_load and each.statement.query.is_many):
        node, relation = load.node, load.query.relation
        asked = meanings(load.query.orm, node.name, node) if isinstance(node, Call | Field) else ()
        is_part = load.query.limit or isinstance(node.parent, Slice) or any(each.gives is None for each in asked)
        if relation and is_part:
            draft.assume(f"each row has few enough `{relation.name}` to load them all for {quoted(node)}")


def is_cured(site: Site, patch: Patch) -> bool:
    """Whether the code, read again, makes none of these loads for the rows of that query, and no new one."""
    defect = work_of(site, RULE)
    origin = on_parent(defect.first.statement).query.origin
    path, start = origin.module.path, origin.start
    own = {(_runner(each), each.missing) for each in loads_to_add(defect)}
    others = _missing(site.project, unit_of(site), path, start) - own
    start = patch.moved(start, origin.end)[0] if path == patch.path else start
    return _missing(*patched_unit(site, patch), path, start) <= others


def _missing(project: Project, unit: Function, path: str, start: int) -> set[tuple[str, Path]]:
    """What the unit's loops load for the rows of the query that starts there, which several views may share."""
    loads = (on_parent(each) for each in project.shared(Repeated).in_unit(unit) if each.kind == "load")
    own = (each for each in loads if (each.query.origin.module.path, each.query.origin.start) == (path, start))
    return {(_runner(each), each.missing) for each in own}


def _runner(load: Statement) -> str:
    outermost = load.repetitions[-1].runner
    return outermost.name if isinstance(outermost, Function | Class) else ""
