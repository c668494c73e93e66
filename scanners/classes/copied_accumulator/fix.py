"""Adds to the accumulator in place, where nothing else can hold it."""

import re

from scanners.classes.copied_accumulator.buckets import appended_to_bucket, bucket_lines
from scanners.classes.copied_accumulator.copies import Copy, class_of, copy_at, entry_of
from scanners.classes.copied_accumulator.declared import Declared
from scanners.fixes.bodies import is_statement, rewritten
from scanners.fixes.draft import Draft
from scanners.fixes.edits import Edit, Patch, replace
from scanners.fixes.safety import (
    is_empty,
    is_fresh,
    is_list,
    is_path,
    is_read,
    is_test,
    is_written,
    local_variable,
    need,
    outermost_loop,
    quoted,
    uses_variable,
    values_of,
)
from scanners.fixes.site import Site
from scanners.fixes.style import NoFix, Style
from scanners.fixes.syntax import dedented, indent_at, source_of, spans_lines_as_text, syntax_at
from scanners.fixes.values import unchecked_source
from scanners.lanes.binding import Variable
from scanners.lanes.tables import Kind
from scanners.lanes.tree import (
    ELEMENT,
    Assign,
    Binary,
    Call,
    Collection,
    Constant,
    Exit,
    Field,
    Function,
    If,
    Loop,
    Name,
    Node,
    Pair,
    Parameter,
    Spread,
    Step,
    Template,
)

_IN_PLACE = "Add to `{}` in place instead of copying it."
_BORROWED = "`{}` may start as a value that other code holds: copy it once before the loop"
_KEPT = "other code may keep `{}` during the loop, and would see later additions: give it a copy"


def fix_accumulator(site: Site) -> Patch:
    operation, draft = site.operation, Draft(site, site.operation)
    style = draft.style
    if isinstance(operation, Call) and operation.callee.text == "sum":
        edits, summary = _chained(operation, draft), "Chain the parts instead of adding them up."
    elif site.is_python and site.target.shape == "fold":
        edits, summary = _reduced(draft), "Chain the parts instead of adding them up."
    else:
        copy = copy_at(site)
        parent = copy.node.parent
        if isinstance(parent, Exit):
            edits = _fold(draft, copy, parent)
        elif isinstance(parent, If) and isinstance(parent.parent, Exit) and parent.then is copy.node:
            need(parent.otherwise and parent.otherwise.text == copy.old.text)
            edits = _fold(draft, copy, parent.parent)
        elif isinstance(parent, Assign) and isinstance(parent.target, Name):
            edits = _reassignment(draft, copy, parent)
        else:
            need(copy.kind is Kind.LIST and [is_many for _, is_many in copy.additions] == [False])
            edits = appended_to_bucket(style, copy.node, copy.old, copy.additions[0][0])
        summary = _IN_PLACE.format(copy.old.text) if isinstance(copy.old, Name) else "Append to the bucket in place."
    return draft.patch(edits, summary)


def _chained(call: Call, draft: Draft) -> list[Edit]:
    return _chain(draft, call, call.args[0], call.args[1] if len(call.args) == 2 else call.keyword("start"))


def _reduced(draft: Draft) -> list[Edit]:
    """`reduce(lambda total, part: total + part, parts, [])`, or with `operator.add`."""
    site, style = draft.site, draft.style
    callback = site.operation if isinstance(site.operation, Function) else site.operation.scope
    if callback.loop is None or callback.loop.source is None:
        raise NoFix
    adders = {
        each.local if each.member else f"{each.local}.{name}"
        for each in style.module.imports
        for name in ("add", "concat")
        if each.source == "operator" and each.member in (name, None)
    }
    need(callback.text in adders or " + ".join(each.name for each in callback.parameters) == callback.body.text)
    return _chain(draft, callback.loop, callback.loop.source, callback.loop.seed)


def _chain(draft: Draft, whole: Node, parts: Node, start: Node | None) -> list[Edit]:
    if not (isinstance(start, Collection) and is_empty(start)):
        raise NoFix
    _vouch_for_parts(draft, parts, ELEMENT)
    chain, imports = draft.style.imported("itertools", "chain")
    is_generator = isinstance(parts, Loop) and parts.text.startswith("(")
    argument = parts.text if is_generator else f"({source_of(parts, False)})"
    return [replace(whole, f"{start.kind.value}({chain}.from_iterable{argument})"), *imports]


