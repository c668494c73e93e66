"""Tells what a call to code that cannot be read does with its arguments: finds a record by one, or asks outside."""

from scanners.index.patterns import chain, matches
from scanners.lanes.binding import bound_names
from scanners.lanes.tree import Assign, Call, Field, Function, Import, Name, Node
from scanners.resolve.facts import CodeFacts

ID_FIELD = r"(_id|[a-z](Id|ID|[A-Z]id))s?$"
_BY_ID = r"^(?!(?i:sort|group|order|index|key|uniq))\w*(ById|ByID|_by_id)(Async)?$"
_GETTER = r"^_*(?i:get|find|load|fetch|look_?up)(?![a-z])"


def keys_given(call: Call, project: CodeFacts) -> list[Node]:
    """The arguments by which it finds a record or a file."""
    given = [*call.args, *(pair.value for pair in call.named)]
    tables, name = call.module.lane.frameworks, chain(call)
    is_store = matches(tables.records, name) and not matches(tables.replies, name) and _has_callback(call)
    if is_store or matches(_BY_ID, call.name) or matches(tables.file_reads, name):
        return given
    if not matches(_GETTER, call.name) or matches(tables.listings, name) or _is_request(call):
        return []
    is_lookup = call.receiver is not None and (_waits(call) or _gives_a_record(call, project))
    return [each for each in given if _is_id(each, project) or (is_lookup and _is_opaque(each))]


def _gives_a_record(call: Call, project: CodeFacts) -> bool:
    """Whether the result of code that cannot be read is looked into."""
    callee = project.calls.callee(call)
    if callee is not None and any(callee.body.children()):
        return False
    names = bound_names(call.parent.target) if isinstance(call.parent, Assign) else ()
    return isinstance(call.parent, Field) or any(not _is_opaque(name) for name, _ in names)


def _is_id(node: Node, project: CodeFacts) -> bool:
    values = (node, *project.flow.values(node))
    return any(isinstance(each, Field) and matches(ID_FIELD, each.name) for each in values)


def _is_opaque(node: Node) -> bool:
    """Whether it is a variable that is never looked into, as a node would be."""
    uses = node.variable.uses if isinstance(node, Name) and node.variable else ()
    return bool(uses) and not any(getattr(use.parent, "owner", None) is use for use in uses)


def is_fetch(call: Call) -> bool:
    """Whether it waits for an answer from outside. A folder's listing gives only that folder's own parts."""
    tables, name = call.module.lane.frameworks, chain(call)
    return (_waits(call) or _is_request(call) or matches(tables.records, name)) and not matches(tables.listings, name)


def _waits(call: Call) -> bool:
    is_promise = isinstance(call.parent, Field) and call.parent.name == "then"
    return call.is_awaited or is_promise or _has_callback(call)


def _has_callback(call: Call) -> bool:
    return any(isinstance(each, Function) for each in call.args)


def _is_request(call: Call) -> bool:
    return call.name == "get" and is_package(call.receiver)


def is_package(node: Node | None) -> bool:
    """`requests` in `requests.get(url)`, which is no map."""
    definitions = node.variable.definitions if isinstance(node, Name) and node.variable else ()
    imports = (each.node for each in definitions if isinstance(each.node, Import))
    return any(each.member in (None, "default") and not each.source.startswith((".", "@/", "~")) for each in imports)
