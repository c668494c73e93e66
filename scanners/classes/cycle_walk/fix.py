"""A visited set for a walk that can meet a cycle."""

import re

from scanners.fixes.edits import Edit, Patch, replace
from scanners.fixes.recursion import appended, changing_parameters, identity_of, self_calls, visited_key
from scanners.fixes.safety import is_path, need, uses_variable
from scanners.fixes.site import Site
from scanners.fixes.style import NoFix, Style
from scanners.lanes.tree import (
    Assign,
    Binary,
    Block,
    Call,
    Field,
    Function,
    Index,
    Loop,
    Name,
    Node,
    This,
)

_TAKES = ("pop", "popleft", "shift")


def fix_cycle(site: Site) -> Patch:
    style = Style(site.operation)
    if site.target.shape == "recursion":
        edits = _guard_recursion(site, style)
    elif site.loop:
        edits = _guard_loop(site, style, site.loop)
    else:
        raise NoFix
    action = (
        "skip one that comes up again" if site.target.shape == "worklist" else "raise an error when one comes up again"
    )
    return Patch(style.module.path, style.module.source, edits, f"Remember the records visited, and {action}.")


def _refusal(style: Style, seen: str, key: str, action: str = "") -> list[str]:
    message = style.quoted("the references form a cycle" if style.is_python else "The references form a cycle")
    if style.is_python:
        # An object's `id` is given to another once it is freed, so the object is kept too.
        note = f"{seen}[{key}] = {key[3:-1]}" if key.startswith("id(") else f"{seen}.add({key})"
        return [f"if {key} in {seen}:", f"\t{action or f'raise ValueError({message})'}", note]
    return [f"if ({seen}.has({key})) {action or f'throw new Error({message})'};", f"{seen}.add({key});"]


def _guard_loop(site: Site, style: Style, loop: Loop) -> list[Edit]:
    if not isinstance(loop.body, Block) or not loop.body.statements:
        raise NoFix
    seen = style.name("visited")
    if site.target.shape == "worklist":
        key, guard = _worklist_guard(site, style, loop, loop.body.statements[0], seen)
    else:
        steps = [step for each in loop.body.statements if (step := _step(each, loop))]
        need(len(steps) == 1)
        key = _step_key(site, *steps[0])
        guard = [style.before(steps[0][0], _refusal(style, seen, key))]
    empty = "{}" if key.startswith("id(") else "set()"
    declaration = f"{seen} = {empty}" if style.is_python else f"const {seen} = new Set{style.typed('<unknown>')}();"
    return [style.before(loop, [declaration]), *guard]


def _worklist_guard(site: Site, style: Style, loop: Loop, first: Node, seen: str) -> tuple[str, list[Edit]]:
    if not (isinstance(first, Assign) and isinstance(first.target, Name) and first.value):
        raise NoFix
    value = first.value
    if isinstance(value, Call) and value.name in _TAKES:
        key = visited_key(site, first.target, loop)
        return key, [style.after(first, _refusal(style, seen, key, "continue"))]
    # `node = nodes.get(pending.pop())`: the list holds keys, which need a name first.
    is_lookup = isinstance(value, Call) and value.name == "get" and value.args
    taken = value.key if isinstance(value, Index) else value.args[0] if isinstance(value, Call) and is_lookup else None
    if not (isinstance(taken, Call) and taken.name in _TAKES and is_path(value.children()[0])):
        raise NoFix
    key = style.name(first.target.id, "key")
    naming = style.constant(key, taken.text)
    return key, [style.before(first, [naming, *_refusal(style, seen, key, "continue")]), replace(taken, key)]


def _step(statement: Node, loop: Loop) -> tuple[Name, Node] | None:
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


def _step_key(site: Site, holder: Name, link: Node) -> str:
    if not uses_variable(link, holder.variable):  # `id = row.parent_id`, where the row was looked up by `id`.
        need(isinstance(link, Field | Index) and re.search(r"(?i)id\W*$|name\W*$|key\W*$", link.text))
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


def _recursion_key(site: Site, function: Function, call: Call) -> str:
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
    return _step_key(site, holder, link) if is_direct and is_path(link) else visited_key(site, holder, function)


def _guard_recursion(site: Site, style: Style) -> list[Edit]:
    function, calls = self_calls(site)
    need(len(calls) == 1)
    key = _recursion_key(site, function, calls[0])
    seen = style.name("visited")
    lines = _refusal(style, seen, key)
    # With several children a record may rightly come up twice, so only the ancestors count.
    branches = any(isinstance(each, Loop) and function.holds(each) for each in calls[0].ancestors())
    anchor = next(each for each in (calls[0], *calls[0].ancestors()) if each.parent is function.body)
    if style.is_python:
        lines = [*lines[:2], f"{seen} = {seen} | {{{key}}}"]
        parameter, argument = f"{seen}{': frozenset = ' if function.returns else '='}frozenset()", f"{seen}={seen}"
    else:
        parameter = f"{seen} = new Set{style.typed('<unknown>')}()"
        lines, argument = (lines[:1], f"new Set({seen}).add({key})") if branches else (lines, seen)
    return [
        appended(function, "parameters", parameter),
        style.before(anchor, lines),
        appended(calls[0], "arguments", argument),
    ]
