"""CX-4: does the work once, above the loop."""

import re

from scanners.fixes.edits import Patch, replace
from scanners.fixes.hoist import Hoist
from scanners.fixes.safety import is_path, is_read, is_test, is_written, local_variable, need
from scanners.fixes.site import Site, is_statement_list
from scanners.fixes.style import NoFix, Style, noun
from scanners.fixes.syntax import source_of
from scanners.lanes.tree import Assign, Call, Constant, Field, Loop, Name, Node, Spread

_SCALARS = ("max", "min", "sum", "join")
_TAKE_ANY_ITEMS = ("list", "tuple", "Set", "Array.from", "Math.max", "Math.min")
_SHARED = "The result may be kept or changed, and all rounds would then share it: give each a copy."
_ADJECTIVES = {"RegExp": "pattern", "compile": "pattern", "sort": "sorted", "toSorted": "sorted", "frozenset": "set"}


def fix_invariant(site: Site) -> Patch:
    value, loop = invariant_value(site), site.loop
    if loop is None or not loop.holds(value) or not isinstance(value, Call | Loop) or site.target.shape == "inner-loop":
        raise NoFix
    style = Style(loop)
    hoist, module = Hoist(style, loop), style.module
    verb = value.name if isinstance(value, Call) else value.method
    _check_invariant(hoist, value, verb)
    copied = _copied(value)
    hoist.check_guards(value, [copied or value], may_raise=copied is None)
    assign = value.parent
    if (
        isinstance(assign, Assign)
        and isinstance(assign.target, Name)
        and not assign.op
        and is_statement_list(assign.parent)
    ):
        variable = local_variable(assign.target)
        need(verb in _SCALARS or all(is_read(use) or is_test(use) or is_written(use) for use in variable.uses), _SHARED)
        is_alone = len(variable.definitions) == 1 and all(
            loop.holds(use) and use.start >= assign.start for use in variable.uses
        )
        namesakes = (each for each in module.named_in(loop.scope.unit).get(variable.name, ()) if isinstance(each, Name))
        if (
            is_alone
            and len(assign.parent.children() if assign.parent else ()) > 1
            and all(each.variable is variable for each in namesakes)
        ):
            start, end, indent = style.statement(assign)
            lines = module.source[start:end].decode().replace("\r\n", "\n").split(f"\n{indent}")
            edits = [*hoist.declare(lines), style.without(assign)]
            return Patch(module.path, module.source, edits, f"Compute `{variable.name}` once, above the loop.")
    else:
        need(verb in _SCALARS or is_read(value), _SHARED)
    subject = value.args[0] if isinstance(value, Call) and value.args and verb not in ("sort", "toSorted") else value
    name = style.name(noun(subject), _ADJECTIVES.get(verb, verb or "items"))
    line = f"{name} = {source_of(value, False)}" if style.is_python else f"const {name} = {source_of(value, False)};"
    edits = [*hoist.declare([line]), replace(value, name)]
    return Patch(module.path, module.source, edits, f"Compute it once, as `{name}`, above the loop.")


def invariant_value(site: Site) -> Node:
    """The flagged expression, with the calls chained on it that sort it in place."""
    value = site.operation.value if isinstance(site.operation, Assign) and site.operation.value else site.operation
    while (outer := value.parent.parent if isinstance(value.parent, Field) else value.parent) and _sorts(outer):
        value = outer
    return value


def _copied(value: Node) -> Node | None:
    """The collection, if the value only goes over one and no element can make that raise."""
    if not (isinstance(value, Call) and value.callee.text in _TAKE_ANY_ITEMS and len(value.args) == 1):
        return None
    source = value.args[0].value if isinstance(value.args[0], Spread) else value.args[0]
    return source if is_path(source) else None


def _sorts(node: Node) -> bool:
    return (node.name if isinstance(node, Call) else node.method if isinstance(node, Loop) else "") == "sort"


def _check_invariant(hoist: Hoist, value: Call | Loop, verb: str) -> None:
    need(not (isinstance(value, Loop) and value.text.startswith("(")))  # A generator can be read only once.
    if verb == "RegExp" and isinstance(value, Call):  # With `g` or `y` it remembers where it stopped.
        need(all(isinstance(each, Constant) and not re.search("[gy]", each.text) for each in value.args[1:]))
    if verb != "sort":
        return hoist.check(value)
    copy = value.source if isinstance(value, Loop) else value.receiver
    need(copy and not isinstance(copy, Name | Field))
    for part in filter(None, [copy, *([value.body] if isinstance(value, Loop) else value.args)]):
        hoist.check(part)
    return None
