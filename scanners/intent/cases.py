"""The cases of a test file and their assertions, for pytest, unittest, Jest, Vitest and their like."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from scanners.index.patterns import chain
from scanners.lanes.module import Module
from scanners.lanes.tree import Binary, Call, Constant, Field, Function, If, Node, Unary
from scanners.resolve.flow import split

_CASE_NAME = re.compile(r"[tT]est")
_CASE_CALL = re.compile(r"(?:[\w@/-]+\.)?[fx]?(?:it|test)(?:\.\w+(?:\(\))?)*$")
_ASSERTING = re.compile(r"_?assert|(?:raises|warns)$")
_ON_A_MOCK = re.compile(r"assert_(?:not_|any_|has_)?(?:call|await)")
_EXPECTS_AN_ERROR = re.compile(r"(?i)raises|throw|rejects")


@dataclass(frozen=True)
class Assertion:
    node: Node
    matcher: str  # An operator, or a name such as "assertEqual" or "not.toBe". Empty for a bare truth test.
    operands: Sequence[Node]  # The subject first.

    @property
    def expects_an_error(self) -> bool:
        return _EXPECTS_AN_ERROR.search(self.matcher) is not None and not self.matcher.startswith("not.")


@dataclass(frozen=True)
class Case:
    name: str
    function: Function
    node: Node  # With its title, where that is outside the function.

    @property
    def claim(self) -> str:
        """The first line of its docstring, or else its name as words."""
        first = next(iter(self.function.body.children()), None)
        if isinstance(first, Constant) and (lines := first.text.strip("\"' \n").splitlines()):
            return lines[0].rstrip(".")
        return re.sub(r"^[tT]est_?", "", self.name).replace("_", " ") if self.node is self.function else self.name

    @property
    def assertions(self) -> list[Assertion]:
        return [found for node in self.function.body.walk() for found in _assertions(node)]


def cases_in(module: Module) -> list[Case]:
    return [case for unit in module.units for each in unit.find(Function) if (case := _case(each))]


def case_around(node: Node) -> Case | None:
    return next(filter(None, (_case(each) for each in node.ancestors() if isinstance(each, Function))), None)


def _case(function: Function) -> Case | None:
    call = function.parent
    if isinstance(call, Call) and function in call.args[1:] and _CASE_CALL.match(chain(call.callee)):
        return Case(call.args[0].text.strip("\"'`"), function, call)
    is_marked = any(_CASE_NAME.match(each.text.lstrip("@")) for each in function.decorators)
    is_declared = function.is_unit and (function.declares or function.owner is not None)
    return (
        Case(function.name, function, function)
        if is_declared and (is_marked or _CASE_NAME.match(function.name))
        else None
    )


def is_assert_statement(node: Node) -> bool:
    return (
        isinstance(node, If) and isinstance(node.test, Unary) and node.module.source.startswith(b"assert", node.start)
    )


def _assertions(node: Node) -> Iterator[Assertion]:
    if isinstance(node, If) and is_assert_statement(node):
        for test, holds in split(node.test, False):
            if isinstance(test, Binary) and holds:
                yield Assertion(test, test.op, (test.left, test.right))
            else:
                yield Assertion(test, "" if holds else "not", (test,))
    elif isinstance(node, Call):
        if found := _expectation(node):
            yield found
        elif node.receiver and _ON_A_MOCK.match(node.name):
            yield Assertion(node, node.name, (node.receiver, *node.args, *node.named))
        elif _ASSERTING.match(node.name) or (node.receiver and node.receiver.text == "assert"):
            yield Assertion(node, node.name, (*node.args, *node.named))


def _expectation(call: Call) -> Assertion | None:
    """`expect(subject).not.toBe(value)`"""
    words, inner = [], call.callee
    while isinstance(inner, Field):
        words.append(inner.name)
        inner = inner.owner
    if not (words and isinstance(inner, Call) and inner.name == "expect"):
        return None
    return Assertion(call, ".".join(reversed(words)), (*inner.args[:1], *call.args))
