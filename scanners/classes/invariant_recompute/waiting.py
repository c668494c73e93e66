"""Whether work that is the same in every round must wait for its first use, and whether it can."""

from collections.abc import Sequence

from scanners.fixes.draft import Draft
from scanners.fixes.guards import GUARDED
from scanners.fixes.hoist import Hoist, is_conditional
from scanners.fixes.safety import (
    is_path,
    is_plain,
    need,
    quoted,
)
from scanners.fixes.site import Site, statement_of
from scanners.fixes.style import NoFix, Style
from scanners.fixes.syntax import syntax_at
from scanners.fixes.values import is_declared_required, is_key, missing_part, unchecked_source
from scanners.lanes.tree import (
    ELEMENT,
    Assign,
    Call,
    Constant,
    Emit,
    Exit,
    If,
    Index,
    Loop,
    Node,
    Spread,
    Step,
)
from scanners.resolve.bodies import emitted

_TAKE_ANY_ITEMS = ("list", "tuple", "Set", "Array.from", "Math.max", "Math.min")


def must_wait(draft: Draft, hoist: Hoist, loop: Loop, value: Node) -> bool:
    """Whether doing the work above the loop could raise where, or before, the loop would have."""
    site, copied = draft.site, _copied(draft.site, value)
    doubt = _doubt(site, loop, value, copied)
    may_raise = site.is_python or bool(doubt or missing_part(site.project, value, must_be_declared=True))
    try:
        hoist.check_guards(value, [copied or value], may_raise=copied is None and may_raise)
    except NoFix:
        need(_can_wait(site, loop, value), GUARDED)
        return True
    # A missing key would raise before the loop's source has had its effects.
    overtakes = site.is_python and any(value.find(Index)) and loop.source is not None and not is_plain(loop.source)
    if (doubt or overtakes) and _can_wait(site, loop, value):
        return True
    if doubt:
        draft.assume(f"{doubt}: the work is now done even if the loop has no rounds")
    return False


def _doubt(site: Site, loop: Loop, value: Node, copied: Node | None) -> str:
    """What must be true for the work not to raise; empty if the code shows that it cannot."""
    project = site.project
    for each in value.walk():
        use = project.library.use(each)
        source = each.children()[0] if isinstance(each, Loop | Spread) else use.subject if use else None
        is_looped_over = source and loop.source and source.text == loop.source.text
        if (
            isinstance(each, Call)
            and each.name in ("RegExp", "compile")
            and not all(isinstance(one, Constant) for one in each.args)
        ):
            return f"{quoted(each.args[0])} is always a valid pattern"
        if site.is_python and source and getattr(each, "method", getattr(each, "name", "")) in ("max", "min"):
            if not (isinstance(each, Call) and (each.keyword("default") or len(each.args) > 1)):
                return f"{quoted(source)} is never empty"
        elif isinstance(each, Loop) and each.method == "reduce" and source and each.seed is None:
            return f"{quoted(source)} is never empty"
        elif source and not is_looped_over and unchecked_source(project, source):
            return f"{quoted(source)} is always a well-formed list"
    subject = site.subject
    if copied or subject is None or (loop.source and subject.text == loop.source.text):
        return ""  # With no rounds, there is then no element to raise on.
    if part := missing_part(project, value, must_be_declared=True):
        return f"{quoted(part)} is never missing"
    if not site.is_python:
        return ""
    computed = [each for one in value.find(Loop) for each in emitted(one)]
    operands: list[tuple[Node, Sequence[Step]]] = [(each, ()) for each in computed] or [(subject, (ELEMENT,))]
    is_sound = all(is_declared_required(project, node, *steps) for node, steps in operands)
    return "" if is_sound else f"no element of {quoted(subject)} makes {quoted(value)} raise"


def _can_wait(site: Site, loop: Loop, value: Node) -> bool:
    statement = statement_of(value)
    if not site.is_python:  # TypeScript infers a bare `let` only in its own function.
        return value.start > statement.start and (
            value.scope is loop.scope or getattr(value, "name", "") == "RegExp" or not Style(loop).is_typed
        )
    if statement is loop or not loop.holds(statement) or value.scope is not loop.scope:
        return False
    # The assignment goes before the statement, which must then be sure to reach the value, with nothing done first.
    around = [each for each in value.ancestors() if statement.holds(each)]
    earlier = (each for each in statement.walk() if each.end <= value.start and isinstance(each, Call | Assign))
    return (
        isinstance(statement, Assign | Call | If | Exit | Emit)
        and not statement.text.startswith(("elif", "assert"))
        and not any(isinstance(each, Loop) and not (each.source and each.source.holds(value)) for each in around)
        and not any(is_conditional(value, each) for each in around)
        and not _is_in_chain(value, statement)
        and all(map(is_plain, earlier))
    )


def _is_in_chain(value: Node, statement: Node) -> bool:
    """`low < size < max(sizes)` stops at the first comparison that fails."""
    syntax = syntax_at(value.module, value.start, value.end).parent
    while syntax and syntax.start_byte >= statement.start:
        if syntax.type == "comparison_operator" and syntax.named_child_count > 2:
            return True
        syntax = syntax.parent
    return False


def _copied(site: Site, value: Node) -> Node | None:
    """The collection, if the value only goes over one and no element can make that raise."""
    if not (isinstance(value, Call) and len(value.args) == 1):
        return None
    source = value.args[0].value if isinstance(value.args[0], Spread) else value.args[0]
    if value.callee.text in ("set", "frozenset"):
        is_safe = is_key(site.project, source, ELEMENT) and not unchecked_source(site.project, source, ELEMENT)
    else:
        is_safe = value.callee.text in _TAKE_ANY_ITEMS
    return source if is_safe and is_path(source) else None
