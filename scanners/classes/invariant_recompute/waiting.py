"""Whether work that is the same in every round must wait for its first use, and whether it can."""

from scanners.fixes.guards import GUARDED
from scanners.fixes.hoist import Hoist, is_conditional
from scanners.fixes.safety import (
    SCALARS,
    elements_of,
    is_hashable,
    is_path,
    is_plain,
    need,
)
from scanners.fixes.site import Site, statement_of
from scanners.fixes.style import NoFix, Style
from scanners.fixes.syntax import syntax_at
from scanners.lanes.tree import (
    ELEMENT,
    Assign,
    Call,
    Emit,
    Exit,
    If,
    Index,
    Loop,
    Node,
    Spread,
)

_TAKE_ANY_ITEMS = ("list", "tuple", "Set", "Array.from", "Math.max", "Math.min")


def must_wait(site: Site, hoist: Hoist, loop: Loop, value: Node) -> bool:
    """Whether doing the work above the loop could raise where, or before, the loop would have."""
    copied = _copied(site, value)
    try:
        hoist.check_guards(value, [copied or value], may_raise=copied is None)
    except NoFix:
        need(_can_wait(site, loop, value), GUARDED)
        return True
    fails_if_empty = isinstance(value, Call) and value.callee.text in ("max", "min") and not value.keyword("default")
    # A missing key would raise before the loop's source has had its effects.
    overtakes = site.is_python and any(value.find(Index)) and loop.source is not None and not is_plain(loop.source)
    return (fails_if_empty or overtakes) and _can_wait(site, loop, value)


def _can_wait(site: Site, loop: Loop, value: Node) -> bool:
    statement = statement_of(value)
    if not site.is_python:  # TypeScript infers a bare `let` only in its own function.
        return value.start > statement.start and (value.scope is loop.scope or not Style(loop).is_typed)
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
        types = site.project.types
        is_safe = types.part(types.of(source), ELEMENT).kind in SCALARS
        is_safe = is_safe or any(is_hashable(site, each) for each in elements_of(source))
    else:
        is_safe = value.callee.text in _TAKE_ANY_ITEMS
    return source if is_safe and is_path(source) else None
