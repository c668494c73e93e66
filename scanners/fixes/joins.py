"""CX-1 and CX-5: an inner loop that tests a key goes over the elements with that key alone, grouped once."""

import re
import textwrap
from dataclasses import dataclass

from scanners.fixes.edits import Edit, Patch, replace
from scanners.fixes.lookups import Indexing, result_of
from scanners.fixes.safety import is_path, is_plain, is_written, need, uses_variable
from scanners.fixes.site import Site
from scanners.fixes.style import NoFix, key_name, noun
from scanners.fixes.syntax import indent_at, source_of, syntax_at
from scanners.lanes.tables import Kind
from scanners.lanes.tree import Binary, Block, Call, Emit, Field, Function, If, Loop, Name, Node

_SEARCHES = ("find", "findLast", "filter", "some")


@dataclass(frozen=True)
class Join:
    loop: Loop
    element: Name
    key: Node  # The side of the equality that depends on the element.
    wanted: Node
    equality: Binary
    test: Node  # The whole condition, of which the equality is the first part.
    guard: If | None  # The statement or clause that holds the condition.

    def key_of(self, value: str) -> str:
        """The key's text for another element."""
        text = self.key.text.encode()
        for name in reversed([each for each in self.key.find(Name) if each.variable is self.element.variable]):
            text = text[: name.start - self.key.start] + value.encode() + text[name.end - self.key.start :]
        return text.decode()


def fix_join(site: Site) -> Patch:
    join = _join(site)
    source = join.loop.source
    if source is None or site.target.subject_kind in (Kind.STREAM.value, Kind.STRING.value):
        raise NoFix
    index = Indexing.of(site, source, join.key)
    need(all(is_path(call.args[0]) and not join.loop.holds(call) for call in index.additions))
    index.hoist.check_fields(join.key)
    is_whole = join.test is join.equality
    if is_whole and (join.loop.method == "some" or _any_call(join)):
        return _key_set(join, index)
    need(is_path(source) or not index.style.is_typed)
    return _first_matches(join, index) if is_whole and join.loop.method == "find" else _groups(join, index)


def _join(site: Site) -> Join:
    loop = next(site.operation.find(Loop), None)
    if loop is None or loop is site.loop:
        raise NoFix
    element, body, guard = loop.target, loop.body, None
    if isinstance(body, Function):
        need(loop.method in _SEARCHES and len(body.parameters) == 1 and not body.text.startswith("async"))
        element, test = body.parameters[0].target, result_of(body)
    else:
        only = body.statements[0] if isinstance(body, Block) and len(body.statements) == 1 else body
        guard = only if isinstance(only, If) and only.otherwise is None else None
        test = guard.test if guard else only.value if isinstance(only, Emit) and _callee(loop) == "any" else None
    equality = test
    while isinstance(equality, Binary) and equality.op == "and":
        equality = equality.left
    if not (test and isinstance(element, Name) and element.variable and isinstance(equality, Binary)):
        raise NoFix
    operator = equality.module.source[equality.left.end : equality.right.start].strip(b"()! \t\r\n")
    need(operator == (b"==" if site.is_python else b"==="))
    key, wanted = sorted((equality.left, equality.right), key=lambda side: not uses_variable(side, element.variable))
    need(uses_variable(key, element.variable) and not uses_variable(wanted, element.variable))
    need(
        all(name.variable in (None, element.variable) for name in key.find(Name)) and is_plain(key) and is_plain(wanted)
    )
    # A Python loop leaves its variable behind, and would now leave another.
    need(all(loop.holds(use) or _is_rebound(use) for use in element.variable.uses))
    read = {each.text for each in wanted.walk()}
    need(not any(is_written(each) and each.text in read for each in body.walk()))
    return Join(loop, element, key, wanted, equality, test, guard)


def _is_rebound(use: Name) -> bool:
    loops = (each for each in use.ancestors() if isinstance(each, Loop))
    return any(isinstance(each.target, Name) and each.target.variable is use.variable for each in loops)


def _callee(loop: Loop) -> str:
    return loop.parent.callee.text if isinstance(loop.parent, Call) else ""


def _any_call(join: Join) -> Node | None:
    return join.loop.parent if join.guard is None and _callee(join.loop) == "any" else None


def _key_set(join: Join, index: Indexing) -> Patch:
    style, items, item = index.style, source_of(index.subject), join.element.id
    name, key, wanted = (
        style.name(noun(index.subject), key_name(join.key), "set"),
        join.key.text,
        source_of(join.wanted),
    )
    if call := _any_call(join):
        build = f"{name} = set()" if index.starts_empty else f"{name} = {{{key} for {item} in {items}}}"
        is_operand = isinstance(call.parent, Binary) and call.parent.op not in ("and", "or")
        use, end = replace(call, f"({wanted} in {name})" if is_operand else f"{wanted} in {name}"), ""
    else:
        keys = "" if index.starts_empty else f"{items}.map(({item}) => {key})"
        build = f"const {name} = new Set{style.typed('<unknown>')}({keys});"
        use, end = replace(join.loop, f"{name}.has({wanted})"), ";"
    follow = [style.after(each, [f"{name}.add({join.key_of(each.args[0].text)}){end}"]) for each in index.additions]
    summary = f"Look the key up in `{name}`, a set {'kept beside the list' if follow else 'built once'}."
    return index.patch([build], [use, *follow], summary, [join.key, join.wanted])


