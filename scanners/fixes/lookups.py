"""CX-1 and CX-5: builds a set or a map once, above the loop, in place of a scan per element."""

from dataclasses import dataclass

from scanners.facts.library import number_in
from scanners.fixes.edits import Edit, Patch, replace
from scanners.fixes.hoist import Hoist
from scanners.fixes.safety import (
    SCALARS,
    called,
    is_empty,
    is_hashable,
    is_path,
    is_plain,
    mentions,
    need,
    values_of,
)
from scanners.fixes.site import Site, is_statement_list
from scanners.fixes.style import NoFix, Style, noun
from scanners.fixes.syntax import source_of
from scanners.lanes.tables import Kind
from scanners.lanes.tree import ELEMENT, Assign, Binary, Call, Emit, Exit, Function, Loop, Name, Node, Spread

_PRESENCE = {("!=", -1): "", (">", -1): "", (">=", 0): "", ("==", -1): "!", ("<", 0): "!"}


@dataclass
class Indexing:
    """A scanned collection, and the place where an index of it can be built."""

    site: Site
    style: Style
    subject: Node
    hoist: Hoist
    additions: list[Call]  # The loop's own appends to the collection, which the index must follow.

    @classmethod
    def of(cls, site: Site, subject: Node, key: Node | None = None) -> "Indexing":
        """`key` is what the index reads from each element."""
        if site.loop is None or not site.loop.holds(subject):
            raise NoFix
        style = Style(site.loop)
        hoist = Hoist(style, site.loop)
        grown = {each: call for each in mentions(subject, hoist.region) if (call := called(each, "append", "push"))}
        for call in grown.values():
            need(is_statement_list(call.parent) and len(call.args) == 1 and not isinstance(call.args[0], Spread))
        hoist.check(subject, list(grown))
        hoist.check_guards(subject, [subject], may_raise=not (is_path(subject) and isinstance(key, Name | None)))
        return cls(site, style, subject, hoist, list(grown.values()))

    @property
    def starts_empty(self) -> bool:
        variable = self.subject.variable if isinstance(self.subject, Name) else None
        if variable is None or variable.is_top_level or len(values := values_of(variable)) != 1:
            return False
        first, region = variable.definitions[0].node, self.hoist.region
        is_untouched = not any(first.end <= use.start < region.start for use in variable.uses)
        return is_empty(values[0]) and is_untouched and first.parent is region.parent

    def patch(self, build: list[str], edits: list[Edit], summary: str, keys: list[Node]) -> Patch:
        types = self.site.project.types
        holds_scalars = types.part(types.of(self.subject), ELEMENT).kind in SCALARS
        hashes = self.style.is_python and not (holds_scalars or any(is_hashable(self.site, each) for each in keys))
        module = self.style.module
        return Patch(module.path, module.source, [*self.hoist.declare(build), *edits], summary, hashes)


def fix_lookup(site: Site) -> Patch:
    operation = site.operation
    if isinstance(operation, Binary) and operation.op in ("in", "not in") and site.is_python:
        return _membership(site, operation.right, operation.left, operation, "")
    if not (isinstance(operation, Call) and operation.receiver and len(operation.args) == 1):
        raise NoFix
    subject, needle, parent = operation.receiver, operation.args[0], operation.parent
    if operation.name == "includes":
        return _membership(site, subject, needle, operation, "")
    if operation.name == "indexOf" and isinstance(parent, Binary) and parent.left is operation:
        if (prefix := _PRESENCE.get((parent.op, int(number_in(parent.right) or 0)))) is not None and number_in(
            parent.right
        ) is not None:
            return _membership(site, subject, needle, parent, prefix)
        if unique := _unique(site, subject, needle, parent):
            return unique
    return _position(site, subject, needle, operation)


