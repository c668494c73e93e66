"""Tells whether a collection is keyed by something with few values, such as an enum or a status."""

from scanners.cost.costs import Repeat
from scanners.cost.facts import Project
from scanners.index.patterns import matches
from scanners.lanes.tables import Kind, Op, Walk
from scanners.lanes.tree import ELEMENT, Call, Constant, Field, Index, Loop, Node, Slice
from scanners.resolve.frames import Value
from scanners.resolve.library import number_in

# These are tested on the name of a record's field, which is part of the data's schema, and never on a variable's.
_CATEGORY = (
    r"(?i)(status|state|type|kind|category|locale|language|currency|country|region|priority|severity|year|weekday)$"
)
_STANDARD_CODE = r"(?i)(language|locale|currency|country)(_?code)?$"


def key_of_few_values(repeat: Repeat, project: Project) -> str:
    """What a search goes by, in words, if that has few values."""
    operation = repeat.operation
    sides = (project.library.comparison(each) for each in operation.node.walk() if operation.cost == "rebuild")
    keys = [operation.key] if operation.cost == "scan" else [each[2] for each in sides if each]
    iteration = operation.node.iteration if isinstance(operation.node, Loop) else None
    is_search = operation.cost == "scan" or (iteration is not None and iteration.walk in (Walk.FIND, Walk.TEST))
    if not is_search or len(keys) != 1 or (key := keys[0]) is None:
        return ""
    if _is_enum(key, project):
        return "an enum"
    if not operation.is_keyed:
        return ""
    if matches(_STANDARD_CODE, field_in(Value(key), project)):
        return "a language, country or currency"
    return "an initial letter" if any(_is_initial(each, project) for each in project.flow.values(key)) else ""


def has_few_entries(table: Node, project: Project) -> bool:
    """Whether a map's keys are categories. Then it stays small, and each entry takes a share of all."""
    keys = [each.key for each in project.variables.writes_to(table) if each.effect == "add"]
    is_map = bool(keys) and project.types.declared(table).kind is not Kind.SET
    return is_map and all(key and _is_key(key, project) and _is_category(key, project) for key in keys)


def _is_key(node: Node, project: Project) -> bool:
    return isinstance(node.parent, Index) or project.library.does(node.parent, Op.PUT, Op.GET_OR_PUT) is not None


def _is_category(key: Node, project: Project) -> bool:
    return _is_enum(key, project) or matches(_CATEGORY, field_in(Value(key), project))


def _is_enum(key: Node, project: Project) -> bool:
    owner = project.types.declared(key).cls
    return owner is not None and owner.form == "enum"


def field_in(key: Value, project: Project) -> str:
    """The field that a key was read from, directly or through variables."""
    for value in project.provenance.trail(key, 6):
        node = value.node
        if value.steps[-1:] == (ELEMENT,) == key.steps[-1:]:
            continue
        if value.steps:
            return str(value.steps[-1])
        if isinstance(node, Field) or (isinstance(node, Index) and isinstance(node.key, Constant)):
            return node.name if isinstance(node, Field) else str(getattr(node.key, "value", ""))
        if field := project.calls.field_read(node):
            return field
    return ""


def _is_initial(node: Node, project: Project) -> bool:
    """The first character of a text. A change of case shows that it is one."""
    change = project.library.does(node, Op.TEXT)
    first = change.subject if change and change.subject else node
    if isinstance(first, Call):
        return first.name == "charAt" and number_in(next(iter(first.args), None)) == 0
    is_first = isinstance(first, Index) and number_in(first.key) == 0
    if not (isinstance(first, Index | Slice) and (is_first or number_in(getattr(first, "upper", None)) == 1)):
        return False
    is_cased = change is not None and matches(r"(?i)upper|lower|case$", change.call.name)
    return is_cased or project.types.declared(first.owner).kind is Kind.STRING