def _class_addition(style: Style, copy: Copy, addition: Node, is_many: bool) -> str:
    old, text = copy.old.text, dedented(addition)
    if is_many and copy.kind is Kind.SET:
        item = style.name("item")
        return f"for (const {item} of {text}) {old}.add({item});"
    if is_many:
        entry = f"{style.name('key')}, {style.name('value')}"
        return f"for (const [{entry}] of {text}) {old}.set({entry});"
    if copy.kind is Kind.SET:
        return f"{old}.add({text});"
    pair = addition.items if isinstance(addition, Collection) and addition.kind is Kind.LIST else ()
    need(len(pair) == 2 and not any(isinstance(each, Spread) for each in pair))
    return f"{old}.set({', '.join(source_of(each, False) for each in pair)});"


def _vouch_for_parts(draft: Draft, node: Node, *steps: Step) -> None:
    """`+` refuses all but a list; what takes its place would split text into letters."""
    named = f"each element of {quoted(node)}" if steps else quoted(node)
    if source := unchecked_source(draft.project, node, *steps):
        draft.assume(f"{named} is always a list: it comes unchecked from {quoted(source)}")


def _additions(draft: Draft, copy: Copy, kind: Kind | None) -> tuple[list[str], list[Edit]]:
    """The statements that add to the old container what the copy added, and the edits that its type needs."""
    variable, style = local_variable(copy.old), draft.style
    need(kind in (Kind.LIST, Kind.SET, Kind.MAP) and copy.additions)
    is_read_again = any(
        uses_variable(each, variable) for each, is_many in copy.additions if is_many or len(copy.additions) > 1
    )
    need(not is_read_again, f"what is added is worked out from `{variable.name}` itself")
    need(not any(spans_lines_as_text(each) for each, _ in copy.additions), "what is added has text of several lines")
    declared = Declared(draft, variable)
    typing = declared.made_writable(is_object=kind is Kind.MAP and not style.is_python and not class_of(copy.node))
    if declared.takes_any_key and (bucket := _in_bucket(style, copy)):
        return bucket, typing
    statements = (_addition(draft, copy, kind, declared, *each) for each in copy.additions)
    return [line for each in statements for line in each.split("\n")], typing


def _addition(draft: Draft, copy: Copy, kind: Kind | None, declared: Declared, addition: Node, is_many: bool) -> str:
    style, old, text = draft.style, copy.old.text, dedented(addition)
    if isinstance(addition, Spread):
        need(not uses_variable(addition, local_variable(copy.old)))
        is_many = True
    if class_of(copy.node):
        return _class_addition(style, copy, addition, is_many)
    if isinstance(addition, Pair):
        if not style.is_python and not _is_never_the_prototype(draft, addition.key):
            draft.assume(f"{quoted(addition.key)} is never `__proto__`, which an assignment does not store")
        if not declared.takes_any_key:
            return f"Object.assign({old}, {{ {dedented(addition)} }});"
        return f"{old}{entry_of(addition, style)} = {dedented(addition.value)}{';' * (not style.is_python)}"
    if style.is_python:
        if is_many and isinstance(copy.node, Binary):
            _vouch_for_parts(draft, addition)
        return f"{old}.{(('append', 'extend') if kind is Kind.LIST else ('add', 'update'))[is_many]}({text})"
    if kind is Kind.MAP:
        if source := unchecked_source(draft.project, addition):
            draft.assume(f"{quoted(addition)} never has the key `__proto__`: it comes unchecked from {quoted(source)}")
        return f"Object.assign({old}, {text});"
    if not is_many:
        return f"{old}.push({text});"
    if isinstance(copy.node, Call) and (not is_list(draft.site, addition) or unchecked_source(draft.project, addition)):
        draft.assume(f"{quoted(addition)} is always an array: `concat` also takes a single value")
    item = style.element_name(addition)
    naming, items = "", text
    if "\n" in text or any(addition.find(Function)):  # Too much for a loop's head.
        items = style.name("added")
        naming = f"const {items} = {text};\n"
    # Spreading into `push` overflows on a long array.
    return f"{naming}for (const {item} of {items}) {old}.push({item});"


