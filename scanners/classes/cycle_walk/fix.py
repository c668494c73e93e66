"""A visited set for a walk that can meet a cycle."""

import re

from scanners.classes.cycle_walk.visits import recursion_key, step_in, step_key
from scanners.cost.facts import Project
from scanners.fixes.draft import Draft
from scanners.fixes.edits import Edit, Patch, replace
from scanners.fixes.interference import reads_of
from scanners.fixes.recursion import appended, self_calls, visited_key
from scanners.fixes.safety import is_path, need, quoted
from scanners.fixes.site import Site, statement_of
from scanners.fixes.style import NoFix, Style
from scanners.fixes.values import reads_rows
from scanners.lanes.binding import bound_names
from scanners.lanes.normal import form_of
from scanners.lanes.tables import Kind, Op
from scanners.lanes.tree import (
    Assign,
    Binary,
    Block,
    Call,
    Constant,
    Emit,
    Exit,
    Field,
    Function,
    If,
    Index,
    Loop,
    Name,
    Node,
    Spread,
    Template,
)
from scanners.resolve.bodies import results_of
from scanners.resolve.effects import BINDING, Effects
from scanners.resolve.library import number_in

_TAKES = ("pop", "popleft", "shift")


def fix_cycle(site: Site) -> Patch:
    """A walk that collects passes over a repeat. One that seeks an end has no answer to give, and raises."""
    draft = Draft(site, site.operation)
    if site.target.shape == "recursion":
        return _guard_recursion(draft)
    if site.loop is None or not isinstance(site.loop.body, Block) or not site.loop.body.statements:
        raise NoFix("the loop's body is not a block of statements")
    return _guard_loop(draft, site.loop, site.loop.body)


def _refusal(style: Style, seen: str, key: str, action: str = "") -> list[str]:
    message = style.quoted("the references form a cycle" if style.is_python else "The references form a cycle")
    if style.is_python:
        # An object's `id` is given to another once it is freed, so the object is kept too.
        note = f"{seen}[{key}] = {key[3:-1]}" if key.startswith("id(") else f"{seen}.add({key})"
        return [f"if {key} in {seen}:", f"\t{action or f'raise ValueError({message})'}", note]
    return [f"if ({seen}.has({key})) {action or f'throw new Error({message})'};", f"{seen}.add({key});"]


def _empty(style: Style, key: str) -> tuple[str, str]:
    """The value that the record of visits starts as, and its type in Python."""
    if not style.is_python:
        return f"new Set{style.typed('<unknown>')}()", ""
    return ("{}", "dict[int, object]") if key.startswith("id(") else ("set()", "set[object]")


def _patch(draft: Draft, edits: list[Edit], region: Node, key: str, skips: bool, branches: bool) -> Patch:
    project = draft.project
    links = [each for each in region.find(Field) if project.relations.self_key(each.name, each.module.lane)]
    draft.keep((read for each in links for read in reads_of(project, each) if read.field != BINDING), region.walk())
    if not draft.style.is_python:
        fetches = any(project.library.stored(each) for each in region.find(Call))
        records = {each.owner.id for each in region.find(Field) if isinstance(each.owner, Name)}
        if key.endswith("._id") or (fetches and key in records):
            draft.assume(f"`{key}` is the very same value each time that a record is read")
    keys = [project.relations.self_key(each.name, each.module.lane) for each in links]
    is_tree = bool(keys) and not any(each and each.has_many_parents for each in keys)
    visits_once = branches and skips
    if visits_once and not is_tree and not _is_blind_to_repeats(project, region):
        draft.assume("a record that two paths lead to should be handled once, and no longer once for each path")
    action = "skip one that comes up again" if skips else "raise an error when one comes up again"
    return draft.patch(edits, f"Remember the records visited, and {action}.", visits_once)


def _is_blind_to_repeats(project: Project, region: Node) -> bool:
    """Whether all that the walk does with a record is to put something in a set, or on its own worklist."""
    effects = project.shared(Effects)
    taken = {form_of(each.receiver) for each in region.find(Call) if each.name in _TAKES and each.receiver}
    for node in region.walk():
        if (isinstance(node, Emit) and node.is_yield) or (isinstance(node, Assign) and node.op):
            return False
        is_result = isinstance(node, Exit) and node.scope is region and node.value is not None
        if is_result and isinstance(node, Exit) and node.value and project.types.kind(node.value) is Kind.LIST:
            return False
        is_own = isinstance(node, Call) and (
            project.calls.callee(node) is region or (node.receiver and form_of(node.receiver) in taken)
        )
        is_set = isinstance(node, Call) and node.receiver and project.types.kind(node.receiver) is Kind.SET
        is_unknown = isinstance(node, Call) and not project.library.use(node) and not project.library.stored(node)
        if not (is_own or is_set) and (is_unknown or any(each.field != BINDING for each in effects.at(node))):
            return False
    return True


def _collects(project: Project, statement: Node) -> bool:
    for node in statement.walk():
        grows = any(project.variance.grows(each) for each in project.variables.changes(node))
        is_count = isinstance(node, Assign) and bool(node.op) and number_in(node.value) is not None
        if (grows and not is_count) or (isinstance(node, Emit) and node.is_yield):
            return True
    return False


