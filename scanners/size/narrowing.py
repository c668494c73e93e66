"""The keys by which a query picks its rows, read from its own steps, for tables that no schema explains."""

import re
from collections.abc import Iterator

from scanners.index.patterns import steps_of
from scanners.lanes.tree import Binary, Call, Collection, Constant, Field, Node, Pair
from scanners.schema.relations import stem

_IN_SQL = re.compile(r"""(\w+)["`]? *= *[?$:@%]""")
_IN_NAME = re.compile(r"^(?:find|get|list|select|stream|read)\w*?By(\w+)$")
_KEY_LIST = re.compile(r"[iI]n_?|inArray|(and)?[wW]hereIn(Ids)?|(find|get)\w*(ByIds\w*|AllById|By\w+In)")
_GROUPINGS = ("group", "group_by", "groupBy", "Group", "distinct")
_PROJECTIONS, _MERGING = ("values", "values_list"), ("annotate", "distinct")
_NOT_FILTERS = ("include", "select", "attributes", "orderBy", "order", "data", "relations")


def parent_keys(query: Node) -> set[str]:
    """The columns, named like a foreign key, that it compares with one value."""
    found = (name for step in steps_of(query) for name in _compared(step))
    return {each for each in found if stem(each) not in (each, "")}


def key_list(query: Call) -> Node | None:
    """A list that this step matches a column against: `In(ids)`, `whereIn("id", ids)`, `OR: ids.map(...)`."""
    parts = [each for given in (*query.args, *query.named) for each in given.walk()]
    calls = (each for each in (query, *parts) if isinstance(each, Call) and each.args)
    listed = [each.args[-1] for each in calls if _KEY_LIST.fullmatch(each.name)]
    choices = (each.value for each in parts if isinstance(each, Pair) and each.name in ("OR", "$or"))
    return next(iter([*listed, *(each for each in choices if not isinstance(each, Collection))]), None)


def _compared(step: Call) -> Iterator[str]:
    if derived := _IN_NAME.match(step.name):
        yield from derived[1].partition("OrderBy")[0].split("And")
    first = step.args[0] if step.args else None
    if isinstance(first, Constant) and len(step.args) == 2 and step.name.lower().endswith("where"):
        yield str(first.value).rpartition(".")[2]  # `where("team_id", key)`
    pending = [*step.args, *step.named]
    for node in pending:
        if isinstance(node, Pair) and node.name in _NOT_FILTERS:
            continue
        if isinstance(node, Pair) and node.name and not isinstance(node.value, Collection | Constant):
            yield node.name
        elif isinstance(node, Binary) and node.op == "==":
            sides = [each.name for each in (node.left, node.right) if isinstance(each, Field)]
            yield from sides[:1] if "join" not in step.name.lower() else ()
        elif isinstance(node, Constant) and isinstance(node.value, str):
            yield from _IN_SQL.findall(node.value)
        pending += filter(None, node.children())


def grouping_columns(query: Node) -> list[str]:
    """The columns for whose distinct values it gives one row each. Empty if it does not group."""
    steps = sorted(steps_of(query), key=lambda each: each.end)
    chosen = [each for each in steps if each.name in _GROUPINGS]
    for at, step in enumerate(steps):
        if step.name in _PROJECTIONS and any(each.name in _MERGING for each in steps[at + 1 :]):
            chosen.append(step)
    given = (
        each.entry("by") or each if isinstance(each, Collection) else each for step in chosen for each in step.args
    )
    parts = (part for each in given for part in each.walk())
    names = (each.name if isinstance(each, Field) else getattr(each, "value", None) for each in parts)
    return [each for each in names if isinstance(each, str)]
