"""The errors that code raises, and who outside depends on them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass

from scanners.index.symbols import cite
from scanners.intent.cases import case_around
from scanners.intent.model import Judgement, Smell, essential
from scanners.intent.study import Study
from scanners.intent.wording import ticked
from scanners.lanes.tree import Assign, Block, Call, Class, Constant, Exit, Field, Function, Name, Node, Try
from scanners.usage.uses import Site

_SHORTEST_MESSAGE = 8


@dataclass(frozen=True)
class Catch:
    error: str
    node: Node
    is_test: bool


def throws_in(node: Node) -> list[Exit]:
    return [each for each in node.find(Exit) if each.kind == "throw"]


def error_name(throw: Exit) -> str:
    """Empty where an error is raised again, or is not named."""
    made = throw.value.callee if isinstance(throw.value, Call) else throw.value
    name = made.id if isinstance(made, Name) else made.name if isinstance(made, Field) else ""
    return name if name[:1].isupper() else ""


def messages_of(node: Node) -> list[str]:
    texts = (each.value for each in node.find(Constant) if isinstance(each.value, str))
    return [each.strip() for each in texts if len(each.strip()) >= _SHORTEST_MESSAGE]


def handlers_around(node: Node) -> Iterator[Node]:
    for outer in node.ancestors():
        if isinstance(outer, Try) and outer.body.holds(node):
            yield from outer.handlers


def caught_classes(handler: Node) -> list[Name | Field]:
    """The error classes that a handler lists before its body."""
    head = handler.statements[0] if isinstance(handler, Block) and len(handler.statements) > 1 else None
    if head is None or head.line != handler.line or handler.text.startswith("{"):
        return []
    listed = head.value if isinstance(head, Assign) and head.value else head
    return [each for each in getattr(listed, "items", [listed]) if isinstance(each, Name | Field)]


def catches(study: Study, function: Function, throw: Exit) -> Iterator[Catch]:
    """The callers that handle the error by name, and the tests that expect it."""
    error = error_name(throw)
    named = re.compile(rf"\b{re.escape(error)}\b" if error else "(?!)")
    for site in _sites_reaching(study, function):
        case = case_around(site.node) if site.is_test else None
        for each in case.assertions if case else ():
            has_message = any(text in whole for text in messages_of(each.node) for whole in messages_of(throw))
            is_only = len(throws_in(function)) == 1 and len(each.operands) == 1 and each.node.holds(site.node)
            if each.expects_an_error and (named.search(each.node.text) or has_message or is_only):
                yield Catch(error, each.node, True)
        yield from (Catch(error, each, False) for each in handlers_around(site.node) if named.search(each.text))


def _sites_reaching(study: Study, function: Function) -> list[Site]:
    is_helper = function in study.helpers
    return [site for each in (function, *study.roots * is_helper) for site in study.outside(each)]


def judge_handler(study: Study, attempt: Try, handler: Node) -> Judgement | None:
    """By whether the project's own code can raise what the handler catches."""
    listed = caught_classes(handler)
    wanted = {each.id if isinstance(each, Name) else each.name for each in listed}
    for call in attempt.body.find(Call):
        callee = study.project.calls.callee(call)
        throws = throws_in(callee) if callee and not study.is_inside(callee) else []
        if throw := next((each for each in throws if not wanted or error_name(each) in wanted), None):
            return essential("Handles an error that a function it calls does raise.", cite(throw))
    error = study.project.names.symbol(listed[0]) if len(listed) == 1 else None
    if not isinstance(error, Class):
        return None
    census = study.census(error)
    uses = [each for each in census.sites if not _is_only_caught(each.node)]
    if raised := [each for each in uses if each.is_sure and not study.is_inside(each.node)]:
        return essential(f"Handles {ticked(error.name)}, which other code raises.", raised[0].cite, by_flow=True)
    if uses or census.types:
        return None
    claim = f"Nothing raises or extends {ticked(error.name)}."
    return study.proven(error, Smell.IMPOSSIBLE_ERROR, claim, cite(error))


def _is_only_caught(node: Node) -> bool:
    attempt = next((each for each in node.ancestors() if isinstance(each, Try)), None)
    return attempt is not None and any(node in caught_classes(each) for each in attempt.handlers)
