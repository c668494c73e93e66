"""Finds where in the code a query can be changed, and what else a change there would reach."""

from collections.abc import Iterable, Iterator

from scanners.cost.facts import Project
from scanners.index.patterns import matches
from scanners.lanes.orm import Form, Orm
from scanners.lanes.query_forms import Hook
from scanners.lanes.tree import Call, Class, Field, Function, If, Loop, Name, Node, Slice, Switch, Try
from scanners.resolve.bodies import own_nodes
from scanners.resolve.flow import runner
from scanners.schema.queries.effects import Statement
from scanners.schema.queries.evaluation import Evaluation
from scanners.schema.queries.statements import Statements
from scanners.schema.queries.values import Given, Stored, Values, only


def held_by(node: Node, project: Project) -> list[Stored]:
    """What the expression holds, whoever calls its function."""
    return only(Stored, _values(node, project))


def _values(node: Node, project: Project) -> Values:
    evaluation = project.shared(Evaluation)
    return evaluation.value(node, evaluation.root(runner(node)))


def unrun_part(node: Node | None, project: Project) -> Node | None:
    """The expression itself, or the one inside it that holds the query before it runs: `qs` in `list(qs)`."""
    if node is None or node.module.is_template:
        return None
    if isinstance(node, Name | Field | Call | Slice):
        held = [each for each in held_by(node, project) if each.form is not Form.HANDLE]
        if held and all(each.form in (Form.QUERY, Form.MODEL) and not each.is_class for each in held):
            return node
    evaluation = project.shared(Evaluation)
    if isinstance(node, Call) and not evaluation.effect(node, evaluation.root(runner(node))).entered:
        return unrun_part(next(iter(node.args), None), project) or unrun_part(node.receiver, project)
    return unrun_part(node.source, project) if isinstance(node, Loop) else None


def place_of(query: Stored, project: Project) -> Node | None:
    """The latest expression that always holds this query, and never one on another table."""
    steps = sorted(query.steps, key=lambda each: (each.scope is not query.last.scope, each.module.path, -each.end))
    unit, owner = query.last.scope.unit, owner_of(query.last)
    # A step inside a helper or a manager serves other callers too.
    near = (each for each in (*steps, query.origin) if each.scope.unit is unit or (owner and owner_of(each) is owner))
    found = (unrun_part(each, project) for each in (query.last, *near))
    places = [each for each in dict.fromkeys(found) if each and _holds_only(each, query, project)]
    if not places and not any(each.scope.unit is unit for each in query.steps):  # The helper gives a page, or a list.
        inside = (unrun_part(each, project) for each in steps if owner_of(each) is None)
        places = [each for each in inside if each and _holds_only(each, query, project)]
    return min(places, key=lambda each: _is_conditional(each, query.origin), default=None)


def _holds_only(place: Node, query: Stored, project: Project) -> bool:
    held = held_by(place, project)
    if len(held) < len(_values(place, project)) or any(each.limit and each.limit.is_page for each in held):
        return False  # On some path it is a plain list, or a paginator's page, which takes no step.
    own = (each for each in (place, *query.steps) if isinstance(each, Call) and each.scope is place.scope)
    receivers = (_values(each.receiver, project) for each in own if isinstance(each.receiver, Name))
    if any(only(Given, each) and any(one.table for one in only(Stored, each)) for each in receivers):
        return False  # A caller may hand in a query on another table.
    is_inline = place.holds(query.origin) or query.origin.holds(place)
    if not (is_inline or any(each.origin is query.origin for each in held)):
        return False
    owner = owner_of(place)
    may_be_replaced = owner is not None and not place.scope.unit.holds(query.origin) and has_heirs(owner, project)
    return not may_be_replaced and all(each.table is query.root and not each.is_plain for each in held)


def has_heirs(cls: Class, project: Project) -> bool:
    others = (each for module in project.index.modules_with(cls.name, cls.home.lane) for each in module.classes)
    return any(cls in project.names.lineage(each)[1:] for each in others)


def _is_conditional(place: Node, origin: Node) -> bool:
    return any(isinstance(each, If | Switch | Try) and not each.holds(origin) for each in place.ancestors())


def hook_of(cls: Class, orm: Orm, project: Project) -> Hook | None:
    """The method by which the class could change its framework's query, if it has none yet and no heir to surprise."""
    ancestors = project.names.ancestor_names(cls)
    fitting = (each for each in orm.forms.hooks if any(matches(each.base, name) for name in ancestors))
    hook = next((each for each in fitting if project.names.member(cls, each.name) is None), None)
    return hook if hook and not has_heirs(cls, project) else None


def owner_of(node: Node) -> Class | None:
    return next((each for each in (node, *node.ancestors()) if isinstance(each, Class)), None)


def calls_in(query: Stored) -> list[Call]:
    """Those that make the query, with those in their arguments."""
    steps = sorted(filter(None, {*query.steps, query.ran}), key=lambda each: (each.module.path, each.end))
    return list(dict.fromkeys(call for each in steps if isinstance(each, Call) for call in each.find(Call)))


def sharing(place: Node, project: Project) -> list[Function]:
    """The functions that may get the query from that place: its own, those of its class, and their callers."""
    unit, owner = place.scope.unit, owner_of(place)
    is_kept = unit is unit.home.main
    callers = [] if is_kept else [each.scope.unit for each in project.calls.callers(unit)]
    is_returned = any(result.holds(place) or isinstance(result, Name | Call) for result in unit.results or ())
    lineage = project.names.lineage(owner) if owner and (is_kept or is_returned) else ()
    methods = (each for cls in lineage for each in cls.definitions if isinstance(each, Function))
    return list(dict.fromkeys([*(unit.home.units if is_kept and not owner else ()), unit, *methods, *callers]))


def further_steps(query: Stored, names: frozenset[str], units: Iterable[Function], project: Project) -> Iterator[Call]:
    """The calls of those names by which the functions make another query of this one."""
    for call in (each for unit in units for each in unit.home.nodes_of(unit) if isinstance(each, Call)):
        parts = filter(None, (call.receiver, *call.args)) if call.name in names else ()
        if any(each.origin is query.origin and not each.path for part in parts for each in held_by(part, project)):
            yield call


def writes_of(units: Iterable[Function], project: Project) -> Iterator[Statement]:
    root, statements = project.shared(Evaluation).root, project.shared(Statements)
    for unit in units:
        yield from (each for each in statements.among(own_nodes(unit), root(unit)) if each.kind == "write")
