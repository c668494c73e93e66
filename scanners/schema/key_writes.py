"""Finds who can write a key that links rows."""

import re
from collections.abc import Iterator

from scanners.index.patterns import chain, matches
from scanners.lanes.tables import Lane
from scanners.lanes.tree import (
    Assign,
    Call,
    Class,
    Collection,
    Constant,
    Field,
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

_UPDATE_FORM = (
    r"(Update|Patch|Edit|Move)\w*(Dto|DTO|Request|Input|In|Schema|Form|Body|Payload|Command)\b|[a-z](Update|Patch)\b"
)
_NO_UPDATE = r"(?i)create|new|add|list|filter|query|search|response|result|output"
_UPDATE_NAME = r"(?i)update|patch|edit|move|input|body"
_CHECKS_INPUT = r"(?i)^(input|body|(safe)?parse\w*|\w*validat\w*)$"
_EVERY_FIELD = "__all__"


def request_writes(key: str, lane: Lane, project: SchemaFacts, walk: Node | None = None) -> Iterator[Node]:
    """The places where a request sets the key of an existing row, of the model that is walked."""
    return (each for each in _writes(key, lane, project) if may_share_model(each, walk, key, project))


def sets_key(node: Node, key: str) -> bool:
    return any(_sets(node, name) for name in spellings(key))


def keys_set_by(node: Node, project: SchemaFacts) -> Iterator[str]:
    """The key that the node sets, if it is one that links the rows of one table."""
    named = node.target if isinstance(node, Assign) else node
    name = str(named.value) if isinstance(named, Constant) else getattr(named, "name", None)
    if not isinstance(node, Assign | Pair | Call | Constant | Member) or not (name and name.isidentifier()):
        return
    is_listed = isinstance(node, Member) or any(isinstance(each, Member) for each in node.ancestors())
    if isinstance(node, Call):
        name = f"{name[3:4].lower()}{name[4:]}" if _sets(node, name) else ""
    elif not (is_listed or _sets(node, name)):
        return
    if name and (matches("(?i)parent", name) or project.relations.self_key(name, node.module.lane)):
        yield name


def may_share_model(code: Node, walk: Node | None, key: str, project: SchemaFacts) -> bool:
    """False if the two name different models, as a comment's `parent` is not a folder's."""
    walked = project.relations.meant_by(walk, key) if walk else set()
    named = project.relations.meant_by(code, key) if walked else set()
    return not named or not walked.isdisjoint(named)


def _writes(key: str, lane: Lane, project: SchemaFacts) -> Iterator[Node]:
    for name in spellings(key):
        yield from _forms_with(name, lane, project)
        for module in project.index.modules_with(name, lane):
            for unit in (each for each in module.units if name in each.text):
                write = next((node for node in module.nodes_of(unit) if _sets(node, name)), None)
                if write and (reach := project.reach.of(runner(write))) and reach.entry.side == "request":
                    yield write
    yield from (field for name in spellings(key) for field in _request_fields(name, lane, project))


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
    if not isinstance(schema, Name) or schema.variable is None or matches(_NO_UPDATE, schema.id):
        return False
    uses = (each.node for each in project.calls.references(schema.variable))
    around = (each.name or "" for use in uses for each in list(use.ancestors())[:4] if isinstance(each, Call | Pair))
    return matches(_UPDATE_NAME, schema.id) or any(matches(_CHECKS_INPUT, each) for each in around)


def spellings(key: str) -> list[str]:
    base = stem(key)
    snake = re.sub(r"(?<=[a-z])(?=[A-Z])", "_", base).lower()
    camel = re.sub(r"_([a-z])", lambda match: match[1].upper(), base)
    setter = f"set{camel[:1].upper()}{camel[1:]}"
    return list(
        dict.fromkeys((key, base, snake, camel, f"{snake}_id", f"{camel}Id", f"{camel}ID", setter, f"{setter}Id"))
    )


def _forms_with(name: str, lane: Lane, project: SchemaFacts) -> Iterator[Member]:
    """The field lists of forms and serializers that take the key, by name or as one of all its model's fields."""
    members = lane.frameworks.form_fields
    modules = (
        (each for word in (name, _EVERY_FIELD) for each in project.index.modules_with(word, lane, "fields"))
        if members
        else ()
    )
    for form in (owner for module in modules for owner in module.classes):
        for listed in (each for each in form.members if each.name in members):
            model = next(
                (project.names.symbol(each.value) for each in form.members if each.name == "model" and each.value), None
            )
            taken = {each.value for each in listed.find(Constant)}
            takes_all = _EVERY_FIELD in taken and isinstance(model, Class) and project.names.member(model, name)
            if takes_all or name in taken:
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


def _fills_an_answer(assign: Assign) -> bool:
    """Whether it sets a field of a plain record that the function makes and returns, which is no row."""
    record = getattr(assign.target, "owner", None)
    variable = record.variable if isinstance(record, Name) else None
    made = [getattr(each.node, "value", None) for each in variable.definitions] if variable else []
    is_plain = bool(made) and all(isinstance(each, Collection) and each.type is None for each in made)
    return is_plain and not any(isinstance(use.parent, Call | Pair) for use in (variable.uses if variable else ()))


def _sets(node: Node, name: str) -> bool:
    if isinstance(node, Assign):
        is_key = isinstance(node.target, Field) and node.target.name == name
        return is_key and _is_chosen(node.value) and runner(node).role != "constructor" and not _fills_an_answer(node)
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
        return re.search(rf"(?is)\bupdate\b.*\bset\b[^;]*?\b{re.escape(name)}\W*=", node.value) is not None
    if isinstance(node.parent, Pair) and node.parent.key is node and isinstance(node.parent.value, Constant):
        return False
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
