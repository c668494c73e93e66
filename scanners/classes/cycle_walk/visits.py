"""Finds the value that tells one record of a walk from another."""

from scanners.fixes.recursion import changing_parameters, identity_of, visited_key
from scanners.fixes.safety import is_path, need, uses_variable
from scanners.fixes.site import Site
from scanners.fixes.style import NoFix
from scanners.index.patterns import matches
from scanners.lanes.tree import Assign, Binary, Call, Constant, Field, Function, Index, Loop, Name, Node, This

_KEY_FIELD = r"(?i)(id|name|key)$"


def step_in(statement: Node, loop: Loop) -> tuple[Name, Node] | None:
    """The variable and value of an assignment that the next round depends on."""
    if not (isinstance(statement, Assign) and isinstance(statement.target, Name) and statement.value):
        return None
    variable = statement.target.variable
    if variable is None or statement.op or _counts(statement.value) or loop.holds(variable.definitions[0].node):
        return None
    is_carried = loop.test is None or uses_variable(loop.test, variable) or uses_variable(statement.value, variable)
    return (statement.target, statement.value) if is_carried else None


def _counts(value: Node) -> bool:
    return isinstance(value, Binary) and value.op in ("+", "-", "*")


def _field_read(link: Node) -> str:
    if isinstance(link, Index) and isinstance(link.key, Constant):
        return str(link.key.value)
    return link.name if isinstance(link, Field) else ""


def step_key(site: Site, holder: Name, link: Node) -> str:
    if not uses_variable(link, holder.variable):  # `id = row.parent_id`, where the row was looked up by `id`.
        need(matches(_KEY_FIELD, _field_read(link)))
        return holder.id
    if isinstance(link, Field) and is_path(link):
        return identity_of(site, holder, link)
    paths = [
        each
        for each in link.walk()
        if is_path(each) and uses_variable(each, holder.variable) and isinstance(each, Field | Index | Name)
    ]
    inner = [
        each
        for each in paths
        if each is not link and not (isinstance(each.parent, Call) and each.parent.callee is each)
    ]
    need(inner and not (isinstance(inner[0].parent, Field) and inner[0].parent.owner is inner[0]))
    return inner[0].text


def recursion_key(site: Site, function: Function, call: Call) -> str:
    walked = [
        (parameter.target, link) for parameter, link in changing_parameters(function, [call]) if not _counts(link)
    ]
    if call.receiver and not isinstance(call.receiver, This):
        need(function.owner and not walked)
        own = next((each for each in function.find(This) if not each.inherited), None)
        if own is None:
            raise NoFix
        return identity_of(site, own, function)
    holder, link = walked[0] if len(walked) == 1 else (None, call)
    if not isinstance(holder, Name):
        raise NoFix
    is_direct = uses_variable(link, holder.variable) and not isinstance(link, Name)
    return step_key(site, holder, link) if is_direct and is_path(link) else visited_key(site, holder, function)
