"""Does the work once, above the loop."""

import re

from scanners.classes.invariant_recompute.waiting import must_wait
from scanners.fixes.draft import Draft
from scanners.fixes.edits import Patch, replace
from scanners.fixes.hoist import Hoist
from scanners.fixes.safety import (
    is_path,
    is_read,
    is_test,
    is_written,
    local_variable,
    need,
    result_of,
)
from scanners.fixes.site import Site, is_statement_list, statement_of
from scanners.fixes.style import NoFix, Style, noun, singular
from scanners.fixes.syntax import source_of
from scanners.lanes.tree import (
    Assign,
    Binary,
    Call,
    Collection,
    Constant,
    Field,
    Loop,
    Name,
    Node,
    Pattern,
    Spread,
    Template,
    This,
)
from scanners.resolve.bodies import emitted

_SCALARS = ("max", "min", "sum", "join")
_REORDERING = ("sort", "toSorted", "sorted", "toReversed", "filter", "slice", "list", "tuple")
_OF_RECEIVER = ("sort", "toSorted")
_SHARED = "the result may be kept or changed, and all rounds would then share it: give each a copy"
_ADJECTIVES = {"RegExp": "pattern", "compile": "pattern", "sort": "sorted", "toSorted": "sorted", "frozenset": "set"}


def fix_invariant(site: Site) -> Patch:
    value, loop = invariant_value(site), site.loop
    if loop is None or not loop.holds(value):
        raise NoFix("the work is in a function that the loop calls: pass its result in instead")
    need(site.target.shape != "inner-loop", "the repeated work is a loop of statements, and not one expression")
    if not site.operation.holds(value) and not value.holds(site.operation):
        return _read_once(site, loop, value)
    if not isinstance(value, Call | Loop):
        raise NoFix
    draft = Draft(site, loop)
    style, hoist, module = draft.style, Hoist(draft, loop), loop.module
    verb = value.name if isinstance(value, Call) else value.method
    _check_invariant(hoist, value, verb)
    need(verb in _SCALARS or _is_only_read(value), _SHARED)
    if must_wait(draft, hoist, loop, value):
        return _on_first_use(draft, hoist, value, verb)
    assign = value.parent
    if (
        isinstance(assign, Assign)
        and isinstance(assign.target, Name)
        and not assign.op
        and is_statement_list(assign.parent)
    ):
        variable = local_variable(assign.target)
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
            end = module.source.find(b"\n", end) % (len(module.source) + 1)  # With its comment.
            lines = module.source[start:end].decode().rstrip().replace("\r\n", "\n").split(f"\n{indent}")
            edits = [*hoist.declare(lines), style.without(assign)]
            return draft.patch(edits, f"Compute `{variable.name}` once, above the loop.")
    name = _name(style, value, verb)
    line = style.constant(name, source_of(value, False))
    edits = [*hoist.declare([line]), replace(value, name)]
    return draft.patch(edits, f"Compute it once, as `{name}`, above the loop.")


def invariant_value(site: Site) -> Node:
    """The flagged expression, with the calls chained on it that sort it in place; or the read of its getter."""
    if read := _getter_read(site):
        return read
    value = site.operation.value if isinstance(site.operation, Assign) and site.operation.value else site.operation
    while (outer := value.parent.parent if isinstance(value.parent, Field) else value.parent) and _sorts(outer):
        value = outer
    return _pattern_around(value) or value


def _pattern_around(value: Node) -> Call | None:
    """The `new RegExp` or `re.compile` whose text is made of the value and constants."""
    while isinstance(part := value.parent, Template | Binary | Call):
        if not all(
            each is value or isinstance(each, Constant)
            for each in (part.args if isinstance(part, Call) else part.children())
        ):
            return None
        if isinstance(part, Call):
            return part if part.callee.text in ("RegExp", "re.compile") and not part.named else None
        value = part
    return None


def _getter_read(site: Site) -> Field | None:
    """The loop's one `this.total`, where the work is in that getter of the same class."""
    getter, loop = site.operation.scope, site.loop
    if (
        loop is None
        or getter.role != "getter"
        or getter.holds(loop)
        or not getter.owner
        or not getter.owner.holds(loop)
    ):
        return None
    reads = [each for each in loop.find(Field) if each.name == getter.name and isinstance(each.owner, This)]
    return reads[0] if len(reads) == 1 else None