def _first_matches(join: Join, index: Indexing) -> Patch:
    style, items, item = index.style, source_of(index.subject), join.element.id
    name = style.name(noun(index.subject), "by", key_name(join.key))

    def note(value: str) -> str:
        return f"if (!{name}.has({join.key_of(value)})) {name}.set({join.key_of(value)}, {value});"

    build = [f"const {name} = new Map{style.typed(f'<unknown, (typeof {items})[number]>')}();"]
    build += [] if index.starts_empty else [f"for (const {item} of {items}) {{", f"\t{note(item)}", "}"]
    edits = [replace(join.loop, f"{name}.get({source_of(join.wanted)})")]
    edits += [style.after(each, [note(each.args[0].text)]) for each in index.additions]
    return index.patch(build, edits, f"Look the element up in `{name}`, a map of each key's first match.", [join.key])


def _groups(join: Join, index: Indexing) -> Patch:
    style, items, wanted = index.style, source_of(index.subject), source_of(join.wanted)
    name = style.name(noun(index.subject), "by", key_name(join.key))
    item = join.element.id
    if style.is_python and join.loop.iteration and _is_shared(join):
        item = style.name("item")

    def note(value: str) -> list[str]:
        key = join.key_of(value)
        if style.is_python:
            return [f"{name}.setdefault({key}, []).append({value})"]
        return [
            f"if (!{name}.has({key})) {name}.set({key}, []);",
            f"{name}.get({key}){style.typed('!')}.push({value});",
        ]

    if style.is_python:
        build, group = [f"{name} = {{}}", f"for {item} in {items}:", f"\t{note(item)[0]}"], f"{name}.get({wanted}, ())"
    else:
        build = [f"const {name} = new Map{style.typed(f'<unknown, (typeof {items})[number][]>')}();"]
        build += [f"for (const {item} of {items}) {{", *(f"\t{line}" for line in note(item)), "}"]
        group = f"{name}.get({wanted}) ?? []"
    edits = [
        *_narrowed(join, index.subject, group),
        *(style.after(each, note(each.args[0].text)) for each in index.additions),
    ]
    summary = f"Group the elements by key once, in `{name}`, and go over one group."
    return index.patch(build[:1] if index.starts_empty else build, edits, summary, [join.key, join.wanted])


def _is_shared(join: Join) -> bool:
    """Whether a comprehension's variable has the name of another that a plain loop would overwrite."""
    module, unit = join.loop.module, join.loop.scope.unit
    names = (each for each in module.named_in(unit).get(join.element.id, ()) if isinstance(each, Name))
    return any(not (each.variable and isinstance(each.variable.holder, Loop)) for each in names)


def _narrowed(join: Join, subject: Node, group: str) -> list[Edit]:
    """Goes over the group, and drops the test where it is no longer needed and can go neatly."""
    loop, guard = join.loop, join.guard
    if isinstance(loop.body, Function):
        if not (join.test is join.equality and loop.method == "filter"):
            return [replace(subject, f"({group})")]
        parent = loop.parent
        is_only_read = (isinstance(parent, Field) and parent.name == "length") or (
            isinstance(parent, Loop) and parent.method != "sort"
        )
        return [replace(loop, f"({group})" if is_only_read else f"[...({group})]")]
    edits = [replace(subject, group)]
    if guard is None or join.test is not join.equality:
        return edits
    module = loop.module
    if not isinstance(loop.body, Block) and module.lane.name == "python":
        clause = syntax_at(module, guard.start, guard.test.end)
        return [*edits, Edit(clause.prev_sibling.end_byte, clause.end_byte, "")] if clause.prev_sibling else edits
    inside = guard.then.statements if isinstance(guard.then, Block) else [guard.then]
    text = module.source[guard.test.end : guard.end].decode()
    kept = re.fullmatch(r"(?s)\)?[ \t]*(?::[ \t]*\r?\n(.*)|\{[ \t]*\r?\n(.*)\n\s*\}|([^\n:{][^\n]*))", text)
    if not (inside and kept) or re.search(r"\"\"\"|'''|`", text):
        return edits
    body = textwrap.indent(textwrap.dedent(kept[1] or kept[2] or kept[3]), indent_at(module.source, guard.start))
    return [*edits, replace(guard, body.strip())]
