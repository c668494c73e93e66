"""The place above a loop where work can be done once, and what must hold for that to change nothing."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence

from scanners.fixes.edits import Edit
from scanners.fixes.guards import GUARDED, check_guards
from scanners.fixes.safety import is_path, is_plain, is_read, is_test, is_written, mentions, need, quoted
from scanners.fixes.site import statement_of
from scanners.fixes.style import NoFix, Style
from scanners.fixes.syntax import indent_at, syntax_at
from scanners.lanes.tree import (
    Assign,
    Binary,
    Call,
    Cast,
    Constant,
    Field,
    Function,
    If,
    Index,
    Loop,
    Name,
    Node,
    Parameter,
    This,
)
from scanners.resolve.flow import runner

_NAMESPACES = ("Array", "JSON", "Math", "Number", "Object", "String")  # They hold no state.
_SETS_FIELDS = re.compile(r"\b(?:setattr|Object\.assign|Reflect\.set|defineProperty)\(")


class Hoist:
    def __init__(self, style: Style, loop: Loop) -> None:
        self._style, self._loop = style, loop
        self.region = statement_of(loop)
        between = (each for each in loop.ancestors() if self.region.holds(each))
        self._lambda = next((each for each in between if isinstance(each, Function) and each.loop is None), None)
        if self._lambda:
            need(not style.is_python)
            self.region = self._lambda.body
        # In `loaded && rows.map(...)` the test may be all that makes the loop's values safe to read.
        around = (each for each in loop.ancestors() if self.region.holds(each))
        need(not any(is_conditional(loop, each) for each in around), GUARDED)
        self._hidden = _hidden_names(self.region)

    def check(self, value: Node, allowed: Sequence[Node] = ()) -> None:
        """Raises `NoFix` unless the value is the same all through the loop, but for the `allowed` mentions."""
        need(is_plain(value) and "?." not in value.text)
        need(not re.match(rb"\s*(\?\.|!)", value.module.source[value.end : value.end + 80]) or self._style.is_python)
        names = {each.id for each in value.find(Name)}
        need(not any(name in names or value.start <= start < value.end for start, name in self._hidden))
        self.check_fields(value)
        for root in (each for each in value.walk() if isinstance(each, Name | This)):
            variable = root.variable if isinstance(root, Name) else None
            if value.holds(variable.holder) if variable else root.text in _NAMESPACES:
                continue
            definitions = variable.definitions if variable else []
            need(not any(self.region.holds(each.node) for each in definitions), _changes(root))
            missing = f"{quoted(root)} may be missing: do this on first use, not above the loop."
            need(not any(_may_be_nothing(each.node) for each in definitions), missing)
            # While the function waits, other code runs, and can reach the object's fields.
            need(isinstance(root, Name) or not re.search(r"\b(await|yield)\b", self.region.text))
            for path in (each for part in _paths_from(root, value) for each in _with_aliases(part)):
                for each in self._mentions(path):
                    is_harmless = value.holds(each) or each in allowed or is_read(each)
                    need(is_harmless, GUARDED if is_test(each) else _changes(path))

    def check_guards(self, work: Node, collections: Sequence[Node], may_raise: bool) -> None:
        check_guards(work, self.region, collections, may_raise)

    def check_fields(self, value: Node) -> None:
        """Raises `NoFix` if the loop sets, on any object, a field that the value reads."""
        read = {_field_name(each) for each in value.walk()} - {None}
        need(not any(_field_name(each) in read and is_written(each) for each in self.region.walk()), _changes(value))
        need(not (read and _SETS_FIELDS.search(self.region.text)))

    def _mentions(self, path: Node) -> list[Node]:
        """Those in the loop, and those in other functions, which the loop may call."""
        found = list(mentions(path, self.region))
        if isinstance(path, Name) and (variable := path.variable):
            everywhere = path.module.mentions(path.id) if variable.is_top_level else variable.uses
            same = (each for each in everywhere if isinstance(each, Name) and each.variable is variable)
            found += [each for each in same if runner(each) not in (runner(self.region), variable.function)]
        return found

    def source_first(self) -> tuple[list[str], list[Edit]]:
        """Names a Python loop's source if it runs other code, so that it still does so before new code can raise."""
        loop = self._loop
        if not (loop is self.region and loop.source and not is_plain(loop.source) and loop.text.startswith("for ")):
            return [], []
        source = syntax_at(loop.module, loop.start, loop.end).child_by_field_name("right")
        if source is None or source.start_point[0] != source.end_point[0]:
            return [], []
        name = self._style.name(f"{loop.target.id}s" if isinstance(loop.target, Name) else "items")
        text = loop.module.source[source.start_byte : source.end_byte].decode()
        return [f"{name} = {text}"], [Edit(source.start_byte, source.end_byte, name)]

    def declare(self, lines: Sequence[str]) -> list[Edit]:
        if self._lambda is None:
            return [self._style.before(self.region, lines)]
        # An arrow function with a bare expression gets a block.
        module, style = self._style.module, self._style
        body = syntax_at(module, self._lambda.start, self._lambda.end).child_by_field_name("body")
        if body is None or body.prev_sibling is None:
            raise NoFix
        indent = indent_at(module.source, self._lambda.start)
        opening = style.lines([" {", *(f"\t{line}" for line in lines), "\treturn "], indent)
        return [
            Edit(body.prev_sibling.end_byte, body.start_byte, opening),
            Edit(body.end_byte, body.end_byte, style.lines([";", "}"], indent)),
        ]


