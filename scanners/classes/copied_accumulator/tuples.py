"""A local tuple that a loop grows becomes a list, and is made a tuple where other code gets it."""

from scanners.fixes.edits import Edit, Patch, replace
from scanners.fixes.safety import is_measured, is_written, local_variable, need, uses_variable, values_of
from scanners.fixes.site import Site, is_statement_list
from scanners.fixes.style import NoFix, Style
from scanners.fixes.syntax import source_of
from scanners.lanes.binding import Variable
from scanners.lanes.tables import Kind
from scanners.lanes.tree import Assign, Binary, Call, Collection, Exit, Loop, Name, Node, Spread, Template, Unary


def fix_tuple(site: Site) -> Patch:
    growth = site.operation if isinstance(site.operation, Assign) else site.operation.parent
    if not (site.is_python and isinstance(growth, Assign)):
        raise NoFix
    variable, style = local_variable(growth.target), Style(growth)
    first, *others = (each.node for each in variable.definitions)
    start = values_of(variable)[0]
    if not (isinstance(first, Assign) and first.type is None and start and start.text in ("()", "tuple()")):
        raise NoFix
    need(growth in others and is_statement_list(first.parent) and first.text.count("=") == 1)  # Not `a = b = ()`.
    edits = [replace(start, "[]"), *(_grown(style, variable, each) for each in others)]
    for use in variable.uses:
        need(use.scope is variable.function)
        is_counted = is_measured(use) and not isinstance(use.parent, Binary)  # `sent or None` hands it on.
        if not (is_written(use) or is_counted or any(each.holds(use) for each in others)):
            need(_runs_once(use) and not isinstance(use.parent, Template | Unary))
            edits.append(replace(use, f"tuple({variable.name})"))
    summary = f"Grow `{variable.name}` as a list, and make the tuple once."
    return Patch(style.module.path, style.module.source, edits, summary)


def _grown(style: Style, variable: Variable, assign: Node) -> Edit:
    """`sent += (item,)` or `sent = sent + (item,)`, as a call of the list's."""
    if not (isinstance(assign, Assign) and isinstance(assign.target, Name) and is_statement_list(assign.parent)):
        raise NoFix
    more = assign.value if assign.op == "+" else None
    if not assign.op and isinstance(total := assign.value, Binary) and total.op == "+":
        more = total.right if total.left.text == variable.name else None
    if more is None or uses_variable(more, variable):
        raise NoFix
    if isinstance(more, Collection) and more.kind is Kind.TUPLE:
        if len(more.items) == 1 and not isinstance(more.items[0], Spread):
            return style.instead(assign, [f"{variable.name}.append({source_of(more.items[0], False)})"])
        need(more.text.startswith("("))
    else:
        need(isinstance(more, Call) and more.callee.text == "tuple")  # A tuple takes no other kind; a list would.
    return style.instead(assign, [f"{variable.name}.extend({more.text})"])


def _runs_once(use: Node) -> bool:
    for around in use.ancestors():
        if isinstance(around, Exit) and around.kind == "return":
            return True
        if isinstance(around, Loop) and not (around.source and around.source.holds(use)):
            return False
    return True