def _guard_loop(draft: Draft, loop: Loop, body: Block) -> Patch:
    site, style = draft.site, draft.style
    seen, branches = style.name("visited"), site.target.shape == "worklist"
    if branches:
        skips, (key, guard) = True, _worklist_guard(site, style, loop, body.statements[0], seen)
    else:
        steps = [step for each in body.statements if (step := step_in(each, loop))]
        need(len(steps) == 1, "no single statement of the loop leads to the next record")
        key, collecting = step_key(site, *steps[0]), [each for each in body.statements if _collects(site.project, each)]
        skips = bool(collecting)
        for call in steps[0][1].find(Call):
            if not (site.project.library.use(call) or reads_rows(site.project, call)):
                draft.assume(f"{quoted(call.callee)} has no state, so that a value which comes up again means a cycle")
        first = min([statement_of(steps[0][0]), *collecting], key=lambda each: each.start)
        guard = [style.before(first, _refusal(style, seen, key, "break" * skips))]
    return _patch(
        draft, [style.before(loop, [style.constant(seen, *_empty(style, key))]), *guard], loop, key, skips, branches
    )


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


def _guard_recursion(draft: Draft) -> Patch:
    site, style = draft.site, draft.style
    function, calls = self_calls(site)
    need(len(calls) == 1 and site.operation.holds(calls[0]), f"`{function.name}` calls itself in more than one place")
    key, seen = recursion_key(site, function, calls[0]), style.name("visited")
    branches = any(isinstance(each, Loop) and function.holds(each) for each in calls[0].ancestors())
    nothing = _result_for_a_repeat(site.project, function, calls[0])
    need(
        nothing is not None or not branches,
        "it is not clear what the walk should give for a record that comes up again",
    )
    lines = _refusal(style, seen, key, "" if nothing is None else f"return {nothing}".strip())
    empty, annotation = _empty(style, key)
    if style.is_python:
        lines = [f"if {seen} is None:", f"\t{seen} = {empty}", *lines]
        parameter, argument = (
            f"{seen}{f': {style.optional(annotation)} = ' if style.is_typed else '='}None",
            f"{seen}={seen}",
        )
    else:
        parameter, argument = f"{seen} = {empty}", seen
    edits = [appended(function, "parameters", parameter), style.before(_anchor(site, function, calls[0], key), lines)]
    return _patch(
        draft, [*edits, appended(calls[0], "arguments", argument)], function, key, nothing is not None, branches
    )


def _anchor(site: Site, function: Function, call: Call, key: str) -> Node:
    """The statement before which a repeat is noticed: the first that collects or recurses, once the key can be read."""
    statements = [each for each in function.body.children() if each]
    last = next(each for each in statements if each.holds(call))
    names = set(re.findall(r"[\w$]+", key))
    targets = ((each, one.target) for each in statements if each.start < last.start for one in each.find(Assign))
    made = [each for each, target in targets if any(name.id in names for name, _ in bound_names(target))]
    later = (each for each in statements if each.start <= last.start and (not made or each.start > made[-1].start))
    return next(each for each in later if each is last or _collects(site.project, each))


def _result_for_a_repeat(project: Project, function: Function, call: Call) -> str | None:
    """What adds nothing to the caller's result: empty for a bare `return`, None if there is no such value."""
    results, is_python = results_of(function), function.home.lane.name == "python"
    if not results:
        return ""
    returned = {form_of(each) for each in results if each is not call}
    given = next((each for each in function.parameters if returned == {form_of(each.target)}), None)
    if given and _collects(project, function):
        return given.name  # The accumulator that every call is handed.
    if any(each is call for each in results):
        return None  # The answer is that of the last record, and a cycle has none.
    kinds = {
        project.types.resolve(function.returns, function.home).kind or project.types.declared(each).kind
        for each in results
    }
    if any(isinstance(each, Constant) and each.value is True for each in results) and _is_searching(call):
        return "False" if is_python else "false"
    is_merged = isinstance(call.parent, Spread | Binary | Template) or bool(
        project.library.does(call.parent, Op.EXTEND, Op.CONCAT)
    )
    is_merged |= call.scope.loop is not None and call.scope.loop.method == "flatMap"
    is_merged |= isinstance(call.parent, Loop) and call.parent.source is call
    empties = {Kind.LIST: "[]", Kind.STRING: Style(call).quoted(""), Kind.SET: "set()" if is_python else "new Set()"}
    known = kinds - {None}
    return empties.get(kind) if is_merged and len(known) == 1 and (kind := known.pop()) else None


def _is_searching(call: Call) -> bool:
    """Whether the call is a search's next step, which one success ends."""
    loop = next((each for each in call.ancestors() if isinstance(each, Loop)), None)
    is_any = loop is not None and (
        loop.method == "some" or (isinstance(loop.parent, Call) and loop.parent.name == "any")
    )
    return (
        is_any or (isinstance(call.parent, If) and call.parent.test is call) or getattr(call.parent, "op", "") == "or"
    )
