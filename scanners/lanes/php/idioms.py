"""What Laravel, Symfony and Doctrine spell in strings and magic methods, lowered to what it means."""

from __future__ import annotations

import re
from collections.abc import Sequence

from tree_sitter import Node as Syntax

from scanners.lanes.php.control import Control
from scanners.lanes.php.library import ITERATIONS
from scanners.lanes.tables import Kind
from scanners.lanes.tree import (
    Binary,
    Call,
    Collection,
    Constant,
    Exit,
    Field,
    Index,
    Loop,
    Name,
    Node,
    Pair,
    Parameter,
    Template,
    Unary,
)

_REQUEST = re.compile(r"(\$this->|\$)request|request\(\)")
_REQUEST_KEYS = ("input", "get", "post", "json", "query", "array", "collect", "integer", "string", "validated")
_REQUEST_PARTS = ("attributes", "cookies", "files", "headers", "query", "request", "server")
_DISPATCHES = ("dispatch", "dispatchSync", "dispatchAfterResponse")
_UPPER_BOUND = re.compile(r"(?:^|\|)(?:max:|size:|between:\d+,)(\d*)(?:\||$)")
_SEARCHES = {"firstWhere": "first", "where": "filter", "whereStrict": "filter", "contains": "contains"}
_FILTERS = ("where", "whereIn", "firstWhere", "andWhere")
_NEAR = 4000  # How far back to look for what a variable was given.


class Idioms(Control):
    def framework_method(self, syntax: Syntax, callee: Field, args: Sequence[Node]) -> Node | None:
        start, end, owner, name = syntax.start_byte, syntax.end_byte, callee.owner, callee.name
        if name == "isNotEmpty":
            return Unary(start, end, "not", Call(start, end, Field(start, callee.end, owner, "isEmpty"), args))
        if (
            name in _DISPATCHES
            and isinstance(owner, Name)
            and owner.id[:1].isupper()
            and owner.id not in ("Bus", "Event")
        ):
            return Call(start, end, owner, args, form="new")
        if name in _REQUEST_KEYS and args and isinstance(args[0], Constant) and self._is_request(owner):
            sent = Index(start, end, self._all_input(owner), args[0])
            return Binary(start, end, "??", sent, args[1]) if len(args) > 1 else sent
        if name == "findBy" and len(args) > 2:
            limit = Pair(args[2].start, args[2].end, Constant(args[2].start, args[2].start, "limit"), args[2])
            return Call(start, end, callee, [*args[:2], *args[3:]], [limit])
        if name in _SEARCHES and len(args) == 2 and isinstance(args[0], Constant) and self._is_loaded(owner):
            return self._search(syntax, callee, str(args[0].value), args[1])
        if name in _FILTERS and len(args) == 2 and isinstance(args[0], Constant):
            return Call(start, end, callee, [], [Pair(args[0].start, args[1].end, *args)])
        return None

    def on_member_access_expression(self, syntax: Syntax) -> Node:
        node = super().on_member_access_expression(syntax)
        if isinstance(node, Field) and node.name not in _REQUEST_PARTS and self._is_request(node.owner):
            return Index(node.start, node.end, self._all_input(node.owner), Constant(node.end, node.end, node.name))
        return node

    def _written(self, node: Node) -> str:
        return self.source[node.start : node.end].decode(errors="replace")

    def _is_request(self, node: Node) -> bool:
        return node.end - node.start < 20 and _REQUEST.fullmatch(self._written(node)) is not None

    def _all_input(self, request: Node) -> Node:
        return Call(request.start, request.end, Field(request.start, request.end, request, "all"), [])

    def _is_loaded(self, node: Node) -> bool:
        """Whether a variable holds rows in memory. A query that has yet to run has the same methods."""
        if not isinstance(node, Name):
            return False
        name = re.escape(node.id).encode()
        given = re.findall(
            rb"%s\s*=[^=>][^;]*|\w+ +%s\b" % (name, name), self.source[max(0, node.start - _NEAR) : node.start]
        )
        made = next((each for each in reversed(given) if b"=" in each or each[:1].isupper()), b"")
        return re.search(rb"^\w*Collection |(->get|::all|::get)\(\)\s*(->|$)|=\s*collect\(", made) is not None

    def _search(self, syntax: Syntax, callee: Field, key: str, wanted: Node) -> Node:
        """`$rows->firstWhere('id', $id)` as `$rows->first(fn ($row) => $row->id == $id)`."""
        start, end = callee.end, syntax.end_byte
        test = Binary(start, end, "==", Field(start, wanted.start, Name(start, start, "<0>"), key), wanted)
        details = [Parameter(start, start, Name(start, start, "<0>"))], None, Exit(start, end, "return", test)
        callback = self.function(syntax, "", lambda: details, is_lambda=True)
        callback.start = start
        iteration = ITERATIONS[f".{_SEARCHES[callee.name]}"]
        return Loop(syntax.start_byte, end, callback, callee.owner, iteration=iteration, method=callee.name)

    def on_array_element_initializer(self, syntax: Syntax) -> Node:
        """`'ids' => 'array|max:20'` as `'ids' => ['max' => 20]`."""
        node = super().on_array_element_initializer(syntax)
        if isinstance(node, Pair) and node.name:
            rules = node.value.items if isinstance(node.value, Collection) else [node.value]
            if limit := next(filter(None, map(_upper_bound, rules)), None):
                cap = Pair(limit.start, limit.end, Constant(limit.start, limit.start, "max"), limit)
                node.value = Collection(node.value.start, node.value.end, Kind.MAP, [cap])
        return node


def _upper_bound(rule: Node) -> Node | None:
    text, *rest = rule.parts if isinstance(rule, Template) and rule.parts else [rule]
    bound = _UPPER_BOUND.search(text.value) if isinstance(text, Constant) and isinstance(text.value, str) else None
    if bound is None:
        return None
    return Constant(rule.start, rule.end, int(bound[1][:12])) if bound[1] else next(iter(rest), None)
