"""An inner loop that tests a key goes over the elements with that key alone, grouped once."""

import re

from scanners.classes.nested_join.groups import groups, new_map
from scanners.classes.nested_join.helpers import HelperCall, helper_call
from scanners.fixes.edits import Edit, Patch, replace, replace_with_comparison
from scanners.fixes.homes import PassedDown, index_for
from scanners.fixes.indexing import Indexing, presence
from scanners.fixes.interference import reads_of
from scanners.fixes.matching import Join, callee_of, join_at, quantifier
from scanners.fixes.safety import (
    is_fresh,
    is_list,
    is_written,
    local_variable,
    mentions,
    need,
    quoted,
    values_of,
)
from scanners.fixes.site import Site
from scanners.fixes.style import NoFix, Style, key_name, noun, plural, singular
from scanners.fixes.syntax import annotation_of, descendants, indent_at, source_of, syntax_at
from scanners.fixes.values import declared_on_trail, is_declared_optional
from scanners.lanes.tables import Kind
from scanners.lanes.tree import Assign, Binary, Block, Call, Emit, Field, Function, If, Loop, Name, Node, Spread

_DRAINS = ("list", "tuple", "set", "sorted", "sum", "min", "max", "any", "all")


def fix_join(site: Site) -> Patch:
    join = join_at(site)
    source, method = join.loop.source, join.loop.method
    if source is None or site.target.subject_kind in (Kind.STREAM.value, Kind.STRING.value):
        raise NoFix("what is scanned is not a list")
    is_whole = join.test is join.equality
    if method == "findIndex":
        need(is_whole and join.loop.text.startswith(source.text) and presence(join.loop) is not None)
    if method == "forEach":
        need(
            is_list(site, source) and join.loop.text.startswith(f"{source.text}.forEach("),
            f"{quoted(source)} may not be an array",
        )
    if call := helper_call(site, join):
        return _narrowed_argument(site, join, call)
    index = index_for(site, source, join.key)
    need(not any(join.loop.holds(call) for call in index.additions), f"the scan itself adds to {quoted(source)}")
    index.draft.keep(reads_of(site.project, join.wanted), join.loop.body.walk())
    index.vouch(join.wanted)
    if is_whole and (method in ("some", "findIndex") or quantifier(join) or _emptiness_test(join.loop)):
        return _key_set(join, index)
    if is_whole and method == "find" and not _narrows(join):
        return _first_matches(join, index)
    if is_whole and (first := _first_of(join, index)):
        return _first_by_comprehension(join, index, first)
    name, declared, note = groups(join, index)
    wanted = source_of(join.wanted, False)
    group = f"{name}.get({wanted}, [])" if site.is_python else f"{name}.get({wanted}) ?? []"
    edits = [*declared, *_narrowed(join, index.style, source, group), *index.follow(note)]
    return index.draft.patch(edits, f"Group the elements by key once, in `{name}`, and go over one group.")


def _narrowed_argument(site: Site, join: Join, call: HelperCall) -> Patch:
    index = call.index(site, join)
    name, declared, note = groups(join, index, call.wanted)
    group = f"{name}.get({call.wanted_text}, [])" if site.is_python else f"{name}.get({call.wanted_text}) ?? []"
    edits = [*declared, replace(call.subject, group), *index.follow(note)]
    return index.draft.patch(
        edits, f"Group the elements by key once, in `{name}`, and give `{call.call.name}` one group."
    )


def _narrows(join: Join) -> bool:
    """Whether a type checker may learn something from the test, which must then stay."""
    loop = join.loop
    if isinstance(loop.body, Function) and loop.method != "forEach":
        callback = syntax_at(loop.module, loop.body.start, loop.body.end).child_by_field_name("return_type")
        arguments = syntax_at(loop.module, loop.start, loop.end).child_by_field_name("type_arguments")
        return bool(arguments or (callback and callback.type == "type_predicate_annotation"))
    sides = (each for side in (join.key, join.wanted) for each in mentions(side, loop.body))
    return Style(loop).is_typed and any(not join.test.holds(each) for each in sides)