def _read_once(site: Site, loop: Loop, read: Node) -> Patch:
    getter, work, draft = site.operation.scope, site.operation, Draft(site, loop)
    need(result_of(getter) is work and len(site.project.calls.methods_named(getter.name, getter.home)) <= 1)
    is_total = isinstance(work, Loop) and work.method == "reduce" and isinstance(work.seed, Constant)
    need(is_total or (isinstance(work, Call) and work.name in ("sum", "join")) or is_read(read), _SHARED)
    style, hoist = draft.style, Hoist(draft, loop)
    hoist.check(work)
    hoist.check_guards(read, [read], may_raise=True)
    name = style.name(getter.name)
    line = style.constant(name, read.text)
    edits = [*hoist.declare([line]), replace(read, name)]
    return draft.patch(edits, f"Read `{read.text}` once, above the loop.")


def _name(style: Style, value: Node, verb: str) -> str:
    subject = value.args[0] if isinstance(value, Call) and value.args and verb not in _OF_RECEIVER else value
    word = _ADJECTIVES.get(verb, verb or "items")
    computed = (each for one in subject.find(Loop) for each in emitted(one) if isinstance(each, Field))
    if word in ("max", "min", "sum") and (part := next(computed, None)):
        return style.name("total" if word == "sum" else word, part.name)
    if word in ("sorted", "max", "min"):
        return style.name(word, noun(subject) if word == "sorted" else singular(noun(subject)))
    return style.name(singular(noun(subject)), "total" if word == "sum" else word)


def _is_only_read(value: Call | Loop) -> bool:
    assign = value.parent
    if not isinstance(assign, Assign) or assign.op or not is_statement_list(assign.parent):
        return is_read(value)
    if isinstance(assign.target, Pattern):  # It takes out elements, which must not be new ones that rounds would share.
        return _reorders(value)
    return all(is_read(use) or is_test(use) or is_written(use) for use in local_variable(assign.target).uses)


def _reorders(value: Node | None) -> bool:
    """Whether its elements are those of a collection that is there already."""
    if isinstance(value, Loop):
        return value.method in _REORDERING and _reorders(value.source)
    if isinstance(value, Call):
        return value.name in _REORDERING and _reorders(value.receiver or next(iter(value.args), None))
    if isinstance(value, Collection):
        return all(isinstance(each, Spread) and _reorders(each.value) for each in value.items)
    return is_path(value)


def _on_first_use(draft: Draft, hoist: Hoist, value: Node, verb: str) -> Patch:
    style = draft.style
    name, text = _name(style, value, verb), source_of(value, False)
    if style.is_python:
        first_use = style.before(statement_of(value), [f"if {name} is None:", f"\t{name} = {text}"])
        edits = [*hoist.declare([f"{name} = None"]), first_use, replace(value, name)]
    else:
        edits = [
            *hoist.declare([f"let {name}{style.typed(': RegExp | undefined') * (verb == 'RegExp')};"]),
            replace(value, f"({name} ??= {text})"),
        ]
    return draft.patch(edits, f"Compute it once, as `{name}`, on first use.")


def _sorts(node: Node) -> bool:
    return (node.name if isinstance(node, Call) else node.method if isinstance(node, Loop) else "") == "sort"


def _check_invariant(hoist: Hoist, value: Call | Loop, verb: str) -> None:
    need(not (isinstance(value, Loop) and value.text.startswith("(")), "a generator can be read only once")
    if verb == "RegExp" and isinstance(value, Call):
        is_stateless = all(isinstance(each, Constant) and not re.search("[gy]", each.text) for each in value.args[1:])
        need(is_stateless, "a pattern with the flag `g` or `y` remembers where it stopped")
    if verb != "sort":
        return hoist.check(value)
    copy = value.source if isinstance(value, Loop) else value.receiver
    need(copy and not isinstance(copy, Name | Field), "it sorts in place")
    for part in filter(None, [copy, *([value.body] if isinstance(value, Loop) else value.args)]):
        hoist.check(part, [value])
    return None
