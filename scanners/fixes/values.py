"""What the code shows of the values that a patch handles: their real type, and whether reading them can raise."""

import re
from collections.abc import Iterator

from scanners.cost.facts import Project
from scanners.fixes.declarations import (
    declarations_named,
    declarations_of,
    is_optional,
    is_required,
    is_scalar,
    is_scalar_type,
)
from scanners.fixes.safety import SCALARS
from scanners.fixes.syntax import syntax_at
from scanners.index.patterns import chain, matches
from scanners.lanes.tables import Kind, Op
from scanners.lanes.tree import (
    ELEMENT,
    Assign,
    Binary,
    Call,
    Collection,
    Constant,
    Field,
    Index,
    Member,
    Name,
    Node,
    Parameter,
    Step,
    This,
)
from scanners.resolve.bodies import argument_for, results_of
from scanners.resolve.flow import conditions
from scanners.resolve.frames import Value
from scanners.resolve.types import Type

_LONGEST_TRAIL = 200
_IDENTIFIER = re.compile(r"id|pk|uuid|\w+_id")
_TEXT_FIELDS = ("GET", "POST", "args", "form", "values", "query_params")  # Python's frameworks fill these with text.


def trail(project: Project, node: Node, *steps: Step, trusts_scalars: bool = False) -> list[Value]:
    """The value, and all those that it may have come from. A test that it is an array ends the trail.

    With `trusts_scalars`, so does a statement that it is text or a number.
    """
    found = {Value(node, steps): None}
    pending = list(found)
    while pending and len(found) < _LONGEST_TRAIL:
        value = pending.pop(0)
        if trusts_scalars and is_scalar_value(project, value):
            continue
        if value.steps or not _is_shown_an_array(project, value.node):
            new = [each for each in project.provenance.upstream(value) if each not in found]
            found.update(dict.fromkeys(new))
            pending += new
    return list(found)


def _is_shown_an_array(project: Project, node: Node) -> bool:
    tests = (test for test, truth in conditions(node) if truth) if isinstance(node, Name | Field) else ()
    asked = (each.args[0] for each in tests if isinstance(each, Call) and each.name == "isArray" and each.args)
    return any(project.variables.same(each, node) for each in asked)


def stated_type(project: Project, value: Value) -> Type:
    found = project.types.stated(value.node)
    for step in value.steps:
        found = project.types.part(found, step)
    return found


def certain_kind(project: Project, node: Node) -> Kind | None:
    """The kind that every source of the value states. `given or ()` has none, if nothing is known of `given`."""
    kinds, values = set(), [Value(node)]
    for value in values:
        kind = stated_type(project, value).kind
        sources = [] if kind else project.provenance.upstream(value)
        if not sources or len(values) > _LONGEST_TRAIL:
            kinds.add(kind)
        else:
            values += (each for each in sources if each not in values)
    return kinds.pop() if len(kinds) == 1 else None


def unchecked_source(project: Project, node: Node, *steps: Step) -> Node | None:
    """The request or parsed text that the value comes from as it was sent, whatever an annotation on the way says."""
    for value in trail(project, node, *steps):
        source = value.node
        if isinstance(source, Parameter):
            if _is_sent_as_it_is(project, source, value):
                return source.target
        elif project.library.does(source, Op.PARSE) or (
            isinstance(source, Field | Call)
            and matches(source.module.lane.frameworks.inputs, chain(source))
            and getattr(source, "name", "") not in _TEXT_FIELDS
            and not _is_shown_an_array(project, source)
        ):
            return source
    return None


def _is_sent_as_it_is(project: Project, parameter: Parameter, value: Value) -> bool:
    """A query string gives text for one value and an array for several; and a handler's bare `dict` is not checked."""
    if parameter.module.lane.name != "python":
        is_query = any(getattr(each, "name", "") == "Query" for each in parameter.decorators)
        return is_query or (value.steps[:1] in (("query",), ("body",)) and bool(project.entries.of(parameter.scope)))
    stated = stated_type(project, value)
    return (
        not stated
        and not is_scalar_value(project, value)
        and bool(parameter.type and project.entries.of(parameter.scope))
        and (project.types.stated(parameter).kind is not None)
    )


def is_scalar_value(project: Project, value: Value) -> bool:
    stated = stated_type(project, value)
    if stated.kind in SCALARS or (stated.ref and stated.place and is_scalar_type(project, stated.ref, stated.place)):
        return True
    return not value.steps and isinstance(value.node, Constant)


def is_key(project: Project, node: Node, *steps: Step) -> bool:
    """Whether the code shows that the value is text, a number or the like, which is equal just when its hash is."""
    if not steps and project.types.declared(node).kind in SCALARS:
        return True
    for value in trail(project, node, *steps):
        source = value.node
        if is_scalar_value(project, value):
            if not (isinstance(source, Constant) and source.value is None):
                return True
        elif isinstance(source, Collection) and source.kind is Kind.TUPLE and not value.steps:
            return all(is_key(project, each) for each in source.items)
        elif not value.steps and (name := _field_name(project, source)):
            is_attribute = isinstance(source, Field)
            declared = (
                declarations_of(project, source)
                if isinstance(source, Field)
                else declarations_named(project, name, source)
            )
            if declared and all(is_scalar(project, each) for each in declared):
                return True
            is_container = is_attribute and any(project.types.stated(each) for each in declared)
            # In JavaScript an id may be an object that is equal to no other.
            if source.module.lane.name == "python" and _IDENTIFIER.fullmatch(name) and not is_container:
                return True
        elif value.steps == (ELEMENT,) and isinstance(source, Call) and project.library.stored(source):
            columns = _columns(project, source)
            if columns and all(columns):
                return True
    return False


