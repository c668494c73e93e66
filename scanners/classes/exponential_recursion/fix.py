"""A memo for calls that overlap."""

import re

from scanners.cost.facts import Project
from scanners.fixes.draft import Draft
from scanners.fixes.edits import Edit, Patch
from scanners.fixes.recursion import appended, changing_parameters, self_calls, visited_key
from scanners.fixes.safety import SCALARS, need, quoted
from scanners.fixes.site import Site, is_statement_list, statement_of
from scanners.fixes.style import NoFix, Style
from scanners.fixes.syntax import indent_at, is_async, syntax_at
from scanners.index.patterns import chain
from scanners.lanes.tables import Kind, Op
from scanners.lanes.tree import (
    Binary,
    Call,
    Collection,
    Emit,
    Exit,
    Function,
    Loop,
    Name,
    Parameter,
    Slice,
    This,
)
from scanners.resolve.aliases import ANYTHING, Aliases
from scanners.resolve.bodies import results_of
from scanners.resolve.effects import Effects
from scanners.resolve.library import number_in

_SCALAR_TYPES = ("int", "float", "str", "bool", "number", "string", "boolean")
_LOGS = ("print", "log", "debug", "info", "warn", "warning", "error", "exception")
_MOST_CALLEES = 20


def fix_overlap(site: Site) -> Patch:
    draft, function = Draft(site, site.operation), site.function
    style = draft.style
    if function is None:
        raise NoFix
    need(not any(each.is_yield for each in function.find(Emit)), "a generator's results cannot be remembered")
    _vouch(draft, function)
    if style.is_python and _is_arithmetic(site, function):
        cache, imports = style.imported("functools", "lru_cache")
        indent = indent_at(style.module.source, function.start)
        edits = [Edit(function.start, function.start, f"@{cache}(maxsize=None)\n{indent}"), *imports]
    else:
        edits = _memo(site, style)
    return draft.patch(edits, f"Remember each result of `{function.name}`.")


def _vouch(draft: Draft, function: Function) -> None:
    """A call that is answered from the memo has no effects, and shares its result with the first."""
    project, name = draft.project, f"`{function.name}`"
    for change in project.shared(Effects).of(function):
        need(
            change.field == ANYTHING,
            f"each call of {name} has an effect, in {quoted(change.place)}, which a memo would skip",
        )
    pending, seen = [function], {function}
    for call in (each for one in pending for each in one.find(Call)):
        callee = None if project.library.use(call) else project.calls.callee(call)
        if callee and callee not in seen and len(seen) < _MOST_CALLEES:
            seen.add(callee)
            pending.append(callee)
        elif callee not in seen and not _is_pure(project, call):
            draft.assume(f"{quoted(call.callee)} has no effects, and gives the same result for the same arguments")
    declared = project.types.resolve(function.returns, function.home).kind
    made = (each for result in results_of(function) for each in project.shared(Aliases).of(result))
    is_container = any(isinstance(each.root, Collection | Loop | Slice) and not each.wraps for each in made)
    if declared not in SCALARS and (is_container or declared is not None):
        draft.assume(f"nothing changes a result of {name}, which several callers now share")


def _is_pure(project: Project, call: Call) -> bool:
    use = project.library.use(call)
    if use is None:
        return chain(call.callee).startswith(("Math.", "math.")) or bool(project.library.stored(call))
    return use.op not in (Op.RANDOM, Op.WAIT) and (use.op is not Op.PURE or call.name not in _LOGS)


def _is_arithmetic(site: Site, function: Function) -> bool:
    """Whether it takes and gives scalars and reads nothing that can change, so that one memo can serve every call."""
    # Text as a key would let callers grow the memo without end.
    is_counting = all(each.type and each.type.name in ("int", "bool") for each in function.parameters)
    is_counting &= function.returns is not None and function.returns.name in _SCALAR_TYPES
    outside = (each for each in function.find(Name) if each.variable and each.variable.is_top_level)
    is_closed = all(site.project.names.symbol(each) is function or _is_fixed(each, site.project) for each in outside)
    is_free = function.is_unit and not function.owner and not function.decorators and not is_async(function)
    return is_free and is_closed and is_counting


