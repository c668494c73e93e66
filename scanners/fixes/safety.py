"""How a function uses its own variables, which decides whether code can move or a container change in place."""

import re
from collections.abc import Iterator

from scanners.fixes.site import Site
from scanners.fixes.style import NoFix
from scanners.index.patterns import chain
from scanners.lanes.binding import Variable
from scanners.lanes.tables import Kind, words
from scanners.lanes.tree import (
    Assign,
    Binary,
    Call,
    Cast,
    Collection,
    Constant,
    Exit,
    Field,
    Function,
    If,
    Index,
    Loop,
    Name,
    Node,
    Parameter,
    Pattern,
    Slice,
    Spread,
    Template,
    This,
    Unary,
)

SCALARS = (Kind.STRING, Kind.NUMBER, Kind.BYTES)
_LONGEST_QUOTE = 60
_READING_METHODS = words(
    "includes indexOf lastIndexOf has get at slice concat join keys values entries items index count copy toSorted "
    "test match search fullmatch findall sub split issuperset issubset isdisjoint union intersection difference "
    "format lower upper strip casefold toLowerCase toUpperCase trim toString startswith startsWith"
)
_READING_FUNCTIONS = re.compile(
    r"(len|sorted|set|frozenset|list|tuple|dict|sum|min|max|any|all|enumerate|zip|reversed|str|int|bool|range|Set|Map"
    r"|RegExp|String|Number|Array\.from|Object\.(keys|values|entries)|JSON\.stringify|Math\.(min|max|abs)|re\.compile"
    r"|bisect\.bisect\w*|collections\.Counter)"
)


def need(condition: object, reason: str = "") -> None:
    if not condition:
        raise NoFix(reason)


def quoted(node: Node) -> str:
    text = " ".join(node.text.split())
    return f"`{text}`" if len(text) <= _LONGEST_QUOTE else f"`{text[:_LONGEST_QUOTE]}…`"


def is_path(node: Node | None) -> bool:
    """Whether it is a name with fields and fixed indexes, which is cheap and gives the same when read twice."""
    while isinstance(node, Field) or (isinstance(node, Index) and isinstance(node.key, Constant | Name)):
        node = node.owner
    return isinstance(node, Name | This)


def is_plain(node: Node) -> bool:
    """Whether working it out calls nothing but the language's own reading functions."""
    return not any(
        isinstance(each, Assign) or (isinstance(each, Call) and not _only_reads(each)) for each in node.walk()
    )


def _only_reads(call: Call) -> bool:
    return bool(_READING_FUNCTIONS.fullmatch(chain(call.callee))) or bool(
        call.receiver and call.name in _READING_METHODS
    )


def is_read(use: Node) -> bool:
    """Whether a mention of a collection neither changes it nor lets other code hold it."""
    parent = use.parent
    if isinstance(parent, Field):
        call = parent.parent
        if isinstance(call, Call) and call.callee is parent:
            return parent.name in _READING_METHODS
        return not is_written(parent)
    if isinstance(parent, Index | Slice):
        return parent.owner is not use or not is_written(parent)
    if isinstance(parent, Loop):
        return parent.source is use and parent.method != "sort"
    if isinstance(parent, Call):
        return _only_reads(parent)
    if isinstance(parent, Binary):
        return parent.op not in ("and", "or", "??") and not is_test(use)
    return isinstance(parent, Spread | Template) or (isinstance(parent, Cast) and is_read(parent))


def is_test(use: Node) -> bool:
    """Whether the code asks if the value is there at all."""
    parent = use.parent
    if isinstance(parent, Binary) and parent.op in ("==", "!="):
        return any(isinstance(side, Constant) and side.value is None for side in (parent.left, parent.right))
    if isinstance(parent, Binary):
        return parent.op in ("and", "or") and (parent.left is use or is_test(parent))
    return (isinstance(parent, If | Loop) and parent.test is use) or (isinstance(parent, Unary) and parent.op == "not")


