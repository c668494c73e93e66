"""Takes from a deque or walks the array, and appends and reverses once instead of inserting at the front."""

import re
from collections.abc import Sequence

from scanners.fixes.bodies import is_statement
from scanners.fixes.edits import Edit, Patch, replace
from scanners.fixes.safety import (
    called,
    is_empty,
    is_fresh,
    is_measured,
    is_written,
    local_variable,
    need,
    outermost_loop,
    values_of,
)
from scanners.fixes.site import Site, is_statement_list
from scanners.fixes.style import NoFix, Style
from scanners.fixes.syntax import source_of, syntax_at
from scanners.index.patterns import chain, matches, steps_of
from scanners.lanes.binding import Variable
from scanners.lanes.tables import Kind
from scanners.lanes.tree import (
    Assign,
    Binary,
    Block,
    Call,
    Collection,
    Exit,
    Field,
    Function,
    Index,
    Loop,
    Name,
    Node,
    Pattern,
    Slice,
    Spread,
    Try,
)
from scanners.resolve.library import number_in

_PLACES = {"unshift": 0, "insert": 1, "splice": 2}  # How many arguments come before the element.
_FETCHES = ("all", "lean", "exec", "toArray")  # They end a query with a new list of its rows.
_DRAINED = "other code may hold `{}` and rely on its being drained, which a copy or a walk would not do"


def fix_queue(site: Site) -> Patch:
    operation = site.operation
    variable, style = local_variable(_queue_of(operation)), Style(operation)
    if _added_in_front(operation):
        edits = _reversed_once(style, operation, variable)
        summary = f"Append to `{variable.name}`, and reverse it once."
    elif site.is_python:
        edits, summary = _deque(site, style, variable), f"Make `{variable.name}` a `deque`, and take with `popleft`."
    else:
        edits = _walked(site, style, operation, variable)
        summary = f"Walk along `{variable.name}` instead of shifting it."
    return Patch(style.module.path, style.module.source, edits, summary)


def _queue_of(operation: Node) -> Node | None:
    if isinstance(operation, Call):
        return operation.receiver
    part = operation.target if isinstance(operation, Assign) else next(iter(operation.children()), None)
    return part.owner if isinstance(part, Index | Slice) else None


def _operation_on(use: Name) -> Node | None:
    """The call, assignment or `del` that works on the mention."""
    operation = use.parent.parent if use.parent else None
    return operation if operation and _queue_of(operation) is use else None


def _added_in_front(operation: Node) -> Node | None:
    items: Sequence[Node] = ()
    if isinstance(operation, Assign) and isinstance(operation.value, Collection) and is_statement(operation):
        is_front = bool(re.fullmatch(r"\w+\[0?:0\] *= *", operation.text.removesuffix(operation.value.text)))
        items = operation.value.items if is_front and operation.value.kind in (Kind.LIST, Kind.TUPLE) else ()
    elif isinstance(operation, Call) and operation.name in _PLACES:
        place = _PLACES[operation.name]
        is_front = [number_in(each) for each in operation.args[:place]] == [0] * place
        # `splice` gives what it took out, and `push` the new length.
        items = operation.args[place:] if is_front and (operation.name != "splice" or is_statement(operation)) else ()
    return items[0] if len(items) == 1 and not isinstance(items[0], Spread) else None


def _taken(call: Node) -> tuple[Node, Node | None]:
    """The expression that takes the first element; and for `[first] = queue.splice(0, 1)`, what binds it."""
    if not isinstance(call, Call):
        raise NoFix
    if call.name == "shift":
        return call, None
    need(call.name == "splice" and [number_in(each) for each in call.args] == [0, 1])
    parent = call.parent
    if isinstance(parent, Index) and number_in(parent.key) == 0:
        return parent, None
    if not (isinstance(parent, Assign) and isinstance(parent.target, Pattern) and parent.type is None):
        raise NoFix
    bound = [each for _, each in parent.target.parts]
    need(len(bound) == 1 and parent.target.text == f"[{bound[0].text}]")
    return call, bound[0]


def _is_own(site: Site, variable: Variable) -> bool:
    """Whether nothing else holds the list, and so nothing else can tell if it is drained."""
    return all(_is_new(site, value) for value in values_of(variable))


def _is_new(site: Site, value: Node | None) -> bool:
    if is_fresh(value) or not isinstance(value, Call):
        return is_fresh(value)
    if callee := site.project.calls.callee(value):
        return not callee.decorators and _returns_new(callee)
    if matches(value.module.lane.frameworks.queries, chain(value)):
        return True
    is_fetch = value.name in _FETCHES and isinstance(value.receiver, Call)
    return is_fetch and any(matches(value.module.lane.frameworks.queries, chain(each)) for each in steps_of(value))


def _returns_new(function: Function) -> bool:
    """Whether every way out gives a new list. None would pass for an empty one in `while queue`, but not in a copy."""
    exits = [each for each in function.find(Exit) if each.scope is function and each.kind == "return"]
    last = [function.body, *function.body.children()][-1]
    return bool(exits) and (last in exits or function.body in exits) and all(is_fresh(each.value) for each in exits)