def _changes(node: Node) -> str:
    return f"The loop may change {quoted(node)}: keep what you build in step with it, or results will differ."


def is_conditional(node: Node, around: Node) -> bool:
    if isinstance(around, Binary):
        return around.op in ("and", "or", "??") and around.right.holds(node)
    return isinstance(around, If) and not around.test.holds(node)


def _may_be_nothing(definition: Node) -> bool:
    """A loop that never reads such a variable is fine, and the same read above the loop is not."""
    if isinstance(definition, Parameter):
        return bool(re.search(r"\b(None|Optional|null|undefined)\b|\?\s*:", definition.text.partition("{")[0]))
    value = definition.value if isinstance(definition, Assign) else definition
    return value is None or (isinstance(value, Constant) and value.value is None)


def _hidden_names(region: Node) -> list[tuple[int, str]]:
    """Names that the shared tree leaves out, such as a library call's extra arguments. Nothing is known of them."""
    known = sorted(each.start for each in region.walk())
    hidden, pending = [], [syntax_at(region.module, region.start, region.end)]
    while pending:
        syntax = pending.pop()
        pending += syntax.named_children
        is_argument = syntax.parent and syntax.parent.type in ("arguments", "argument_list", "assignment_pattern")
        if (
            is_argument
            and syntax.type != "comment"
            and bisect_left(known, syntax.start_byte) == bisect_left(known, syntax.end_byte)
        ):
            text = region.module.source[syntax.start_byte : syntax.end_byte].decode()
            hidden += [(syntax.start_byte, name) for name in re.findall(r"[\w$]+", text)]
    return hidden


def _field_name(node: Node) -> object:
    if isinstance(node, Index) and isinstance(node.key, Constant):
        return node.key.value
    is_method = isinstance(node.parent, Call) and node.parent.callee is node
    return node.name if isinstance(node, Field) and not is_method else None


def _paths_from(root: Node, value: Node) -> Iterator[Node]:
    """`shop`, `shop.stock` and `shop.stock.ids`: whoever holds any of them can change the last."""
    path = root
    yield path
    while isinstance(path.parent, Field | Index) and path.parent.owner is path and value.holds(path.parent):
        path = path.parent
        if not (isinstance(path.parent, Call) and path.parent.callee is path):
            yield path


def _with_aliases(path: Node) -> list[Node]:
    """The path, and those that its function assigns to it or from it."""
    found = {path.text: path}
    assigns = [each for each in path.scope.unit.find(Assign) if each.value and not each.op and is_path(each.target)]
    for _ in assigns:
        before = len(found)
        for each in assigns:
            for source in _sources(each.value):
                if {source.text, each.target.text} & found.keys():
                    found = {source.text: source, each.target.text: each.target} | found
        if len(found) == before:
            break
    return list(found.values())


def _sources(value: Node | None) -> Iterator[Node]:
    """The paths that an expression may hand on as they are."""
    if isinstance(value, If):
        yield from (*_sources(value.then), *_sources(value.otherwise))
    elif isinstance(value, Cast) or (isinstance(value, Binary) and value.op in ("and", "or", "??")):
        yield from (each for part in value.children() for each in _sources(part))
    elif value is not None and is_path(value):
        yield value
