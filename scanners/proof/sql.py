"""Runs a recursive query in an empty in-memory SQLite database, on made-up rows, where it translates."""

import re
import sqlite3
from collections.abc import Sequence
from contextlib import closing
from itertools import count

from sqlglot import exp
from sqlglot.errors import ErrorLevel, SqlglotError

from scanners.cost.facts import Project
from scanners.lanes import SQL, lane_name
from scanners.lanes.sql.masking import mask
from scanners.lanes.sql.steps import Step, arms, is_placeholder, parse
from scanners.lanes.sql.strings import sql_at
from scanners.lanes.tables import words
from scanners.model import Target
from scanners.proof.oracle import NotApplicable

MOST_ROWS = 1000
_STEPS_PER_CHECK, _MOST_CHECKS = 1000, 200
_LONGEST_VALUE = 16_000
_FUNCTIONS = words(
    "abs coalesce concat count ifnull iif instr json_array length like lower max min nullif substr substring sum upper"
)
_UNTRANSLATED = "the query does not translate to SQLite"

Edges = Sequence[tuple[int, int]]


class Query:
    def __init__(self, target: Target, project: Project) -> None:
        span = target.operation
        text = (project.index.source(span.path) or b"").decode("latin-1")
        sql = text[span.start :] if lane_name(span.path) == SQL else sql_at(text, span.start) or ""
        masked = mask(sql[: span.end - span.start])
        statement, is_partial = parse(re.sub(r",[\s\0]*$", "", masked) + " SELECT 1")
        definitions = list(statement.find_all(exp.CTE)) if statement and not is_partial else []
        steps = [(each, step) for each in definitions for step in _steps(each) if step.recurses and step.link]
        if statement is None or not steps:
            raise NotApplicable("part of the query is filled in at run time" if is_partial else _UNTRANSLATED)
        definition, self._step = steps[-1]
        self.name = definition.alias
        self.what_ran = f"Ran `{self.name}` in SQLite on made-up rows."
        self.link = self._step.ends
        self.table = self._step.table_of(self._step.link[0]) if self._step.link else ""
        self._tables = _columns_by_table(statement, {each.alias.lower(): _output(each) for each in definitions})
        self._values = _fixed_values(statement, {name.lower() for name in self.link})
        self._sql = _translated(statement, self.name)

    def rows(self, edges: Edges) -> int:
        """How many rows the query gives, up to one past the limit."""
        with closing(sqlite3.connect(":memory:")) as database:
            try:
                for table, columns in self._tables.items():
                    self._fill(database, table, columns, edges)
                _restrict(database)
                found: int = database.execute(self._sql).fetchone()[0]
            except (sqlite3.Error, MemoryError):
                raise NotApplicable(_UNTRANSLATED) from None
        return found

    def _fill(self, database: sqlite3.Connection, table: str, columns: list[str], edges: Edges) -> None:
        holds_edges = table == self.table.lower()
        rows = edges if holds_edges else [(node, node) for node in sorted({node for edge in edges for node in edge})]
        leaves_by = self.link[1].lower()
        database.execute(f"CREATE TABLE {_quoted(table)} ({', '.join(map(_quoted, columns or ['id']))})")
        database.executemany(
            f"INSERT INTO {_quoted(table)} VALUES ({', '.join('?' * max(1, len(columns)))})",
            [
                [self._values.get(name, there if name == leaves_by else here) for name in columns or ["id"]]
                for here, there in rows
            ],
        )


def _output(definition: exp.CTE) -> list[str]:
    selects = arms(definition.this)
    return [name.lower() for name in definition.alias_column_names or (selects[0].named_selects if selects else ())]


def _steps(definition: exp.CTE) -> list[Step]:
    return [Step(select, definition.alias, _output(definition)) for select in arms(definition.this)]


def _columns_by_table(statement: exp.Expr, defined: dict[str, list[str]]) -> dict[str, list[str]]:
    """The stored tables, with every column that the query could be reading from each."""
    tables: dict[str, dict[str, None]] = {}
    for select in statement.find_all(exp.Select):
        sources = {each.alias_or_name.lower(): each.name.lower() for each in select.find_all(exp.Table) if each.name}
        stored = [name for name in sources.values() if name not in defined]
        carried = {column for name in sources.values() for column in defined.get(name, ())}
        for name in stored:
            tables.setdefault(name, {})
        for column in select.find_all(exp.Column):
            owner, name = sources.get(column.table.lower()), column.name.lower()
            if (
                owner not in stored
                and stored
                and ("*" in carried if owner else not column.table and name not in carried)
            ):
                owner = stored[0]
            if owner in tables and not column.is_star and not is_placeholder(column):
                tables[owner][name] = None
    return {table: list(columns) for table, columns in tables.items()}


def _fixed_values(statement: exp.Expr, link: set[str]) -> dict[str, object]:
    """Values that pass the query's filters. Any other column holds its row's number."""
    values: dict[str, object] = {}
    for test in statement.find_all(exp.EQ, exp.Is):
        left, right = test.this, test.expression
        select = test.parent_select
        if isinstance(right, exp.Column) and not right.table and select and not select.args.get("joins"):
            values[right.name.lower()] = 1  # With one table, a bare name on the right is a routine's parameter.
        if not isinstance(left, exp.Column) or left.name.lower() in link or isinstance(test.parent, exp.Not):
            continue
        if isinstance(right, exp.Literal | exp.Boolean | exp.Null):
            value = right.to_py()
            values[left.name.lower()] = value if isinstance(value, str | int | None) else float(value)
        elif (
            isinstance(right, exp.Column)
            and (is_placeholder(right) or right.name == left.name)
            and left.name.lower() != "id"
        ):
            values[left.name.lower()] = 1
    return values


def _translated(statement: exp.Expr, name: str) -> str:
    def portable(node: exp.Expr) -> exp.Expr:
        if is_placeholder(node) or isinstance(node, exp.Placeholder | exp.Parameter):
            return exp.Literal.number(1)
        if isinstance(node, exp.Table):
            node.set("db", None)
            node.set("catalog", None)
        if isinstance(node, exp.Array):
            return exp.Anonymous(this="json_array", expressions=[each.transform(portable) for each in node.expressions])
        return node.this.transform(portable) if isinstance(node, exp.Cast) else node

    try:
        query = statement.transform(portable).sql("sqlite", unsupported_level=ErrorLevel.RAISE)
    except SqlglotError:
        raise NotApplicable(_UNTRANSLATED) from None
    return f"{query.removesuffix('1')}count(*) FROM (SELECT 1 FROM {_quoted(name)} LIMIT {MOST_ROWS + 1})"


def _restrict(database: sqlite3.Connection) -> None:
    """From here on the database can only be read, with plain functions, for a limited number of steps."""

    def authorize(action: int, _: str | None, function: str | None, *__: str | None) -> int:
        is_allowed = action in (sqlite3.SQLITE_SELECT, sqlite3.SQLITE_READ, sqlite3.SQLITE_RECURSIVE)
        is_allowed |= action == sqlite3.SQLITE_FUNCTION and (function or "").lower() in _FUNCTIONS
        return sqlite3.SQLITE_OK if is_allowed else sqlite3.SQLITE_DENY

    checks = count()
    database.execute("PRAGMA temp_store = MEMORY")
    database.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, _LONGEST_VALUE)
    database.set_progress_handler(lambda: next(checks) > _MOST_CHECKS, _STEPS_PER_CHECK)
    database.set_authorizer(authorize)


def _quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'
