"""What each call gives for each input, and what a condition comes to with those values."""

from __future__ import annotations

import json
import operator
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from scanners.cost.facts import Project
from scanners.lanes.binding import Variable
from scanners.lanes.dialect import dialect_of
from scanners.lanes.tables import Kind
from scanners.lanes.tree import (
    Assign,
    Binary,
    Block,
    Call,
    Cast,
    Class,
    Collection,
    Constant,
    Field,
    Function,
    Index,
    Loop,
    Member,
    Name,
    Node,
    Pair,
    Parameter,
    Pattern,
    Spread,
    Template,
    Unary,
)
from scanners.resolve.library import number_in
from scanners.resolve.variables import step_of
from scanners.usage.uses import Site

_WRITTEN_DEFAULT = re.compile(rb"""\s*=(?![=>])\s*(?:(true|false|-?\d+|"[^"\\\n]*")\s*[,}])?""")
_AWAIT = re.compile(rb"\bawait[\s(]*\Z")
_AWAIT_REACH = 200  # Bytes of spaces and parentheses between `await` and its operand.
_ORDERINGS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


@dataclass(frozen=True)
class Value:
    """A constant; a function, class or enum case; or something of which it is only known that it is there."""

    form: Literal["constant", "definition", "present"]
    text: str
    constant: str | float | bool | None = None
    definition: Node | None = None
    is_empty: bool = False

    @property
    def identity(self) -> object:
        return self.definition or self.text.replace("'", '"')

    @property
    def is_nothing(self) -> bool:
        return self.form == "constant" and self.constant is None


@dataclass(frozen=True)
class Input:
    """A parameter, or one key of a record that is passed as a parameter."""

    name: str
    parameter: Parameter
    node: Node
    variable: Variable | None
    key: str | None = None

    @property
    def is_required(self) -> bool:
        """Whether every caller, seen or not, is bound to give it."""
        node, parameter = self.node, self.parameter
        if self.key is not None:
            return isinstance(node, Name) and not _WRITTEN_DEFAULT.match(node.module.source, node.end)
        is_rest = isinstance(parameter.target, Pattern)
        return not (is_rest or parameter.default or parameter.gathers or f"{self.name}?" in parameter.text)


@dataclass(frozen=True)
class Given:
    how: Literal["passed", "omitted", "hidden"]  # "hidden": the call does not show it.
    node: Node | None = None  # The argument, or the default.
    value: Value | None = None  # None when only the running program knows it.


HIDDEN = Given("hidden")
Lookup = Callable[[Node], Value | None]


def value_of(project: Project, node: Node | None) -> Value | None:
    if isinstance(node, Cast):
        return value_of(project, node.value)
    if (number := number_in(node)) is not None and node is not None:
        return Value("constant", node.text, number)
    if isinstance(node, Constant) and isinstance(node.value, bool):
        return Value("constant", node.text or "true", node.value)  # A prop without a value has no text.
    if isinstance(node, Constant):
        is_plain = node.kind is None and (node.value is not None or node.text.isalpha()) and "\\" not in node.text
        return Value("constant", node.text, node.value) if is_plain else Value("present", node.text)
    if isinstance(node, Collection):
        return Value("present", node.text, is_empty=not node.items)
    if isinstance(node, Template | Function) or (isinstance(node, Call) and node.form == "new"):
        return Value("present", node.text)
    found = project.names.symbol(node) if isinstance(node, Name | Field) and _is_path(node) else None
    is_case = isinstance(found, Member) and isinstance(found.parent, Class) and found.parent.form == "enum"
    is_top_level = isinstance(found, Function | Class) and found.parent is found.home.main.body
    if node is None or not isinstance(found, Node) or not (is_case or is_top_level):
        return None
    return Value("definition", node.text, definition=found)


def _is_path(node: Node) -> bool:
    """Whether the node is a dotted name that starts from an import or a declaration."""
    while isinstance(node, Field):
        node = node.owner
    definitions = node.variable.definitions if isinstance(node, Name) and node.variable else ()
    return len(definitions) == 1 and definitions[0].source in ("import", "declaration")


def given(project: Project, site: Site, wanted: Input) -> Given:
    whole = _argument(project, site, wanted.parameter)
    if wanted.key is None or whole.how == "hidden":
        return whole
    record = whole.node
    if record is None:
        return _key_left_out(wanted)
    if not (isinstance(record, Collection) and record.kind is Kind.MAP):
        return HIDDEN
    if not all(isinstance(each, Pair) and each.name is not None for each in record.items):
        return HIDDEN
    entry = record.entry(wanted.key)
    if entry is None or entry.text == dialect_of(entry).absent:
        return _key_left_out(wanted)
    return Given(whole.how, entry, value_of(project, entry))


def _key_left_out(wanted: Input) -> Given:
    node, absent = wanted.node, dialect_of(wanted.node).absent
    default = _WRITTEN_DEFAULT.match(node.module.source, node.end) if isinstance(node, Name) else None
    if default is None:
        return Given("omitted", value=Value("constant", absent) if absent else None)
    try:
        return Given("omitted", value=Value("constant", default[1].decode(), json.loads(default[1])))
    except (AttributeError, ValueError):
        return Given("omitted")


