"""Finds the recursive common table expressions in a file."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from scanners.lanes.sql.masking import NAME, QUALIFIED_NAME, bare, closing, mask
from scanners.lanes.sql.strings import sql_at
from scanners.precedent import Ground

_SPACE = r"[\s\0]"
_HEAD = re.compile(
    rf"(?:\b|(?<=\\n))with(?:\s|\\n)+(?:(?P<recursive>recursive)\b|(?={NAME}\s*(?:\([^()]*\)\s*)?as\s*\())", re.I
)
_WITH = re.compile(rf"with{_SPACE}+(?:recursive\b)?", re.I)
_DEFINITION = re.compile(
    rf"{_SPACE}*+(?P<name>{NAME}){_SPACE}*+(?:\((?P<columns>[^()]*)\){_SPACE}*+)?"
    rf"as(?:{_SPACE}|not\b|materialized\b)*+(?=\()",
    re.I,
)
_CLAUSES = re.compile(
    rf"(?:{_SPACE}*+search\b[^;()]*?\bset{_SPACE}+{NAME})?"
    rf"(?P<cycle>{_SPACE}*+cycle\b[^;()]*?\b(?:using{_SPACE}+{NAME}|restrict\b|default{_SPACE}+\S+?(?![\w'])(?!\s+using)))?"
    rf"(?P<more>{_SPACE}*+,)?",
    re.I,
)
_ROUTINE = re.compile(
    r"\bcreate\s+(?:or\s+\w+\s+|materialized\s+|temp\w*\s+|definer\s*=\s*\S+\s+)*(?:function|proc\w*|view|trigger)\s+"
    rf"(?:if\s+not\s+exists\s+)?{QUALIFIED_NAME}|--\s*name:\s*(\w+)",
    re.I,
)
_INLINE_TESTS = "\n#[cfg(test)]\nmod tests {"  # By custom, they end a Rust file.
_LONGEST_STATEMENT = 40_000
_MOST_STATEMENTS = 500


@dataclass(frozen=True)
class RecursiveQuery:
    start: int  # Byte offset of its WITH.
    end: int
    name: str
    routine: str = ""  # The function, view or named query around it.
    table: str = ""
    column: str = ""  # With `table`, the edge that it follows.
    defect: str | None = None  # "RC-2": a cycle never ends. "RC-3": one row per path. "RC-4": a series with no end.
    closed_by: Ground | None = None
    unreadable: str = ""


@dataclass(frozen=True)
class Definition:
    """One `name (columns) AS (body)`, masked."""

    name: str
    columns: tuple[str, ...]
    body: str
    has_cycle_clause: bool
    is_declared_recursive: bool
    end: int
    rest: str  # The statement after it.


def recursive_queries(source: bytes, embedded: bool, is_sqlite: bool = False) -> list[RecursiveQuery]:
    """The recursive queries of a SQL file or, if `embedded`, in the strings of a program."""
    lowered = source.lower()
    if b"union" not in lowered or not (b"recursive" in lowered or b"union all" in lowered):
        return []
    text = source.decode("latin-1").partition(_INLINE_TESTS)[0]  # One character per byte.
    searched = text if embedded else mask(text)
    queries: list[RecursiveQuery] = []
    for count, head in enumerate(_HEAD.finditer(searched)):
        start = head.start()
        if count == _MOST_STATEMENTS:
            reason = f"the file has more than {_MOST_STATEMENTS} WITH statements"
            return [*queries, RecursiveQuery(start, head.end(), "WITH", unreadable=reason)]
        sql = sql_at(text, start) if embedded else text[start : start + _LONGEST_STATEMENT]
        for query in _read(mask(sql or ""), start, bool(head["recursive"]), is_sqlite):
            queries.append(replace(query, routine=_routine(text, start)))
    return queries


def _read(sql: str, start: int, is_declared_recursive: bool, is_sqlite: bool) -> Iterator[RecursiveQuery]:
    head = _WITH.match(sql)
    at = head.end() if head else len(sql)
    while match := _DEFINITION.match(sql, at):
        name, end = bare(match["name"]), closing(sql, match.end())
        if end is None:
            if is_declared_recursive:
                yield RecursiveQuery(
                    start, start + match.end(), name, unreadable="its text is put together at run time"
                )
            return
        clauses = _CLAUSES.match(sql, end)
        assert clauses is not None
        body, at = sql[match.end() + 1 : end - 1], clauses.end()
        if _may_recurse(body, name):
            from scanners.lanes.sql.guards import judge  # Loads sqlglot.

            columns = tuple(bare(column.strip(" \t\r\n\0")) for column in (match["columns"] or "").split(",") if column)
            rest = sql[at:].partition(";")[0]
            is_unlimited = is_declared_recursive or is_sqlite  # SQLite does not need the word.
            definition = Definition(name, columns, body, bool(clauses["cycle"]), is_unlimited, at, rest)
            if query := judge(definition, RecursiveQuery(start, start + definition.end, name)):
                yield query
        if not clauses["more"]:
            return


def _may_recurse(body: str, name: str) -> bool:
    after_union = bare(body).lower().partition("union")[2]
    return re.search(rf"\b{re.escape(name.lower())}\b", after_union) is not None


def _routine(text: str, start: int) -> str:
    before = text[max(0, start - _LONGEST_STATEMENT) : start]
    for match in reversed(list(_ROUTINE.finditer(before))):
        between = before[match.end() :]
        quotes = len(re.findall(r"\$\w*\$", between))
        in_block = not quotes and re.search(r"(?is)\bbegin\b(?!.*\bend\s*(;|$|//|\$))", between)
        return bare(match[1] or match[2]) if quotes == 1 or in_block or ";" not in mask(between) else ""
    return ""
