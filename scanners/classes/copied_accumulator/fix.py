"""Adds to the accumulator in place, where nothing else can hold it."""

from collections.abc import Sequence
from dataclasses import dataclass

from scanners.classes.copied_accumulator.buckets import appended_to_bucket, bucket_lines
from scanners.fixes.bodies import is_statement, rewritten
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
    uses_variable,
    values_of,
)
from scanners.fixes.site import Site
from scanners.fixes.style import NoFix, Style
from scanners.fixes.syntax import indent_at, source_of, syntax_at
from scanners.lanes.binding import Variable
from scanners.lanes.tables import Kind
from scanners.lanes.tree import (
    Assign,
    Binary,
    Call,
    Cast,
    Collection,
    Constant,
    Exit,
    Function,
    Loop,
    Name,
    Node,
    Pair,
    Parameter,
    Spread,
)

_IN_PLACE = "Add to `{}` in place instead of copying it."
_BORROWED = "`{}` may start as a value that other code holds: copy it once before the loop."
_KEPT = "Other code may keep `{}` during the loop, and would see later additions: give it a copy."


@dataclass(frozen=True)
class Copy:
    """An expression that makes a new container from an old one and some more."""

    node: Node
    old: Node
    kind: Kind | None  # None where the operator does not show it.
    additions: list[tuple[Node, bool]]  # Each with whether it is a container of additions.


def fix_accumulator(site: Site) -> Patch:
    operation, style = site.operation, Style(site.operation)
    if isinstance(operation, Call) and operation.callee.text == "sum":
        edits, summary = _chained(operation, style), "Chain the parts instead of adding them up."
    elif site.is_python and site.target.shape == "fold":
        edits, summary = _reduced(site, style), "Chain the parts instead of adding them up."
    else:
        copy = _copy(site)
        parent = copy.node.parent
        if isinstance(parent, Exit):
            edits = _fold(site, style, copy, parent)
        elif isinstance(parent, Assign) and isinstance(parent.target, Name):
            edits = _reassignment(site, style, copy, parent)
        else:
            need(copy.kind is Kind.LIST and [is_many for _, is_many in copy.additions] == [False])
            edits = appended_to_bucket(style, copy.node, copy.old, copy.additions[0][0])
        summary = _IN_PLACE.format(copy.old.text) if isinstance(copy.old, Name) else "Append to the bucket in place."
        if edits[0].text.startswith("Object.fromEntries("):
            summary = "Build the object at once, with `Object.fromEntries`."
    return Patch(style.module.path, style.module.source, edits, summary)


def _chained(call: Call, style: Style) -> list[Edit]:
    return _chain(style, call, call.args[0], call.args[1] if len(call.args) == 2 else call.keyword("start"))


def _reduced(site: Site, style: Style) -> list[Edit]:
    """`reduce(lambda total, part: total + part, parts, [])`, or with `operator.add`."""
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
    return _chain(style, callback.loop, callback.loop.source, callback.loop.seed)


def _chain(style: Style, whole: Node, parts: Node, start: Node | None) -> list[Edit]:
    if not (isinstance(start, Collection) and is_empty(start)):
        raise NoFix
    chain, imports = style.imported("itertools", "chain")
    is_generator = isinstance(parts, Loop) and parts.text.startswith("(")
    argument = parts.text if is_generator else f"({source_of(parts, False)})"
    return [replace(whole, f"{start.kind.value}({chain}.from_iterable{argument})"), *imports]