def _argument(project: Project, site: Site, parameter: Parameter) -> Given:
    call, function = site.call, parameter.scope
    if call is None or is_opaque(project, call, function):
        return HIDDEN
    if parameter.gathers:
        return _gathered(call, parameter)
    position, absent = function.parameters.index(parameter), dialect_of(call).absent
    is_positional = not any(each.gathers for each in function.parameters[:position])
    argument = call.keyword(parameter.name)
    if argument is None:
        if any(isinstance(each, Spread) for each in call.args):
            is_before = is_positional and not any(isinstance(each, Spread) for each in call.args[: position + 1])
            if not is_before:
                return HIDDEN
        argument = call.args[position] if is_positional and position < len(call.args) else None
    if argument is not None and argument.text != absent:
        return Given("passed", argument, value_of(project, argument))
    if parameter.default is not None:
        return Given("omitted", parameter.default, value_of(project, parameter.default))
    return Given("omitted", value=Value("constant", absent)) if absent else HIDDEN


def _gathered(call: Call, parameter: Parameter) -> Given:
    parameters = parameter.scope.parameters
    named = [each for each in call.named if each.name not in {other.name for other in parameters}]
    extra = named if parameter.gathers == "named" else call.args[parameters.index(parameter) :]
    return Given("passed", extra[0]) if extra and not isinstance(extra[0], Spread) else HIDDEN


def is_opaque(project: Project, call: Call, function: Function) -> bool:
    """Whether the function gets other arguments than the call shows."""
    if call.form == "reference" or (call.form == "call" and call.text.endswith("`")):
        return True
    receiver = call.receiver
    is_unbound = function.role == "plain" and function.owner is not None and receiver is not None
    return is_unbound and receiver is not None and isinstance(project.names.symbol(receiver), Class)


def keeps_its_value(name: Name) -> bool:
    """Whether the variable still holds its first value here."""
    definitions = name.variable.definitions if name.variable else []
    loops = [each for each in name.ancestors() if isinstance(each, Loop)]
    if len(definitions) > 1 and any(each.iteration for each in loops):
        return False  # A generator may run after an assignment that is written below it.
    return (
        bool(definitions)
        and all(
            isinstance(each.node, Assign)
            and isinstance(
                each.node.parent, Block
            )  # Within an expression, the order of the text is not that of the run.
            and each.node.scope is name.scope is definitions[0].node.scope
            and each.node.end >= name.end
            and not any(loop.holds(each.node) for loop in loops)
            for each in definitions[1:]
        )
    )


def input_at(node: Node, inputs: list[Input]) -> Input | None:
    key = node.name if isinstance(node, Field) else step_of(node.key) if isinstance(node, Index) else None
    name = node.owner if isinstance(node, Field | Index) else node
    if not isinstance(name, Name) or not keeps_its_value(name) or is_awaited(node):
        return None
    same = (each for each in inputs if each.variable is name.variable)
    return next((each for each in same if key == (None if isinstance(each.node, Name) else each.key)), None)


def truth(test: Node, lookup: Lookup) -> bool | None:
    """None when it depends on more than the lookup knows."""
    if isinstance(test, Unary) and test.op == "not":
        inner = truth(test.value, lookup)
        return None if inner is None else not inner
    if isinstance(test, Binary) and test.op in ("and", "or"):
        left, decisive = truth(test.left, lookup), test.op == "or"
        if left is decisive:
            return decisive
        # With an unknown left side, the right decides only if skipping the left loses no effect.
        right = truth(test.right, lookup)
        if left is None:
            return decisive if right is decisive and is_inert(test.left) else None
        return right
    if isinstance(test, Binary):
        return _comparison(test, lookup) if dialect_of(test).is_modelled else None
    value = lookup(test)
    if value is None or value.form == "definition":
        return None
    if value.form == "present":
        return False if value.is_empty and test.module.lane.truthy_containers else None
    return bool(value.constant) if dialect_of(test).is_modelled or isinstance(value.constant, bool) else None


def _comparison(test: Binary, lookup: Lookup) -> bool | None:
    left = lookup(test.left)
    if test.op in ("in", "not in"):
        if not isinstance(test.right, Collection) or test.module.lane.in_tests_keys:
            return None
        found = [_equal(left, lookup(each)) for each in test.right.items]
        return None if True not in found and None in found else (True in found) == (test.op == "in")
    right = lookup(test.right)
    if test.op in ("==", "!="):
        equal = _equal(left, right)
        if left and right and left.is_nothing and right.is_nothing and equal is None:
            equal = test.written in ("==", "!=")
        return None if equal is None else equal == (test.op == "==")
    numbers = [each.constant for each in (left, right) if each and isinstance(each.constant, int | float)]
    return _ORDERINGS[test.op](*numbers) if test.op in _ORDERINGS and len(numbers) == 2 else None


def _equal(left: Value | None, right: Value | None) -> bool | None:
    if left is None or right is None:
        return None
    if left.is_nothing or right.is_nothing:
        return (left.text == right.text or None) if left.is_nothing and right.is_nothing else False
    if left.form == right.form == "definition":
        return left.definition is right.definition or None  # Two enum cases may be aliases.
    if left.form == right.form == "constant" and type(left.constant) is type(right.constant):
        return left.constant == right.constant
    return None


def is_awaited(node: Node) -> bool:
    """Whether it, or an expression that starts with it, follows an `await`, which the tree drops."""
    return _AWAIT.search(node.module.source, max(0, node.start - _AWAIT_REACH), node.start) is not None


def is_inert(node: Node) -> bool:
    """Whether evaluating it calls nothing, waits for nothing and changes nothing."""
    return all(
        (isinstance(each, Name | Constant | Binary) or getattr(each, "op", "") == "not") and not is_awaited(each)
        for each in node.walk()
    )
