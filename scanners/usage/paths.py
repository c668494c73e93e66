"""Reads the parts of a route's path, and its verbs, out of the calls that declare it."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from scanners.lanes.binding import Variable
from scanners.lanes.tree import (
    Assign,
    Binary,
    Call,
    Collection,
    Constant,
    Field,
    Function,
    Member,
    Name,
    Node,
    Pair,
    Parameter,
    Template,
    This,
)
from scanners.resolve.facts import CodeFacts

VERBS = ("GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS")
_VERB_IN_NAME = re.compile(rf"(?i)(?:Http|Map|add_)?({'|'.join(VERBS)}|del)(?:Mapping)?")
_VERB_FIRST = re.compile(rf"({'|'.join(VERBS)}) +(?=/)")
_PATH_KEYS = ("path", "url", "rule", "prefix", "url_prefix", "url_path", "pattern", "uri")
_VERB_KEYS = ("method", "methods", "request_method", "via")
_NAMED_GROUP = re.compile(r"\(\?P?<(\w+)>(?:[^()]|\([^()]*\))*\)\??")
_UNKNOWN_PART = "…"


def joined(prefix: str | None, rest: str | None) -> str | None:
    """Two parts as one path that starts with a slash; "" for the root, and None if neither is known."""
    if prefix is None and rest is None:
        return None
    plain = _NAMED_GROUP.sub(r"<\1>", _VERB_FIRST.sub("", prefix or "")).lstrip("^~").removesuffix("$")
    parts = (re.sub(r"\\(?=\W)|(?<=[/>\w])\?$", "", plain).strip("/"), (rest or "").strip("/"))
    return "".join(f"/{each}" for each in parts if each)


def verbs_in(nodes: Iterable[Node]) -> tuple[str, ...]:
    """The verbs that options such as `methods=["POST"]` name."""
    for node in nodes:
        if isinstance(node, Pair) and (node.name or "").lower() in _VERB_KEYS:
            return _verbs_named(node.value.walk())
        if isinstance(node, Call) and node.name.lower() in _VERB_KEYS:
            return _verbs_named(each for given in node.args for each in given.walk())
    return ()


def _verbs_named(nodes: Iterable[Node]) -> tuple[str, ...]:
    names = (str(each.value if isinstance(each, Constant) else getattr(each, "name", "")) for each in nodes)
    return tuple(dict.fromkeys(verb for name in names if (verb := name.upper().removeprefix("METHOD")) in VERBS))


class Paths:
    def __init__(self, project: CodeFacts) -> None:
        self._project = project

    def verbs(self, call: Call) -> tuple[str, ...]:
        if named := _VERB_IN_NAME.fullmatch(call.name):
            return ("DELETE" if named[1] == "del" else named[1].upper(),)
        first = _VERB_FIRST.match(self.text(call.args[0]) or "") if call.args else None
        return (first[1],) if first else verbs_in([call, *call.named])

    def of_call(self, call: Call, handler: Node | None = None) -> str | None:
        """The path among a call's arguments: one with a slash, or the first of a call that is known to take one."""
        tables = call.module.lane.frameworks
        texts = [self.text(each) for each in call.args if each is not handler]
        is_known = call.name in tables.routing | tables.groups | tables.resources or self.verbs(call)
        slashed = (each for each in texts if each and (each.startswith("/") or _VERB_FIRST.match(each)))
        if is_known and texts and texts[0] is not None and texts[0] not in VERBS:
            return texts[0]
        return next(slashed, None)

    def of_mark(self, mark: Node) -> str | None:
        """The path that a decorator is given: "" if it is given none, and None if it is computed."""
        if not isinstance(mark, Call):
            return ""
        named = self.among([*mark.named, *(each for given in mark.args[:1] for each in given.children() if each)])
        first = mark.keyword("value") or next(iter(mark.args), None)
        if named is not None or first is None or isinstance(first, Function):
            return named or ""
        return "" if isinstance(first, Collection) and not self.text(first) else self.text(first)

    def among(self, options: Iterable[Node]) -> str | None:
        named = (each.value for each in options if isinstance(each, Pair) and (each.name or "").lower() in _PATH_KEYS)
        return next((text for each in named if (text := self.text(each)) is not None), None)

    def text(self, node: Node, seen: frozenset[Node] = frozenset()) -> str | None:
        """A string that the code fixes, through constants and concatenation; the first of a list of them."""
        if isinstance(node, Constant):
            return node.value if isinstance(node.value, str) else None
        if isinstance(node, Template) or (isinstance(node, Binary) and node.op == "+"):
            parts = [self.text(each, seen) for each in node.children() if each]
            return "".join(_UNKNOWN_PART if each is None else each for each in parts) if any(parts) else None
        values = node.items[:1] if isinstance(node, Collection) else self._values(node)
        return next((self.text(each, seen | {node}) for each in values if each not in seen), None)

    def _values(self, node: Node) -> Iterator[Node]:
        symbol = self._project.names.symbol(node) if isinstance(node, Name | Field) else None
        holder = symbol.definitions[0].node if isinstance(symbol, Variable) and symbol.definitions else symbol
        if isinstance(holder, Assign | Member) and holder.value:
            yield holder.value

    def is_router(self, node: Node) -> bool:
        """Whether it is a value that the project keeps, rather than a library or one of its classes."""
        if isinstance(node, Call):
            return True
        symbol = self._project.names.symbol(node)
        if isinstance(node, Field) and symbol is None:
            return isinstance(node.owner, This) or self.is_router(node.owner)
        return isinstance(symbol, Variable | Member | Parameter)