def _copy(site: Site) -> Copy:
    node: Node | None = site.operation
    node = node.value if isinstance(node, Assign) and not node.op else node.parent if isinstance(node, Spread) else node
    if isinstance(node, Call) and node.name == "set" and len(node.args) == 2:
        node = node.args[1]
    if isinstance(node, Collection) and _class_of(node.parent):
        node = node.parent
    if isinstance(node, Call) and _class_of(node):
        return _copy_of_class(node)
    if isinstance(node, Collection) and node.items and isinstance(node.items[0], Spread):
        return Copy(node, node.items[0].value, node.kind, _added(node.items[1:]))
    if isinstance(node, Call) and node.callee.text == "Object.assign" and len(node.args) == 3:
        need(node.args[0].text == "{}")
        return Copy(node, node.args[1], Kind.MAP, _parts(node.args[2]))
    if isinstance(node, Binary) and node.op in ("+", "|") and site.is_python:
        return Copy(node, node.left, Kind.LIST if node.op == "+" else None, _parts(node.right))
    if isinstance(node, Call) and node.receiver and node.name in ("concat", "union") and len(node.args) == 1:
        need(site.is_python == (node.name == "union") and not isinstance(node.args[0], Spread))
        return Copy(node, node.receiver, Kind.SET if site.is_python else Kind.LIST, _parts(node.args[0]))
    raise NoFix


def _class_of(value: Node | None) -> str:
    """The class, if the value is JavaScript's `new Map(...)` or `new Set(...)`."""
    if isinstance(value, Cast):
        return _class_of(value.value)
    return value.name if isinstance(value, Call) and value.form == "new" and value.name in ("Map", "Set") else ""


def _copy_of_class(call: Call) -> Copy:
    """`new Map([...old, [key, value]])` and `new Set([...old, item])`"""
    items = call.args[0].items if len(call.args) == 1 and isinstance(call.args[0], Collection) else ()
    if not (items and isinstance(items[0], Spread)):
        raise NoFix
    return Copy(call, items[0].value, Kind.MAP if call.name == "Map" else Kind.SET, _added(items[1:]))


def _added(items: Sequence[Node]) -> list[tuple[Node, bool]]:
    return [(each.value, True) if isinstance(each, Spread) else (each, False) for each in items]


def _class_addition(style: Style, copy: Copy, addition: Node, is_many: bool) -> str:
    old, text = copy.old.text, source_of(addition, False)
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


def _parts(addition: Node) -> list[tuple[Node, bool]]:
    if isinstance(addition, Collection) and len(addition.items) == 1 and not isinstance(addition.items[0], Spread):
        return [(addition.items[0], False)]
    return [(addition, True)]


def _additions(site: Site, style: Style, copy: Copy, kind: Kind | None) -> list[str]:
    """The statements that add to the old container what the copy added."""
    old, lines = copy.old.text, []
    variable = local_variable(copy.old)
    need(kind in (Kind.LIST, Kind.SET, Kind.MAP) and copy.additions)
    need(
        not any(uses_variable(each, variable) for each, is_many in copy.additions if is_many or len(copy.additions) > 1)
    )
    if bucket := _in_bucket(style, copy):
        return bucket
    for addition, is_many in copy.additions:
        text = source_of(addition, False)
        if isinstance(addition, Spread):
            need(not uses_variable(addition, variable))
            is_many = True
        if _class_of(copy.node):
            lines.append(_class_addition(style, copy, addition, is_many))
        elif isinstance(addition, Pair):
            lines.append(
                f"{old}{_entry(addition, style)} = {source_of(addition.value, False)}{';' * (not style.is_python)}"
            )
        elif style.is_python:
            lines.append(f"{old}.{(('append', 'extend') if kind is Kind.LIST else ('add', 'update'))[is_many]}({text})")
        elif kind is Kind.MAP:
            lines.append(f"Object.assign({old}, {text});")
        elif is_many:
            # `concat` also takes a single value. Spreading into `push` would overflow the stack on a long array.
            is_certain = not isinstance(copy.node, Call) or is_list(site, addition)
            item = style.name("item")
            lines.append(f"for (const {item} of {text if is_certain else f'[{text}].flat()'}) {old}.push({item});")
        else:
            lines.append(f"{old}.push({text});")
    return lines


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


def _entry(pair: Pair, style: Style) -> str:
    need(not isinstance(pair.value, Function))
    is_bare = not style.is_python and isinstance(pair.key, Constant) and pair.key.text.isidentifier()
    return f".{pair.key.text}" if is_bare else f"[{source_of(pair.key, False)}]"


