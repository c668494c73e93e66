"""Builds a set or a map once, above the loop, in place of a scan per element."""

from scanners.classes.linear_lookup.repeats import without_repeats
from scanners.fixes.draft import Draft
from scanners.fixes.edits import Edit, Patch, replace
from scanners.fixes.homes import index_for
from scanners.fixes.indexing import AboveLoop, Indexing, presence
from scanners.fixes.safety import is_empty, is_fresh, is_plain, need, quoted, result_of
from scanners.fixes.site import Site
from scanners.fixes.style import NoFix, noun, singular
from scanners.fixes.syntax import source_of
from scanners.lanes.tables import Kind
from scanners.lanes.tree import Assign, Binary, Call, Collection, If, Loop, Name, Node, Try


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
    index = _indexing(site, subject, needle, Kind.DEQUE)
    if built := without_repeats(index, needle, test, prefix == "!" or getattr(test, "op", "") == "not in"):
        return built
    if made := _made_a_set(index):
        asked = [] if site.is_python else [replace(test, f"{prefix}{subject.text}.has({source_of(needle, False)})")]
        return index.draft.patch([*made, *asked], f"Make {quoted(subject)} a set: it is only searched.")
    style, name = index.style, index.name(singular(noun(subject)), "set")
    items = "" if index.starts_empty else index.items
    if style.is_python:
        value, use, end = f"set({items})", replace(subject, name), ""
    else:
        value = f"new Set{style.typed('<unknown>') * (not items)}({items})"
        use, end = replace(test, f"{prefix}{name}.has({source_of(needle, False)})"), ";"
    follow = index.follow(lambda item: [f"{name}.add({item}){end}"])
    summary = f"Look the value up in `{name}`, a set {'kept beside the list' if follow else 'built once'}."
    annotation = f"set[{index.element_type or 'object'}]" * index.starts_empty
    return index.draft.patch([*index.declare(name, value, annotation, []), use, *follow], summary)


def _made_a_set(index: Indexing) -> list[Edit]:
    """The edits that make the list a set from the start, if it is made for this one search."""
    subject = index.subject
    variable = subject.variable if isinstance(subject, Name) else None
    if not (isinstance(index, AboveLoop) and variable and len(variable.definitions) == 1) or variable.is_top_level:
        return []
    made = variable.definitions[0].node
    if not (isinstance(made, Assign) and made.type is None and made.parent is index.hoist.region.parent):
        return []
    value, is_only_searched = made.value, set(variable.uses) <= {made.target, subject}
    if not (value and is_only_searched and isinstance(made.target, Name) and is_fresh(value)) or is_empty(value):
        return []
    if not index.style.is_python:
        return [] if "\n" in value.text else [replace(value, f"new Set({source_of(value, False)})")]
    if value.text.startswith("[") and isinstance(value, Loop | Collection):
        return [Edit(value.start, value.start + 1, "{"), Edit(value.end - 1, value.end, "}")]
    return [replace(value.callee, "set")] if isinstance(value, Call) and value.callee.text in ("list", "tuple") else []


def _indexing(site: Site, subject: Node, needle: Node, *kinds: Kind) -> Indexing:
    kind = site.target.subject_kind
    need(kind is None or Kind(kind) in (Kind.LIST, Kind.TUPLE, *kinds), f"{quoted(subject)} is not a list")
    index = index_for(site, subject, None)
    index.vouch(needle, compares_itself=True)
    return index


def _unique(site: Site, subject: Node, needle: Node, test: Binary) -> Patch | None:
    """`items.filter((item, index) => items.indexOf(item) === index)`"""
    loop, callback = site.loop, test.scope
    if not (loop and loop.method == "filter" and loop.source and callback.loop is loop and test.op == "=="):
        return None
    names = [each.name for each in callback.parameters]
    is_same_list = subject.text == loop.source.text or names[2:] == [subject.text]
    if not (is_same_list and names[:2] == [needle.text, test.right.text] and result_of(callback) is test):
        return None
    draft = Draft(site, loop)
    Indexing(draft, loop.source, None).vouch(needle, compares_itself=True)
    edit = replace(loop, f"Array.from(new Set({source_of(loop.source, False)}))")
    return draft.patch([edit], "Drop the duplicates with a `Set`, which keeps their order.")


def _position(site: Site, subject: Node, needle: Node, call: Call) -> Patch:
    need(call.name in ("indexOf", "index", "count"))
    index = _indexing(site, subject, needle)
    style, items, wanted = index.style, index.items, source_of(needle, False)
    if call.name == "count":
        need(not index.additions, f"the loop adds to {quoted(subject)} while it counts")
        name, (counter, imports) = (
            index.name(singular(noun(subject)), "counts"),
            style.imported("collections", "Counter"),
        )
        edits = [*index.declare(name, f"{counter}({items})", "", []), replace(call, f"{name}[{wanted}]"), *imports]
        return index.draft.patch(edits, f"Count once, into `{name}`.")
    need(is_plain(needle), f"{quoted(needle)} calls code that may have effects")
    name, item, place = (
        index.name(singular(noun(subject)), "positions"),
        style.element_name(subject),
        style.name("position"),
    )
    if style.is_python:
        value, fill = "{}", [f"for {place}, {item} in enumerate({items}):", f"\t{name}.setdefault({item}, {place})"]
        use, note = f"{name}[{wanted}]", f"{name}.setdefault({{0}}, len({items}) - 1)"
    else:
        value = f"new Map{style.typed('<unknown, number>')}()"
        fill = [
            f"{items}.forEach(({item}, {place}) => {{",
            f"\tif (!{name}.has({item})) {name}.set({item}, {place});",
            "});",
        ]
        note = f"if (!{name}.has({{0}})) {name}.set({{0}}, {items}.length - 1);"
        use = f"{name}.get({wanted}) ?? -1"
        use = use if isinstance(call.parent, Assign) else f"({use})"
    fill = [] if index.starts_empty else fill
    if style.is_python and not _is_found(site, subject, needle):
        is_handled = any(isinstance(each, Try) and each.handlers for each in call.ancestors())
        need(not is_handled, "a handler may expect `ValueError` for a miss, where a dict raises `KeyError`")
        index.draft.assume(f"{quoted(needle)} is always in {quoted(subject)}: a miss now raises `KeyError`")
    edits = [*index.declare(name, value, "dict[object, int]", fill), replace(call, use)]
    edits += index.follow(lambda added: [note.replace("{0}", added)])
    return index.draft.patch(edits, f"Look the position up in `{name}`, a map built once.")


def _is_found(site: Site, subject: Node, needle: Node) -> bool:
    """Whether the value sought comes from the list itself, or a test around the search has found it there."""
    definitions = needle.variable.definitions if isinstance(needle, Name) and needle.variable else []
    loop = definitions[0].node if len(definitions) == 1 and not definitions[0].steps else None
    if isinstance(loop, Loop) and loop.source and loop.source.text == subject.text:
        return definitions[0].source == "element"
    tests = (each for each in needle.ancestors() if isinstance(each, If) and each.then.holds(needle))
    return any(each.test.text == f"{needle.text} in {subject.text}" for each in tests)
