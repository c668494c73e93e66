"""An inner loop that tests a key goes over the elements with that key alone, grouped once."""

import re
import textwrap

from scanners.fixes.edits import Edit, Patch, replace, replace_with_comparison
from scanners.fixes.indexing import Indexing, presence
from scanners.fixes.matching import Join, callee_of, join_at, quantifier
from scanners.fixes.safety import is_list, is_path, is_written, local_variable, need
from scanners.fixes.site import Site
from scanners.fixes.style import NoFix, Style, key_name, noun
from scanners.fixes.syntax import indent_at, source_of, syntax_at
from scanners.lanes.tables import Kind
from scanners.lanes.tree import Assign, Block, Call, Field, Function, Loop, Name, Node, Spread

_DRAINS = ("list", "tuple", "set", "sorted", "sum", "min", "max", "any", "all")


def fix_join(site: Site) -> Patch:
    join = join_at(site)
    source, method, is_whole = join.loop.source, join.loop.method, join.test is join.equality
    if source is None or site.target.subject_kind in (Kind.STREAM.value, Kind.STRING.value):
        raise NoFix
    if method == "findIndex":
        need(is_whole and join.loop.text.startswith(source.text) and presence(join.loop) is not None)
    if method == "forEach":
        need(is_list(site, source) and join.loop.text.startswith(f"{source.text}.forEach("))
    index = Indexing.of(site, source, join.key)
    need(not any(join.loop.holds(call) for call in index.additions))
    index.hoist.check_fields(join.key)
    if is_whole and (method in ("some", "findIndex") or quantifier(join)):
        return _key_set(join, index)
    need(is_path(source) or not index.style.is_typed)
    return _first_matches(join, index) if is_whole and method == "find" else _groups(join, index)


def _key_set(join: Join, index: Indexing) -> Patch:
    style, items, item = index.style, source_of(index.subject), join.element.id
    name, key, wanted = (
        style.name(noun(index.subject), key_name(join.key), "set"),
        join.key.text,
        source_of(join.wanted),
    )
    if call := quantifier(join):
        build = f"{name} = set()" if index.starts_empty else f"{name} = {{{key} for {item} in {items}}}"
        test = f"{wanted} {'in' if join.equality.op == '==' else 'not in'} {name}"
        use, end = replace_with_comparison(call, test), ""
    else:
        keys = "" if index.starts_empty else f"{items}.map(({item}) => {key})"
        build = f"const {name} = new Set{style.typed('<unknown>')}({keys});"
        asked = join.loop.parent if join.loop.method == "findIndex" else None
        prefix = presence(join.loop) if asked else ""
        use, end = replace(asked or join.loop, f"{prefix}{name}.has({wanted})"), ";"
    follow = index.follow(lambda added: [f"{name}.add({join.key_of(added)}){end}"])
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
    edits += index.follow(lambda added: [note(added)])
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
        is_callback = join.loop.method == "forEach"
        build.append(f"{items}.forEach(({item}) => {{" if is_callback else f"for (const {item} of {items}) {{")
        build += [*(f"\t{line}" for line in note(item)), "});" if is_callback else "}"]
        group = f"{name}.get({wanted}) ?? []"
    edits = [*_narrowed(join, style, index.subject, group), *index.follow(note)]
    summary = f"Group the elements by key once, in `{name}`, and go over one group."
    return index.patch(build[:1] if index.starts_empty else build, edits, summary, [join.key, join.wanted])


def _is_shared(join: Join) -> bool:
    """Whether a comprehension's variable has the name of another that a plain loop would overwrite."""
    module, unit = join.loop.module, join.loop.scope.unit
    names = (each for each in module.named_in(unit).get(join.element.id, ()) if isinstance(each, Name))
    return any(not (each.variable and isinstance(each.variable.holder, Loop)) for each in names)


def _narrowed(join: Join, style: Style, subject: Node, group: str) -> list[Edit]:
    """Goes over the group, and drops the test where it is no longer needed and can go neatly."""
    loop, guard = join.loop, join.guard
    if isinstance(loop.body, Function) and style.is_python:
        return [_filtered(join, style, subject, group)]
    if isinstance(loop.body, Function) and loop.method != "forEach":
        if not (join.test is join.equality and loop.method == "filter"):
            return [replace(subject, f"({group})")]
        parent = loop.parent
        is_only_read = (isinstance(parent, Field) and parent.name == "length") or (
            isinstance(parent, Loop) and parent.method != "sort"
        )
        return [replace(loop, f"({group})" if is_only_read else f"[...({group})]")]
    edits = [replace(subject, group.removesuffix(" ?? []") + "?" if loop.method == "forEach" else group)]
    if guard is None or join.test is not join.equality:
        return edits
    module = loop.module
    if join.equality.op == "!=":
        is_alone = not re.search(r"#|//|/\*", guard.text) and guard.line > loop.line
        return [*edits, style.without(guard)] if is_alone else edits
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


def _filtered(join: Join, style: Style, subject: Node, group: str) -> Edit:
    """Python's `filter` is lazy: it must be read while the value sought is still the same."""
    loop, parent = join.loop, join.loop.parent
    if isinstance(parent, Assign) and parent.parent:
        uses = [each for each in local_variable(parent.target).uses if each is not parent.target]
        need(all(parent.parent.holds(use) and use.start > parent.end and use.scope is parent.scope for use in uses))
        readers, span = list[Node](uses), parent.parent
    else:
        readers, span = [loop], parent or loop
    need(all(map(_is_read_at_once, readers)))
    read = {each.text for each in join.wanted.walk()}
    need(not any(is_written(each) and each.text in read and each.start > loop.start for each in span.walk()))
    if join.test is not join.equality or style.is_taken("iter"):
        return replace(subject, group)
    return replace(loop, f"iter({group})" if isinstance(parent, Assign) or callee_of(loop) == "next" else group)


def _is_read_at_once(iterator: Node) -> bool:
    parent = iterator.parent
    if isinstance(parent, Loop) and parent.source is iterator:
        is_clause = parent.text.startswith("for ") and not isinstance(parent.body, Block)
        is_lazy = bool(parent.method) or parent.text.startswith("(") or is_clause
        return parent.method in _DRAINS or not is_lazy or _is_read_at_once(parent)
    return isinstance(parent, Spread) or (isinstance(parent, Call) and parent.callee.text in (*_DRAINS, "next"))
