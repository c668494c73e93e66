"""Finds who can write a key that links rows, and whether anything refuses a cycle when they do."""

import re
from collections.abc import Iterator

from scanners.index.patterns import chain, matches
from scanners.lanes.tables import Lane
from scanners.lanes.tree import (
    Assign,
    Call,
    Class,
    Constant,
    Exit,
    Field,
    Function,
    If,
    Index,
    Member,
    Name,
    Node,
    Pair,
)
from scanners.resolve.flow import runner
from scanners.resolve.library import number_in
from scanners.schema.facts import SchemaFacts
from scanners.schema.relations import stem

_CYCLE_WORDS = r"(?i)cycl|circular|ancest|descend|recursi|own (parent|child)|sub.?tree|infinite loop"
_CHECKER_NAME = r"(?i)(check|valid|assert|ensure|prevent).*(cycl|circular)"
_KINSHIP = r"_?[iI]s_?(?i:parent|ancestor|descendant|child|sub(folder|tree)|under|inside|within)\w*\??\("
_ASKS_FOR_CYCLE = r"(?:Cycl|Circular|_cycl|_circular)\w*\??\("
_MOVER_NAME = r"(?i)(^|_)move|re_?parent|(set|update|change)_?parent"
_VALIDATOR_NAME = r"(?i)check|valid|assert|ensure|prevent|clean|save|move|set|update|cycl|circular"
_UPDATE_FORM = (
    r"(Update|Patch|Edit|Move)\w*(Dto|DTO|Request|Input|In|Schema|Form|Body|Payload|Command)\b|[a-z](Update|Patch)\b"
)
_NO_UPDATE = r"(?i)create|new|add|list|filter|query|search|response|result|output"
_UPDATE_NAME = r"(?i)update|patch|edit|move|input|body"
_CHECKS_INPUT = r"(?i)^(input|body|(safe)?parse\w*|\w*validat\w*)$"
_EVERY_FIELD = "__all__"


def unchecked_write(key: str, lane: Lane, project: SchemaFacts, walk: Node | None = None) -> Node | None:
    """A place where a request sets the key of an existing row, of the model that is walked."""
    return next((each for each in _writes(key, lane, project) if _may_share_model(each, walk, key, project)), None)


def _may_share_model(code: Node, walk: Node | None, key: str, project: SchemaFacts) -> bool:
    """False if the two name different models, as a comment's `parent` is not a folder's."""
    walked = project.relations.meant_by(walk, key) if walk else set()
    named = project.relations.meant_by(code, key) if walked else set()
    return not named or not walked.isdisjoint(named)


def _writes(key: str, lane: Lane, project: SchemaFacts) -> Iterator[Node]:
    for name in _spellings(key):
        yield from _forms_with(name, lane, project)
        for module in project.index.modules_with(name, lane):
            for unit in (each for each in module.units if name in each.text):
                write = next((node for node in module.nodes_of(unit) if _sets(node, name)), None)
                if write and (reach := project.reach.of(runner(write))) and reach.entry.side == "request":
                    yield write
    yield from (field for name in _spellings(key) for field in _request_fields(name, lane, project))


def _request_fields(name: str, lane: Lane, project: SchemaFacts) -> Iterator[Node]:
    """The key as a field of an update's form or of a request's schema, which code may store without naming it."""
    for module in project.index.modules_with(name, lane, rf"{_UPDATE_FORM}|\.(object|extend)\("):
        forms = (each for each in module.classes if matches(_UPDATE_FORM, each.name))
        yield from (member for form in forms for member in form.members if member.name == name)
        for pair in (each for each in module.nodes_of(module.main) if isinstance(each, Pair) and each.name == name):
            _, schema, *outer = [*pair.ancestors(), None]
            holder = next((each for each in outer if not isinstance(each, Call | Field)), None)
            is_schema = isinstance(schema, Call) and schema.name in ("object", "extend")
            if is_schema and isinstance(holder, Assign) and _takes_updates(holder.target, project):
                yield pair


def _takes_updates(schema: Node, project: SchemaFacts) -> bool:
    """Whether a schema checks what is sent to change a row, and does not only describe the row."""
    if matches(_NO_UPDATE, schema.text) or not isinstance(schema, Name) or schema.variable is None:
        return False
    uses = (each.node for each in project.calls.references(schema.variable))
    around = (each.name or "" for use in uses for each in list(use.ancestors())[:4] if isinstance(each, Call | Pair))
    return matches(_UPDATE_NAME, schema.text) or any(matches(_CHECKS_INPUT, each) for each in around)


def cycle_check(key: str, lane: Lane, project: SchemaFacts, walk: Node | None = None) -> Function | None:
    """A function that refuses a cycle in the model that is walked."""
    checks = _checks(key, lane, project, walk.scope.unit if walk else None)
    return next((each for each in checks if _may_share_model(each, walk, key, project)), None)


def _checks(key: str, lane: Lane, project: SchemaFacts, walker: Function | None) -> Iterator[Function]:
    """Those that mention the key and refuse with words about cycles. The walker counts if it guards a write."""
    for name in _spellings(key):
        for module in project.index.modules_with(name, lane, _CYCLE_WORDS):
            for unit in (each for each in module.units if name in each.text and matches(_CYCLE_WORDS, each.text)):
                guards = ([each, *each.ancestors()][:3][-1] for each in filter(_refuses, module.nodes_of(unit)))
                refuses = any(matches(_CYCLE_WORDS, each.text) or matches(_CHECKER_NAME, unit.name) for each in guards)
                if refuses and (unit is not walker or _guards_a_write(unit, key, project)):
                    yield unit
    yield from (each for name in _spellings(key) for each in _movers_that_ask(name, lane, project))