def _columns(project: Project, query: Call) -> list[bool]:
    """For a query of single columns, as `select(Stock.sku)` or `values_list("sku")`, whether each is a key."""
    for call in query.find(Call):
        if call.name in ("select", "query"):
            return [isinstance(each, Field) and _is_key_column(project, each.name, each) for each in call.args]
        if call.name == "values_list":
            return [
                isinstance(each, Constant) and _is_key_column(project, str(each.value).rpartition("__")[2], each)
                for each in call.args
            ]
    return []


def _is_key_column(project: Project, name: str, near: Node) -> bool:
    declared = declarations_named(project, name, near)
    return bool(_IDENTIFIER.fullmatch(name)) or (bool(declared) and all(is_scalar(project, each) for each in declared))


def _field_name(project: Project, node: Node) -> str:
    if isinstance(node, Field):
        return node.name
    use = project.library.does(node, Op.GET)
    key = node.key if isinstance(node, Index) else use.operand if use else None
    return key.value if isinstance(key, Constant) and isinstance(key.value, str) else ""


def is_unhashable(project: Project, node: Node, *steps: Step) -> bool:
    kinds = (stated_type(project, each).kind for each in trail(project, node, *steps, trusts_scalars=True))
    return any(each in (Kind.LIST, Kind.MAP, Kind.SET, Kind.DEQUE) for each in kinds)


def is_library_array(project: Project, node: Node) -> bool:
    """Whether it is a field of a stored row, for which an ORM may give an array of its own that compares by value."""
    return any(
        each.steps and isinstance(each.node, Call) and project.library.stored(each.node)
        for each in trail(project, node)
    ) or any(
        each.ref is not None and each.ref.name.endswith("ObjectId")
        for each in (stated_type(project, value) for value in trail(project, node, ELEMENT))
    )


def may_be_nan(project: Project, node: Node, *steps: Step) -> bool:
    made = (each.node for each in trail(project, node, *steps) if not each.steps)
    return any(isinstance(each, Call) and each.name in ("Number", "parseInt", "parseFloat", "float") for each in made)


def missing_part(project: Project, value: Node, must_be_declared: bool) -> Node | None:
    """A part that the value reads through, and that may be None, null or undefined: `t.order` in `t.order.id`."""
    for node in value.walk():
        owner = node.owner if isinstance(node, Field | Index) else None
        if (
            owner is None
            or isinstance(owner, Name | This)
            or _is_optional_step(node)
            or is_tested(project, owner, value if must_be_declared else None)
        ):
            continue
        if project.types.declared(owner).kind in SCALARS and isinstance(owner, Call):
            continue
        declared = declarations_of(project, owner) if isinstance(owner, Field) else ()
        if any(map(is_optional, declared)) or _is_asserted(owner):
            return owner
        if must_be_declared and not (declared and all(map(is_required, declared))):
            return owner
    return None


def is_declared_optional(project: Project, node: Node, *steps: Step) -> bool:
    return any(map(is_optional, declared_on_trail(project, node, *steps)))


def is_declared_required(project: Project, node: Node, *steps: Step) -> bool:
    declared = list(declared_on_trail(project, node, *steps))
    return bool(declared) and all(map(is_required, declared))


def declared_on_trail(project: Project, node: Node, *steps: Step) -> Iterator[Member | Parameter | Assign]:
    """The nearest declarations that speak of the value."""
    for value in trail(project, node, *steps):
        source = value.node
        if isinstance(source, Field) and not value.steps and (declared := declarations_of(project, source)):
            yield from declared
            return
        if isinstance(source, Parameter | Assign) and source.type and all(each == ELEMENT for each in value.steps):
            yield source
            return


def _is_optional_step(node: Node) -> bool:
    return any(each.type == "optional_chain" for each in syntax_at(node.module, node.start, node.end).children)


def _is_asserted(node: Node) -> bool:
    around = syntax_at(node.module, node.start, node.end).parent
    return around is not None and around.type == "non_null_expression"


def is_tested(project: Project, part: Node, within: Node | None) -> bool:
    """Whether a test has found the part there, as in `t.order and t.order.id`."""
    for test, truth in conditions(part):
        is_comparison = isinstance(test, Binary) and test.op in ("==", "!=") and isinstance(test.right, Constant)
        tested = test.left if isinstance(test, Binary) and is_comparison else test
        is_there = truth != (getattr(test, "op", "") == "==")
        if is_there and project.variables.same(tested, part) and (within is None or within.holds(test)):
            return True
    return False


def may_be_left_out(project: Project, node: Node) -> bool:
    """Whether the project's own code gives it no value, or leaves out its argument, with no default on the way."""
    sources = [each.node for each in trail(project, node) if not each.steps]
    if is_tested(project, node, None) or any(isinstance(each, Binary) and each.op in ("or", "??") for each in sources):
        return False
    required = (each for each in sources if isinstance(each, Parameter) and not (each.default or each.gathers))
    calls = ((call, each) for each in required for call in project.calls.callers(each.scope) if call.form == "call")
    is_omitted = node.module.lane.name != "python" and any(argument_for(*each) is None for each in calls)
    return is_omitted or any(isinstance(each, Constant) and each.value is None for each in sources)


def reads_rows(project: Project, call: Call) -> bool:
    """Whether the call is a step of a query, or the project's own function that gives a query's result."""
    chained: Node = call
    while isinstance(chained.parent, Field | Call):
        if project.library.stored(chained):
            return True
        chained = chained.parent
    callee = project.calls.callee(call)
    results = [chained, *(results_of(callee) if callee else ())]
    return any(
        project.library.stored(value.node)
        for each in results
        for value in trail(project, each)
        if isinstance(value.node, Call)
    )