def _membership(site: Site, subject: Node, needle: Node, test: Node, prefix: str) -> Patch:
    need(site.target.subject_kind in (Kind.LIST.value, Kind.TUPLE.value, Kind.DEQUE.value))
    index = Indexing.of(site, subject)
    style, name = index.style, index.style.name(noun(subject), "set")
    items = "" if index.starts_empty else source_of(subject)
    if style.is_python:
        build, use, end = f"{name} = set({items})", replace(subject, name), ""
    else:
        build = f"const {name} = new Set{style.typed('<unknown>') * (not items)}({items});"
        use, end = replace(test, f"{prefix}{name}.has({source_of(needle)})"), ";"
    need(all(is_path(call.args[0]) for call in index.additions))
    follow = [style.after(call, [f"{name}.add({source_of(call.args[0])}){end}"]) for call in index.additions]
    summary = f"Look the value up in `{name}`, a set {'kept beside the list' if follow else 'built once'}."
    return index.patch([build], [use, *follow], summary, [needle, *_elements(subject)])


def _elements(subject: Node) -> list[Node]:
    """The expression that gives the elements of a list made by a comprehension."""
    values = values_of(subject.variable) if isinstance(subject, Name) and subject.variable else [subject]
    emits = values[0].find(Emit) if len(values) == 1 and isinstance(values[0], Loop) else ()
    return [each.value for each in emits if each.value][:1]


def _unique(site: Site, subject: Node, needle: Node, test: Binary) -> Patch | None:
    """`items.filter((item, index) => items.indexOf(item) === index)`"""
    loop, callback = site.loop, test.scope
    if not (loop and loop.method == "filter" and loop.source and callback.loop is loop and test.op == "=="):
        return None
    names = [each.name for each in callback.parameters]
    is_same_list = subject.text == loop.source.text or names[2:] == [subject.text]
    if not (is_same_list and names[:2] == [needle.text, test.right.text] and result_of(callback) is test):
        return None
    module = loop.module
    edit = replace(loop, f"Array.from(new Set({source_of(loop.source)}))")
    return Patch(module.path, module.source, [edit], "Drop the duplicates with a `Set`, which keeps their order.")


def _position(site: Site, subject: Node, needle: Node, call: Call) -> Patch:
    need(site.target.subject_kind in (Kind.LIST.value, Kind.TUPLE.value) and call.name in ("indexOf", "index", "count"))
    index = Indexing.of(site, subject)
    style, items, wanted = index.style, source_of(subject), source_of(needle)
    if call.name == "count":
        need(not index.additions)
        name, (counter, imports) = style.name(noun(subject), "counts"), style.imported("collections", "Counter")
        edits = [replace(call, f"{name}[{wanted}]"), *imports]
        return index.patch([f"{name} = {counter}({items})"], edits, f"Count once, into `{name}`.", [needle])
    name, item, place = style.name(noun(subject), "positions"), style.name("item"), style.name("position")
    if style.is_python:
        build = [
            f"{name} = {{}}",
            f"for {place}, {item} in enumerate({items}):",
            f"\t{name}.setdefault({item}, {place})",
        ]
        use, note = f"{name}[{wanted}]", f"{name}.setdefault({{0}}, len({items}) - 1)"
    else:
        note = f"if (!{name}.has({{0}})) {name}.set({{0}}, {items}.length - 1);"
        build = [
            f"const {name} = new Map{style.typed('<unknown, number>')}();",
            f"{items}.forEach(({item}, {place}) => {{",
        ]
        build += [f"\tif (!{name}.has({item})) {name}.set({item}, {place});", "});"]
        use = f"{name}.get({wanted}) ?? -1"
        use = use if isinstance(call.parent, Assign) else f"({use})"
    need(is_plain(needle) and all(is_path(each.args[0]) for each in index.additions))
    follow = [style.after(each, [note.replace("{0}", source_of(each.args[0]))]) for each in index.additions]
    summary = f"Look the position up in `{name}`, a map built once."
    return index.patch(build[:1] if index.starts_empty else build, [replace(call, use), *follow], summary, [needle])


def result_of(callback: Function) -> Node | None:
    """What a callback returns, if that is all it does."""
    body = callback.body
    only = body if isinstance(body, Exit) else next(iter(body.children()), None) if len(body.children()) == 1 else None
    return only.value if isinstance(only, Exit) and only.kind == "return" else None