def _is_fixed(number: Name, project: Project) -> bool:
    """Its own file sets it once. Only the capitals tell other files to leave it alone."""
    is_set_once = len(project.variables.writes_to(number)) <= 1
    return is_set_once and number.id.isupper() and project.types.kind(number) is Kind.NUMBER


def _memo(site: Site, style: Style) -> list[Edit]:
    """A memo that lives for one outermost call, so that it neither grows for ever nor goes stale."""
    function, calls = self_calls(site)
    need(any(site.operation.holds(each) for each in calls))
    need(all(not each.receiver or isinstance(each.receiver, This) for each in calls))
    changing = [parameter for parameter, _ in changing_parameters(function, calls)]
    need(
        changing
        and not any(
            len(each.target.variable.definitions) > 1
            for each in function.parameters
            if isinstance(each.target, Name) and each.target.variable
        )
    )
    memo, key = style.name("memo"), _memo_key(site, style, function, changing)
    first = next(each for each in (calls[0], *calls[0].ancestors()) if each.parent is function.body)
    results = [
        each
        for each in function.find(Exit)
        if each.scope is function and each.kind == "return" and each.start >= first.start
    ]
    need(
        results
        and all(each.value and is_statement_list(each.parent) and statement_of(each) is each for each in results)
    )
    result_type = _result_type(function)
    edits = [appended(call, "arguments", f"{memo}={memo}" if style.is_python else memo) for call in calls]
    if style.is_python:
        stated = f": {style.optional(f'dict[object, {result_type}]')} = " if function.returns else "="
        edits.append(appended(function, "parameters", f"{memo}{stated}None"))
        lookup = [f"if {memo} is None:", f"\t{memo} = {{}}", f"if {key} in {memo}:", f"\treturn {memo}[{key}]"]
        opening, closing = f"{memo}[{key}] = ", ["", f"return {memo}[{key}]"]
    else:
        edits.append(appended(function, "parameters", f"{memo} = new Map{style.typed(f'<unknown, {result_type}>')}()"))
        found = f"{memo}.get({key}){style.typed('!')}"
        lookup = [f"if ({memo}.has({key})) return {found};"]
        opening, closing = f"{memo}.set({key}, ", [");", f"return {found};"]
    edits.append(style.before(first, lookup))
    for result in results:
        start, end, indent = style.statement(result)
        value_end = end - (style.module.source[end - 1 : end] == b";")
        edits += [Edit(start, start + len("return "), opening), Edit(value_end, end, style.lines(closing, indent))]
    return edits


def _memo_key(site: Site, style: Style, function: Function, changing: list[Parameter]) -> str:
    def is_scalar(parameter: Parameter) -> bool:
        uses = (
            parameter.target.variable.uses if isinstance(parameter.target, Name) and parameter.target.variable else ()
        )
        is_counted = any(
            isinstance(use.parent, Binary) and use.parent.op in ("-", "<", "<=", ">", ">=") for use in uses
        )
        is_counted |= any(
            isinstance(use.parent, Binary) and use.parent.op == "+" and number_in(use.parent.right) is not None
            for use in uses
        ) and (style.is_python or number_in(parameter.default or parameter) is not None)
        return is_counted or bool(parameter.type and parameter.type.name in _SCALAR_TYPES)

    names = [each.name for each in changing]
    if len(changing) == 1 and isinstance(holder := changing[0].target, Name) and not is_scalar(changing[0]):
        need(not any(isinstance(use.parent, Loop) for use in (holder.variable.uses if holder.variable else ())))
        return visited_key(site, holder, function)
    need(all(map(is_scalar, changing)))
    if len(names) == 1:
        return names[0]
    return f"({', '.join(names)})" if style.is_python else f"JSON.stringify([{', '.join(names)}])"


def _result_type(function: Function) -> str:
    declared = syntax_at(function.module, function.start, function.end).child_by_field_name("return_type")
    text = function.module.source[declared.start_byte : declared.end_byte].decode().lstrip(": ") if declared else "any"
    return re.sub(r"^Promise<(.*)>$", r"\1", text) if is_async(function) else text
