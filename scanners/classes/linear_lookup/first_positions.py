"""A search for the first position of a key reads a map of first positions, built once."""

from scanners.fixes.draft import Draft
from scanners.fixes.edits import Edit, Patch, replace, replace_with_comparison
from scanners.fixes.homes import index_for
from scanners.fixes.indexing import AboveLoop, Indexing, presence
from scanners.fixes.matching import Join, join_at, quantifier
from scanners.fixes.safety import is_path, need, quoted, result_of
from scanners.fixes.site import Site, statement_of
from scanners.fixes.style import NoFix, key_name, noun, plural
from scanners.fixes.syntax import indent_at, source_of, syntax_at
from scanners.lanes.tables import Kind
from scanners.lanes.tree import Assign, Binary, Call, Function, Loop, Name, Node, Slice


def fix_first_position(site: Site) -> Patch:
    join = join_at(site)
    source = join.loop.source
    if source is None or join.test is not join.equality:
        raise NoFix
    if isinstance(source, Slice) and (call := quantifier(join)):
        return _earlier_match(site, join, source, call)
    need(join.loop.method == "findIndex" and join.loop.text.startswith(source.text) and presence(join.loop) is None)
    return _first_index(site, join, source)


def fix_firsts(site: Site) -> Patch:
    """`rows.filter((row, at) => rows.findIndex((other) => other.id === row.id) === at)` remembers the keys it met."""
    loop, search = site.loop, site.operation
    test, callback = search.parent, search.scope
    if not (loop and loop.source and loop.method == "filter" and callback.loop is loop and isinstance(test, Binary)):
        raise NoFix
    names = [each.name for each in callback.parameters]
    need(result_of(callback) is test and test.written in ("===", "!==") and names[1:2] == [test.right.text])
    need(syntax_at(loop.module, callback.start, callback.end).child_by_field_name("return_type") is None)
    scanned, key, wanted = _own_search(site, names[0])
    need(key or test.op == "!=")  # Otherwise the set itself is the result.
    need(is_path(loop.source) and scanned.text in (loop.source.text, *names[2:]) and "=>" in callback.text)
    need(not any(isinstance(each, Loop) and statement_of(loop).holds(each) for each in loop.ancestors()))
    index = AboveLoop(Draft(site, loop), loop.source, key)
    index.vouch(wanted, compares_itself=key is None)
    style, seen = index.style, index.name("seen", plural(key_name(key)) if key else noun(loop.source))
    is_first, is_repeat = ("true", "false") if test.op == "==" else ("false", "true")
    body = [f"if ({seen}.has({wanted.text})) return {is_repeat};", f"{seen}.add({wanted.text});", f"return {is_first};"]
    lines = [f"{style.arrow(callback.parameters[0].text)} {{", *(f"\t{line}" for line in body), "}"]
    edits = index.declare(seen, f"new Set{style.typed('<unknown>')}()", "", [])
    edits.append(replace(callback, style.lines(lines, indent_at(style.module.source, callback.start))))
    return index.draft.patch(edits, f"Remember what has come up in `{seen}`.")


def _own_search(site: Site, element: str) -> tuple[Node, Node | None, Node]:
    """The array, the key and the value sought, if the search is for the element itself or for its key."""
    search = site.operation
    if isinstance(search, Call) and search.name == "indexOf" and search.receiver:
        need([each.text for each in search.args] == [element])
        return search.receiver, None, search.args[0]
    join = join_at(site)
    if not (join.loop is search and join.loop.method == "findIndex" and join.loop.source):
        raise NoFix
    need(element and join.test is join.equality and join.key_of(element) == join.wanted.text)
    return join.loop.source, join.key, join.wanted


def _first_index(site: Site, join: Join, source: Node) -> Patch:
    """`rows.findIndex((row) => row.id === id)`"""
    subject, edits = _own_array(site, source)
    index, name = _indexing(site, join, subject)
    style, key, place = index.style, join.key.text, index.style.name("position")
    fill = [
        f"{index.items}.forEach(({join.element.id}, {place}) => {{",
        f"\tif (!{name}.has({key})) {name}.set({key}, {place});",
        "});",
    ]
    use = f"{name}.get({source_of(join.wanted, False)}) ?? -1"
    edits.append(replace(join.loop, use if isinstance(join.loop.parent, Assign) else f"({use})"))
    declared = index.declare(name, f"new Map{style.typed('<unknown, number>')}()", "", fill)
    return index.draft.patch([*declared, *edits], _summary(name))


def _earlier_match(site: Site, join: Join, source: Slice, call: Node) -> Patch:
    """`any(earlier.id == row.id for earlier in rows[:at])`, or `all` with `!=`."""
    at = source.upper
    if not (isinstance(at, Name) and source.lower is None and source.text.count(":") == 1 and _is_position(site, at)):
        raise NoFix
    need(site.project.types.kind(source.owner) in (Kind.LIST, Kind.TUPLE))
    index, name = _indexing(site, join, source.owner)
    item, place = index.style.name("item"), index.style.name("position")
    fill = [f"for {place}, {item} in enumerate({index.items}):", f"\t{name}.setdefault({join.key_of(item)}, {place})"]
    use = f"{name}.get({source_of(join.wanted)}, {at.id}) {'<' if join.equality.op == '==' else '>='} {at.id}"
    edits = [*index.declare(name, "{}", "dict[object, int]", fill), replace_with_comparison(call, use)]
    return index.draft.patch(edits, _summary(name))


def _summary(name: str) -> str:
    return f"Look the position up in `{name}`, a map of where each key first comes."


def _indexing(site: Site, join: Join, subject: Node) -> tuple[Indexing, str]:
    index = index_for(site, subject, join.key)
    need(not index.additions and is_path(subject), f"the loop adds to {quoted(subject)}, or works it out anew")
    index.vouch(join.wanted)
    return index, index.name(key_name(join.key), "positions")


def _own_array(site: Site, source: Node) -> tuple[Node, list[Edit]]:
    """The array that a callback's third parameter stands for, and the edit that drops the parameter."""
    loop = site.loop
    if not (loop and loop.source and isinstance(loop.body, Function) and loop.method in ("filter", "map", "forEach")):
        return source, []
    parameters = loop.body.parameters
    last = parameters[2].target if len(parameters) == 3 else None
    if not (isinstance(last, Name) and isinstance(source, Name) and last.variable and last.variable is source.variable):
        return source, []
    need(all(use in (last, source) for use in last.variable.uses))
    return loop.source, [Edit(parameters[1].end, parameters[2].end, "")]


def _is_position(site: Site, at: Name) -> bool:
    """Whether it counts the loop's rounds from 0. A negative end would slice from the other side."""
    loop, definitions = site.loop, at.variable.definitions if at.variable else []
    if loop is None or [each.node for each in definitions] != [loop]:
        return False
    counted = loop.source
    is_call = isinstance(counted, Call) and len(counted.args) == 1 and not counted.named
    if isinstance(counted, Call) and counted.callee.text in ("enumerate", "range"):
        return is_call and definitions[0].steps == ((0,) if counted.name == "enumerate" else ())
    return False