def _emptiness_test(loop: Loop) -> Binary | None:
    """The comparison, in `rows.filter(...).length > 0` or `=== 0`."""
    length = loop.parent
    test = length.parent if isinstance(length, Field) and length.name == "length" and loop.method == "filter" else None
    is_asked = isinstance(test, Binary) and test.left is length and test.op in (">", "!=", "==")
    return test if isinstance(test, Binary) and is_asked and test.right.text == "0" else None


def _key_set(join: Join, index: Indexing) -> Patch:
    style, item, key, wanted = index.style, join.element.id, join.key.text, source_of(join.wanted)
    is_own_key = key == item
    name = index.name(singular(noun(index.subject)), "set" if is_own_key else plural(key_name(join.key)))
    if call := quantifier(join):
        keys = f"set({index.items})" if is_own_key else f"{{{key} for {item} in {index.items}}}"
        value = "set()" if index.starts_empty else keys
        test = f"{wanted} {'in' if join.equality.op == '==' else 'not in'} {name}"
        use, end = replace_with_comparison(call, test), ""
    else:
        keys = "" if index.starts_empty else index.items + f".map({style.arrow(item)} {key})" * (not is_own_key)
        value = f"new Set{style.typed('<unknown>')}({keys})"
        asked: Node = join.loop
        prefix = ""
        if join.loop.method == "findIndex":
            asked, prefix = asked.parent or asked, presence(asked) or ""
        elif counted := _emptiness_test(join.loop):
            asked, prefix = counted, "!" * (counted.op == "==")
        use, end = replace(asked, f"{prefix}{name}.has({wanted})"), ";"
    follow = index.follow(lambda added: [f"{name}.add({join.key_of(added)}){end}"])
    summary = f"Look the key up in `{name}`, a set {'kept beside the list' if follow else 'built once'}."
    return index.draft.patch(
        [*index.declare(name, value, "set[object]" * index.starts_empty, []), use, *follow], summary
    )


def _first_matches(join: Join, index: Indexing) -> Patch:
    item, name = join.element.id, index.name(noun(index.subject), "by", key_name(join.key))

    def note(value: str) -> str:
        return f"if (!{name}.has({join.key_of(value)})) {name}.set({join.key_of(value)}, {value});"

    fill = [] if index.starts_empty else [f"for (const {item} of {index.items}) {{", f"\t{note(item)}", "}"]
    edits = [*index.declare(name, new_map(index, ""), "", fill), *index.follow(lambda added: [note(added)])]
    edits.append(replace(join.loop, f"{name}.get({source_of(join.wanted, False)})"))
    return index.draft.patch(edits, f"Look the element up in `{name}`, a map of each key's first match.")


def _first_of(join: Join, index: Indexing) -> Call | None:
    """The call, in `next((row for row in rows if row.id == key), None)`, if a dict of first matches can answer it."""
    call, site = join.loop.parent, index.draft.site
    if not (isinstance(call, Call) and callee_of(join.loop) == "next" and _gives_element(join) and len(call.args) == 2):
        return None
    is_fixed = not index.additions and site.target.subject_kind in (Kind.LIST.value, Kind.TUPLE.value)
    variable = index.subject.variable if isinstance(index.subject, Name) else None
    is_made = variable is not None and all(map(is_fresh, values_of(variable)))  # A query's result has no reverse.
    is_declared = any(
        re.match(r"(?i)(list|tuple|sequence)\b", annotation_of(each))
        for each in declared_on_trail(site.project, index.subject)
    )
    is_loose = index.style.is_typed and is_declared_optional(site.project, join.wanted)
    return (
        call if is_fixed and (is_made or is_declared) and not is_loose and not isinstance(index, PassedDown) else None
    )


def _gives_element(join: Join) -> bool:
    given = join.guard.then if join.guard else None
    return isinstance(given, Emit) and isinstance(given.value, Name) and given.value.variable is join.element.variable