def _reversed_once(style: Style, call: Node, variable: Variable) -> list[Edit]:
    loop, values = outermost_loop(call, variable), values_of(variable)
    need(
        len(values) == 1 and is_empty(values[0]) and is_statement_list(loop.parent),
        f"`{variable.name}` does not start empty",
    )
    # An exception or a jump out of the loop must not pass over the reversal to code that reads the list.
    is_caught = any(isinstance(each, Try) and variable.holder.holds(each) for each in loop.ancestors())
    need(
        not is_caught and not any(each.label for each in loop.find(Exit)),
        "a way out of the loop would skip the reversal",
    )
    edits = []
    for use in variable.uses:
        insertion = _operation_on(use)
        if insertion and loop.holds(use) and (item := _added_in_front(insertion)):
            edits.append(
                replace(
                    insertion, f"{variable.name}.{'append' if style.is_python else 'push'}({source_of(item, False)})"
                )
            )
        else:
            need(
                is_written(use)
                or is_measured(use)
                or (use.start > loop.end and (use.scope is variable.function or use.scope.loop)),
                f"code that reads `{variable.name}` before the reversal would see the opposite order",
            )
    return [*edits, style.after(loop, [f"{variable.name}.reverse(){';' * (not style.is_python)}"])]


def _deque(site: Site, style: Style, variable: Variable) -> list[Edit]:
    need(_is_own(site, variable), _DRAINED.format(variable.name))
    deque, edits = style.imported("collections", "deque")
    for use in variable.uses:
        parent, taken = use.parent, called(use, "pop")
        if taken and [number_in(each) for each in taken.args] == [0]:
            edits.append(replace(taken, f"{variable.name}.popleft()"))
        elif (deletion := _operation_on(use)) and deletion.text == f"del {variable.name}[0]":
            edits.append(replace(deletion, f"{variable.name}.popleft()"))
        elif isinstance(parent, Assign) and parent.target is use and parent.value:
            edits += _as_deque(parent, parent.value, deque)
        else:
            is_at_end = isinstance(parent, Index) and parent.owner is use and number_in(parent.key) in (0, -1)
            is_searched = isinstance(parent, Binary) and parent.op in ("in", "not in") and parent.right is use
            need(
                is_measured(use)
                or called(use, "append", "extend")
                or is_at_end
                or is_searched
                or (taken and not taken.args),
                f"other code uses `{variable.name}`, and may need a list: a `deque` cannot be sliced or added to one",
            )
    return edits


def _as_deque(assign: Assign, value: Node, deque: str) -> list[Edit]:
    syntax = syntax_at(assign.module, assign.start, assign.end)
    right, annotation = syntax.child_by_field_name("right"), syntax.child_by_field_name("type")
    if right is None:
        raise NoFix
    edits = []
    if annotation:
        word = re.match(rb"(?:typing\.)?[lL]ist\b", assign.module.source[annotation.start_byte : annotation.end_byte])
        if word is None:
            raise NoFix
        edits.append(Edit(annotation.start_byte, annotation.start_byte + word.end(), deque))
    if isinstance(value, Collection) and not value.items:
        return [*edits, replace(value, f"{deque}()")]
    if isinstance(value, Call) and value.callee.text == "list":
        return [*edits, replace(value.callee, deque)]
    return [
        *edits,
        Edit(right.start_byte, right.start_byte, f"{deque}("),
        Edit(right.end_byte, right.end_byte, ")"),
    ]


def _walked(site: Site, style: Style, operation: Node, variable: Variable) -> list[Edit]:
    """An array's iterator also reaches what is pushed while it runs."""
    call, bound = _taken(operation)
    name, taking = re.escape(variable.name), call.parent
    taking = taking.parent if taking and not isinstance(taking, Assign) else taking  # Past `as Type`.
    loop = next((each for each in call.ancestors() if isinstance(each, Loop)), None)
    need(_is_own(site, variable), _DRAINED.format(variable.name))
    if not (loop and loop.test and isinstance(loop.body, Block) and loop.text.startswith("while")):
        raise NoFix
    need(outermost_loop(call, variable) is loop and not any(loop.holds(each.node) for each in variable.definitions))
    is_whole = re.fullmatch(rf"{name}\.length(\s*(>|!==?)\s*0)?", loop.test.text)
    checks = [each for each in loop.test.walk() if re.fullmatch(rf"{name}\.length(\s*(>|!==?)\s*0)?", each.text)][:1]
    need(checks and (is_whole or (isinstance(checks[0].parent, Binary) and checks[0].parent.op == "and")))
    for use in variable.uses:
        is_earlier = use.end <= loop.start and (use.scope is loop.scope or use.scope.loop) and not _is_handed_on(use)
        need(
            is_earlier or called(use, "push") or call.holds(use) or checks[0].holds(use),
            f"other code reads `{variable.name}`, and would see what was already taken",
        )
    need(
        loop.body.statements
        and loop.body.statements[0].holds(call)
        and isinstance(taking, Assign)
        and taking.parent is loop.body
    )
    if (
        is_whole
        and isinstance(taking, Assign)
        and (keyword := re.match(r"(const|let) ", taking.text))
        and len(loop.body.statements) > 1
    ):
        head = f"for ({keyword[1]} {(bound or taking.target).text} of {variable.name}) "
        return [Edit(loop.start, loop.body.start, head), style.without(taking)]
    head = style.name("head")
    return [
        style.before(loop, [f"let {head} = 0;"]),
        replace(checks[0], f"{head} < {variable.name}.length"),
        replace(call, f"{variable.name}[{head}++]"),
        *([replace(bound.parent, bound.text)] if bound and bound.parent else []),
    ]


def _is_handed_on(use: Name) -> bool:
    return not (is_written(use) or isinstance(use.parent, Field | Loop | Spread | Index))