def is_measured(use: Node) -> bool:
    parent = use.parent
    is_length = (isinstance(parent, Field) and parent.name == "length") or (
        isinstance(parent, Call) and parent.name == "len"
    )
    return is_test(use) or (is_length and not (parent and is_written(parent)))


def is_written(node: Node) -> bool:
    parent = node.parent
    if isinstance(parent, Assign | Parameter | Loop):
        return parent.target is node
    return isinstance(parent, Pattern) or (isinstance(parent, Unary) and parent.op == "delete")


def called(use: Node, *methods: str) -> Call | None:
    """The call, if the mention is the receiver of one of the methods."""
    call = use.parent.parent if isinstance(use.parent, Field) and use.parent.name in methods else None
    return call if isinstance(call, Call) and call.callee is use.parent else None


def mentions(path: Node, region: Node) -> Iterator[Node]:
    for node in region.walk():
        if type(node) is type(path) and node.end - node.start == path.end - path.start and node.text == path.text:
            yield node


def uses_variable(node: Node, variable: Variable | None) -> bool:
    return any(each.variable is variable for each in node.find(Name))


def local_variable(node: Node | None) -> Variable:
    variable = node.variable if isinstance(node, Name) else None
    if variable is None or variable.is_top_level:
        raise NoFix(f"{quoted(node)} is not a local variable, so other code may rely on what it holds" if node else "")
    return variable


def is_fresh(value: Node | None) -> bool:
    """Whether the expression makes a container that nothing else holds."""
    if isinstance(value, Cast):
        return is_fresh(value.value)
    if isinstance(value, Call):
        is_made = _READING_FUNCTIONS.fullmatch(chain(value.callee)) and value.name not in ("min", "max")
        return bool(is_made) or value.name in ("concat", "copy", "split", "slice")
    is_built = isinstance(value, Loop) and value.method in ("", "map", "filter", "flatMap")
    return is_built or isinstance(value, Collection | Slice) or (isinstance(value, Binary) and value.op in ("+", "|"))


def is_empty(value: Node | None) -> bool:
    if isinstance(value, Cast):
        return is_empty(value.value)
    return (
        not value.items
        if isinstance(value, Collection)
        else isinstance(value, Call) and is_fresh(value) and not value.args and not value.receiver
    )


def values_of(variable: Variable) -> list[Node | None]:
    """What the variable is assigned; None where that is no plain assignment."""
    values = []
    for each in variable.definitions:
        value = each.node.value if isinstance(each.node, Assign) and not each.node.op else None
        for step in each.steps:  # `total, rows = 0, []`
            items = value.items if isinstance(value, Collection) and not any(value.find(Spread)) else ()
            value = items[step] if isinstance(step, int) and step < len(items) else None
        values.append(value)
    return values


def outermost_loop(node: Node, variable: Variable) -> Loop:
    """The widest loop around the node during which the variable is not declared anew."""
    first = variable.definitions[0].node
    loops = [
        each
        for each in node.ancestors()
        if isinstance(each, Loop) and not each.holds(first) and variable.holder.holds(each)
    ]
    need(loops)
    return loops[-1]


def is_list(site: Site, node: Node) -> bool:
    """Whether types, the schema, or the function's other uses of the same path, show an array."""
    kind = site.project.types.kind(node)
    if kind is None and isinstance(node, Field) and site.project.relations.is_to_many(node.name, node.module.lane):
        return node.module.lane.name != "python"  # There it may be a manager.
    others = mentions(node, node.scope.unit) if kind is None and is_path(node) else ()
    return kind is Kind.LIST or any(
        isinstance(each.parent, Loop) and each.parent.method in ("map", "filter", "flatMap") for each in others
    )


def result_of(callback: Function) -> Node | None:
    """What a callback returns, if that is all it does."""
    body = callback.body
    only = body if isinstance(body, Exit) else next(iter(body.children()), None) if len(body.children()) == 1 else None
    return only.value if isinstance(only, Exit) and only.kind == "return" else None