def _first_by_comprehension(join: Join, index: Indexing, call: Call) -> Patch:
    item, name = join.element.id, index.name(noun(index.subject), "by", key_name(join.key))
    default = "" if call.args[1].text == "None" else f", {source_of(call.args[1], False)}"
    edits = index.declare(name, f"{{{join.key.text}: {item} for {item} in reversed({index.items})}}", "", [])
    edits.append(replace(call, f"{name}.get({source_of(join.wanted, False)}{default})"))
    return index.draft.patch(edits, f"Look the element up in `{name}`, built in reverse so that the first match wins.")


def _narrowed(join: Join, style: Style, subject: Node, group: str) -> list[Edit]:
    """Goes over the group, and drops the test where it is no longer needed and can go neatly."""
    loop, guard = join.loop, join.guard
    if isinstance(loop.body, Function) and style.is_python:
        return [_filtered(join, style, subject, group)]
    if isinstance(loop.body, Function) and loop.method != "forEach":
        if not (join.test is join.equality and loop.method == "filter") or _narrows(join):
            return [replace(subject, f"({group})")]
        parent = loop.parent
        is_only_read = (isinstance(parent, Field) and parent.name == "length") or (
            isinstance(parent, Loop) and parent.method != "sort"
        )
        return [replace(loop, f"({group})" if is_only_read else f"[...({group})]")]
    edits = [replace(subject, group.removesuffix(" ?? []") + "?" if loop.method == "forEach" else group)]
    if guard is None or join.test is not join.equality or _narrows(join):
        return edits
    module = loop.module
    if join.equality.op == "!=":
        is_alone = not re.search(r"#|//|/\*", guard.text) and guard.line > loop.line
        return [*edits, style.without(guard)] if is_alone else edits
    if not isinstance(loop.body, Block) and module.lane.name == "python":
        if _gives_element(join) and loop.iteration and loop.iteration.returns is Kind.LIST:
            return [replace(loop, f"list({group})")]
        clause = syntax_at(module, guard.start, guard.test.end)
        return [*edits, Edit(clause.prev_sibling.end_byte, clause.end_byte, "")] if clause.prev_sibling else edits
    return [*edits, *_unwrapped(guard)]


def _unwrapped(guard: If) -> list[Edit]:
    """Takes the `if` away from around its body, line by line, so that other edits can be made inside."""
    source, syntax = guard.module.source, syntax_at(guard.module, guard.start, guard.end)
    head = re.compile(rb"\)?[ \t]*(?:([:{])[ \t]*\r?\n[ \t]*|(?=[^\s:{]))").match(source, guard.test.end)
    is_verbatim = any(
        "string" in each.type and each.start_point[0] != each.end_point[0] for each in descendants(syntax)
    )
    if head is None or is_verbatim or (not guard.then.children() and isinstance(guard.then, Block)):
        return []
    if head[1] is None:
        return [Edit(guard.start, head.end(), "")] if guard.line == guard.end_line else []
    outer, inner = indent_at(source, guard.start), indent_at(source, head.end())
    end = source.rfind(b"\n", head.end(), guard.end) if head[1] == b"{" else guard.end
    if end < 0 or not inner.startswith(outer) or (head[1] == b"{" and source[end : guard.end].strip() != b"}"):
        return []
    starts = (each.end() for each in re.compile(b"\n(?=%s)" % inner.encode()).finditer(source, head.end(), end))
    dedents = [Edit(each, each + len(inner) - len(outer), "") for each in starts]
    return [
        Edit(guard.start, head.end(), ""),
        *dedents,
        Edit(end - (source[end - 1 : end] == b"\r"), guard.end, "") if head[1] == b"{" else Edit(end, end, ""),
    ]


def _filtered(join: Join, style: Style, subject: Node, group: str) -> Edit:
    """Python's `filter` is lazy: it must be read while the value sought is still the same."""
    loop, parent = join.loop, join.loop.parent
    if isinstance(parent, Assign) and parent.parent:
        uses = [each for each in local_variable(parent.target).uses if each is not parent.target]
        need(all(parent.parent.holds(use) and use.start > parent.end and use.scope is parent.scope for use in uses))
        readers, span = list[Node](uses), parent.parent
    else:
        readers, span = [loop], parent or loop
    need(all(map(_is_read_at_once, readers)), "`filter` is lazy, and is read later than it is made")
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
