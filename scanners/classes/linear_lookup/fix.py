"""Builds a set or a map once, above the loop, in place of a scan per element."""

from scanners.fixes.edits import Patch, replace
from scanners.fixes.indexing import Indexing, presence
from scanners.fixes.safety import (
    elements_of,
    is_plain,
    need,
    result_of,
)
from scanners.fixes.site import Site
from scanners.fixes.style import NoFix, noun
from scanners.fixes.syntax import source_of
from scanners.lanes.tables import Kind
from scanners.lanes.tree import Assign, Binary, Call, If, Loop, Name, Node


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
        if (prefix := presence(operation)) is not None:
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
    follow = index.follow(lambda item: [f"{name}.add({item}){end}"])
    summary = f"Look the value up in `{name}`, a set {'kept beside the list' if follow else 'built once'}."
    return index.patch([build], [use, *follow], summary, [needle, *elements_of(subject)])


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
        return index.patch(
            [f"{name} = {counter}({items})"], edits, f"Count once, into `{name}`.", [needle, *elements_of(subject)]
        )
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
    need(is_plain(needle))
    build = build[:1] if index.starts_empty else build
    if style.is_python and not _is_found(site, subject, needle):  # A miss must still raise `ValueError`.
        finder, message = style.name("position", "in", noun(subject)), style.quoted(f"{{{item}!r}} is not in list")
        build += ["", f"def {finder}({item}):", f"\tif {item} not in {name}:", f"\t\traise ValueError(f{message})"]
        build += [f"\treturn {name}[{item}]", ""]
        use = f"{finder}({wanted})"
    edits = [replace(call, use), *index.follow(lambda added: [note.replace("{0}", added)])]
    summary = f"Look the position up in `{name}`, a map built once."
    return index.patch(build, edits, summary, [needle, *elements_of(subject)])


def _is_found(site: Site, subject: Node, needle: Node) -> bool:
    """Whether the value sought comes from the list itself, or a test around the search has found it there."""
    definitions = needle.variable.definitions if isinstance(needle, Name) and needle.variable else []
    loop = definitions[0].node if len(definitions) == 1 and not definitions[0].steps else None
    if isinstance(loop, Loop) and loop.source and loop.source.text == subject.text:
        return definitions[0].source == "element"
    tests = (each for each in needle.ancestors() if isinstance(each, If) and each.then.holds(needle))
    return any(each.test.text == f"{needle.text} in {subject.text}" for each in tests)
