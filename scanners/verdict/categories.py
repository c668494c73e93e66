"""Tells whether a collection is keyed by something with few values, such as an enum or a status."""

from scanners.cost.costs import Repeat
from scanners.cost.facts import Project
from scanners.index.patterns import in_text, matches
from scanners.lanes.tables import Kind, Op, Walk
from scanners.lanes.tree import Call, Field, Index, Loop, Name, Node
from scanners.size.evidence import Size

_CATEGORY = (
    r"(?i)(status|state|type|kind|category|locale|language|currency|country|region|priority|severity|year|weekday)\W*$"
)
_REFERENCE_DATA = (
    r"(^\$?[rR]ole|(^|_|\$)(?i:currenc(y|ie)|language|locale|countr(y|ie)|time_?zone|config|setting|status(e)?|year|column|assignee|menu)"
    r"|AuthSource|[a-z](Currenc(y|ie)|Language|Locale|Countr(y|ie)|Time[zZ]one|Config|Setting|Year|Field|Column|Statuse|Menu))s?$"
)
_STANDARD_CODE = r"(?i)(language|locale|currency|country)(_?code)?$"
_INITIAL = r"(?i)((name|title)\[(0|:1)\]|\.charAt\(0\))(\.(to)?_?(upper|lower)_?(case)?\(\))?$"
_STORE = r"(\w+?)(Repository|Dao|Service)\.\w+$"


def key_of_few_values(repeat: Repeat, project: Project) -> str:
    """What a search goes by, in words, if that has few values."""
    operation = repeat.operation
    sides = (project.library.comparison(each) for each in operation.node.walk() if operation.cost == "rebuild")
    keys = [operation.key] if operation.cost == "scan" else [each[2] for each in sides if each]
    iteration = operation.node.iteration if isinstance(operation.node, Loop) else None
    is_search = operation.cost == "scan" or (iteration is not None and iteration.walk in (Walk.FIND, Walk.TEST))
    if not is_search or len(keys) != 1 or (key := keys[0]) is None:
        return ""
    if (owner := project.types.declared(key).cls) and owner.form == "enum":
        return "an enum"
    if not operation.is_keyed:
        return ""
    if isinstance(key, Name | Field) and matches(_STANDARD_CODE, key.text):
        return "a language, country or currency"
    values = project.flow.values(key)
    return "an initial letter" if any(matches(_INITIAL, each.text) for each in values) else ""


def has_few_entries(table: Node, project: Project) -> bool:
    """Whether a map's keys are named like a category. Then it stays small, and each entry takes a share of all."""
    keys = [each.key for each in project.variables.writes_to(table) if each.effect == "add"]
    is_map = bool(keys) and project.types.declared(table).kind is not Kind.SET
    return is_map and all(key and key.parent and _is_key(key, project) and matches(_CATEGORY, key.text) for key in keys)


def _is_key(node: Node, project: Project) -> bool:
    return isinstance(node.parent, Index) or project.library.does(node.parent, Op.PUT, Op.GET_OR_PUT) is not None


def is_reference_data(subject: Node, size: Size, project: Project) -> bool:
    """Whether stored rows are named like one of the tables that stay small, however large the installation."""
    if not size.stored or size.place is None:
        return False
    model = project.types.queried(size.place) if isinstance(size.place, Call) else None
    store = in_text(_STORE).search(size.place.module.path)
    words = (
        each.id if isinstance(each, Name) else each.name for each in subject.walk() if isinstance(each, Name | Field)
    )
    last = next((each for each in words if each not in subject.module.lane.methods), "")
    return any(
        matches(_REFERENCE_DATA, each) for each in (last, model.name if model else "", store[1] if store else "")
    )