def _movers_that_ask(name: str, lane: Lane, project: SchemaFacts) -> Iterator[Function]:
    """The functions that move a row, after asking how it is related to the place that it goes to."""
    for module in project.index.modules_with(name, lane, f"{_KINSHIP}|{_ASKS_FOR_CYCLE}"):
        for unit in (each for each in module.units if name in each.text):
            nodes = module.nodes_of(unit)
            asked = [f"{each.name}(" for each in nodes if isinstance(each, Call) and len(each.args) > 1]
            is_kin_asked = matches(_MOVER_NAME, unit.name) and any(matches(f"^{_KINSHIP}", each) for each in asked)
            is_cycle_asked = any(matches(_ASKS_FOR_CYCLE, each) for each in asked)
            if is_kin_asked or (is_cycle_asked and any(_sets(each, name) for each in nodes)):
                yield unit


def _guards_a_write(check: Function, key: str, project: SchemaFacts) -> bool:
    if matches(_VALIDATOR_NAME, check.name) or check.decorators:
        return True
    units = (check, *(call.scope.unit for call in project.calls.callers(check)))
    nodes = (node for unit in units for node in unit.home.nodes_of(unit))
    return any(_sets(node, name) for node in nodes for name in _spellings(key))


def _spellings(key: str) -> list[str]:
    base = stem(key)
    snake = re.sub(r"(?<=[a-z])(?=[A-Z])", "_", base).lower()
    camel = re.sub(r"_([a-z])", lambda match: match[1].upper(), base)
    setter = f"set{camel[:1].upper()}{camel[1:]}"
    return list(
        dict.fromkeys((key, base, snake, camel, f"{snake}_id", f"{camel}Id", f"{camel}ID", setter, f"{setter}Id"))
    )


def _forms_with(name: str, lane: Lane, project: SchemaFacts) -> Iterator[Member]:
    """The field lists of forms and serializers that take the key, by name or as one of all its model's fields."""
    pattern = lane.frameworks.form_fields
    modules = (
        (each for word in (name, _EVERY_FIELD) for each in project.index.modules_with(word, lane, "fields"))
        if pattern
        else ()
    )
    for form in (owner for module in modules for owner in module.classes):
        for listed in (each for each in form.members if matches(pattern, each.text)):
            model = next(
                (project.names.symbol(each.value) for each in form.members if each.name == "model" and each.value), None
            )
            takes_all = _EVERY_FIELD in listed.text and isinstance(model, Class) and project.names.member(model, name)
            if takes_all or re.search(rf"['\"]{name}['\"]", listed.text):
                yield listed


def _is_chosen(value: Node | None) -> bool:
    """Whether the value can differ from call to call, as `None` and `Guid.Empty` cannot."""
    if isinstance(value, If):
        return _is_chosen(value.then) or _is_chosen(value.otherwise)
    owner = value.owner if isinstance(value, Field) else value
    is_fixed = isinstance(value, Field) and isinstance(owner, Name) and owner.id[:1].isupper()
    return not (is_fixed or isinstance(value, Constant) or _is_picked_by_code(owner))


def _is_picked_by_code(row: Node | None) -> bool:
    """Whether it is always the first of some list, as when code promotes an heir."""
    definitions = row.variable.definitions if isinstance(row, Name) and row.variable else ()
    values = [getattr(each.node, "value", None) for each in definitions]
    return bool(values) and all(isinstance(each, Index) and number_in(each.key) == 0 for each in values)


def _sets(node: Node, name: str) -> bool:
    if isinstance(node, Assign):
        is_key = isinstance(node.target, Field) and node.target.name == name
        return is_key and _is_chosen(node.value) and runner(node).role != "constructor"
    if isinstance(node, Call):
        return node.name == name and name.startswith("set") and len(node.args) == 1 and _is_chosen(node.args[0])
    if isinstance(node, Field):  # `SetProperty(row => row.ParentId, parent)`
        call = node.scope.parent
        is_picked = node.name == name and isinstance(call, Call) and len(call.args) == 2 and call.args[0] is node.scope
        return is_picked and _is_given_to_update(node)
    if isinstance(node, Pair):
        return node.name == name and not isinstance(node.value, Constant) and _is_given_to_update(node)
    if not (isinstance(node, Constant) and isinstance(node.value, str)):
        return False
    if node.value != name:
        return re.search(rf"(?is)\bupdate\b.*\bset\b[^;]*?\b{re.escape(name)}\W*=", node.text) is not None
    # `params.permit(:parent_id)` lets the request set it.
    is_let_in = isinstance(node.parent, Call) and matches(node.module.lane.frameworks.inputs, chain(node.parent))
    return (is_let_in and b"update" in node.module.source) or _is_given_to_update(node)


def _is_given_to_update(node: Node) -> bool:
    near = list(node.ancestors())[:4]
    is_filter = any(isinstance(each, Pair) and each.name == "where" for each in near)
    calls = (
        each for each in near if isinstance(each, Call) and "create" not in each.name and not each.callee.holds(node)
    )
    return not is_filter and any(matches(node.module.lane.frameworks.writes, chain(each)) for each in calls)


def _refuses(node: Node) -> bool:
    if isinstance(node, Call):
        return matches(node.module.lane.frameworks.refusals, chain(node))
    return isinstance(node, Exit) and node.kind == "throw"