def _is_never_the_prototype(draft: Draft, key: Node) -> bool:
    """Whether the key is a constant, a number, a row's id, or text with a fixed part."""
    if isinstance(key, Constant) or (
        isinstance(key, Template) and any(isinstance(each, Constant) for each in key.parts)
    ):
        return True
    is_id = isinstance(key, Field) and re.fullmatch(r"_?id|\w+(Id|_id)", key.name) is not None
    return (is_id or draft.project.types.kind(key) is Kind.NUMBER) and not unchecked_source(draft.project, key)


def _in_bucket(style: Style, copy: Copy) -> list[str]:
    """`{ ...groups, [key]: [...(groups[key] ?? []), item] }` copies the bucket as well as the map."""
    pair = copy.additions[0][0] if len(copy.additions) == 1 else None
    bucket = pair.value if isinstance(pair, Pair) else None
    if not (isinstance(pair, Pair) and isinstance(bucket, Collection) and bucket.kind is Kind.LIST):
        return []
    if len(bucket.items) != 2 or not isinstance(old := bucket.items[0], Spread):
        return []
    try:
        return bucket_lines(style, copy.node, copy.old, pair.key, old.value, bucket.items[1])
    except NoFix:
        return []


def _check_unshared(variable: Variable, loop: Loop, at: Node) -> None:
    """Until the loop is over, nothing else may hold the container or be going over it."""
    for use in variable.uses:
        if use.start < loop.end or use.scope is not variable.function:
            is_later = use.start > loop.end and use.scope.loop
            need(is_read(use) or is_test(use) or is_written(use) or is_later, _KEPT.format(variable.name))
            is_walked = isinstance(use.parent, Loop) and use.parent.holds(at) and use.parent.source is use
            need(
                not is_walked, f"a loop is going over `{variable.name}`, and would reach the additions: give it a copy"
            )


def _reassignment(draft: Draft, copy: Copy, assign: Assign) -> list[Edit]:
    site, style = draft.site, draft.style
    variable = local_variable(assign.target)
    need(isinstance(copy.old, Name) and copy.old.variable is variable and is_statement(assign))
    first, *others = values_of(variable)
    need(is_fresh(first), _BORROWED.format(variable.name))
    need(all(map(is_fresh, others)), _BORROWED.format(variable.name))
    _check_unshared(variable, outermost_loop(assign, variable), assign)
    kind = site.project.types.kind(first) if first else None
    need(copy.kind in (kind, None) and all(class_of(each) == class_of(copy.node) for each in (first, *others)))
    lines, typing = _additions(draft, copy, kind)
    edits = [*rewritten(style, assign, lines), *typing]
    declaration = variable.definitions[0].node
    if (
        len(others) == 1
        and declaration.text.startswith("let ")
        and style.statement(declaration)[1] <= declaration.end + 1
    ):
        edits.append(Edit(declaration.start, declaration.start + len("let"), "const"))
    return edits


def _fold(draft: Draft, copy: Copy, result: Exit) -> list[Edit]:
    site, style = draft.site, draft.style
    callback, variable = result.scope, local_variable(copy.old)
    loop, choice = callback.loop, copy.node.parent if isinstance(copy.node.parent, If) else None
    if loop is None or loop.source is None or site.is_python:
        raise NoFix
    need(not is_path(loop.seed), _BORROWED.format(variable.name))
    need(loop.method == "reduce" and is_fresh(loop.seed) and variable.definitions[0].source == "accumulator")
    need(len(variable.definitions) == 1 and class_of(loop.seed) == class_of(copy.node))
    is_unshared = all(
        is_read(use) or isinstance(use.parent, Exit | Parameter) or use.parent is choice for use in variable.uses
    )
    need(is_unshared, _KEPT.format(variable.name))
    need(
        all(
            each.value
            and (
                each.value.text == variable.name
                or (is_fresh(each.value) and class_of(each.value) == class_of(copy.node))
            )
            for each in callback.find(Exit)
            if each.scope is callback and each is not result
        )
    )
    added, typing = _additions(draft, copy, copy.kind)
    if choice:  # `test ? [...all, row] : all`
        added = [f"if ({source_of(choice.test, False)}) {{", *(f"\t{line}" for line in added), "}"]
    lines = [*added, f"return {variable.name};"]
    if callback.body is not result:
        return [style.instead(result, lines), *typing]
    body = syntax_at(style.module, callback.start, callback.end).child_by_field_name("body")
    if body is None:
        raise NoFix
    block = style.lines(["{", *(f"\t{line}" for line in lines), "}"], indent_at(style.module.source, body.start_byte))
    return [Edit(body.start_byte, body.end_byte, block), *typing]