def _check_unshared(variable: Variable, loop: Loop, at: Node) -> None:
    """Until the loop is over, nothing else may hold the container or be going over it."""
    for use in variable.uses:
        if use.start < loop.end or use.scope is not variable.function:
            is_later = use.start > loop.end and use.scope.loop
            need(is_read(use) or is_test(use) or is_written(use) or is_later, _KEPT.format(variable.name))
            is_walked = isinstance(use.parent, Loop) and use.parent.holds(at) and use.parent.source is use
            need(
                not is_walked, f"A loop is going over `{variable.name}`, and would reach the additions: give it a copy."
            )


def _reassignment(site: Site, style: Style, copy: Copy, assign: Assign) -> list[Edit]:
    variable = local_variable(assign.target)
    need(isinstance(copy.old, Name) and copy.old.variable is variable and is_statement(assign))
    first, *others = values_of(variable)
    need(is_fresh(first), _BORROWED.format(variable.name))
    need(all(map(is_fresh, others)))
    _check_unshared(variable, outermost_loop(assign, variable), assign)
    kind = site.project.types.kind(first) if first else None
    need(copy.kind in (kind, None) and all(_class_of(each) == _class_of(copy.node) for each in (first, *others)))
    edits = rewritten(style, assign, _additions(site, style, copy, kind))
    declaration = variable.definitions[0].node
    if (
        len(others) == 1
        and declaration.text.startswith("let ")
        and style.statement(declaration)[1] <= declaration.end + 1
    ):
        edits.append(Edit(declaration.start, declaration.start + len("let"), "const"))
    return edits


def _fold(site: Site, style: Style, copy: Copy, result: Exit) -> list[Edit]:
    callback, variable = result.scope, local_variable(copy.old)
    loop = callback.loop
    if loop is None or loop.source is None or site.is_python:
        raise NoFix
    need(not is_path(loop.seed), _BORROWED.format(variable.name))
    need(loop.method == "reduce" and is_fresh(loop.seed) and variable.definitions[0].source == "accumulator")
    need(len(variable.definitions) == 1 and _class_of(loop.seed) == _class_of(copy.node))
    is_unshared = all(is_read(use) or isinstance(use.parent, Exit | Parameter) for use in variable.uses)
    need(is_unshared, _KEPT.format(variable.name))
    need(
        all(
            each.value
            and (
                each.value.text == variable.name
                or (is_fresh(each.value) and _class_of(each.value) == _class_of(copy.node))
            )
            for each in callback.find(Exit)
            if each.scope is callback
        )
    )
    if callback.body is not result:
        return [style.instead(result, [*_additions(site, style, copy, copy.kind), f"return {variable.name};"])]
    entry = copy.additions[0][0] if len(copy.additions) == 1 else None
    if (
        isinstance(entry, Pair)
        and is_empty(loop.seed)
        and len(variable.uses) <= 2
        and not uses_variable(entry, variable)
    ):
        parameters = ", ".join(each.text for each in callback.parameters[1:])
        key = _entry(entry, style)
        pair = f"[{key[1:-1] if key[0] == '[' else style.quoted(key[1:])}, {source_of(entry.value, False)}]"
        cast = (
            f" as {loop.seed.text.partition(' as ')[2]}"
            if isinstance(loop.seed, Cast) and " as " in loop.seed.text
            else ""
        )
        built = f"Object.fromEntries({source_of(loop.source)}.map(({parameters}) => {pair}))"
        return [replace(loop, built + cast if isinstance(loop.parent, Assign | Exit) else built)]
    body = syntax_at(style.module, callback.start, callback.end).child_by_field_name("body")
    if body is None:
        raise NoFix
    lines = [*_additions(site, style, copy, copy.kind), f"return {variable.name};"]
    block = style.lines(["{", *(f"\t{line}" for line in lines), "}"], indent_at(style.module.source, body.start_byte))
    return [Edit(body.start_byte, body.end_byte, block)]
