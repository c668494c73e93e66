"""Reads a loop's queries and writes: whether a write takes rows out of what the loop fetches."""

import re
from collections.abc import Iterable, Iterator

from scanners.index.patterns import chain, matches, steps_of
from scanners.lanes.tables import Op
from scanners.lanes.tree import Assign, Block, Call, Constant, Field, Name, Node, Pair
from scanners.resolve.facts import CodeFacts
from scanners.resolve.flow import is_tested, loops_around

_CHANGING_SQL = r"(?i)^\W*(update|delete|insert|with\b.*\b(update|delete))\b"
_DELETING = r"(?i)del|destroy|remove"  # Of the calls that frameworks list as removals.
_FINDING = r"^(?i:find|list|select|search)([A-Z_]|$)"
_SAVING = r"(?i)^(save|commit|flush|persist|create|insert)"  # These store only what was assigned before.


class Statements:
    def __init__(self, project: CodeFacts) -> None:
        self._project = project
        self._words = ""  # All that the loop's queries name.
        self.asked: set[Call] = set()
        self.has_marked = False  # A write named a column that a query names too, or deleted rows.
        self.has_written_else = False
        self.counts_only_marks = False

    def touch(self, call: Call) -> bool:
        return self._writes(call) or self.reads(call)

    def reads(self, call: Call) -> bool:
        """Whether it is a query, or asks one that was made earlier."""
        if self._writes(call) or isinstance(call.parent, Block):
            return False
        is_query = any(map(self._project.library.stored, steps_of(call))) or self.query_behind(call) is not None
        return is_query or is_finder(call, self._project)

    def query_behind(self, call: Call) -> Name | None:
        """`due` in `while due.exists()`: a query that was built before the loop, and runs each time it is asked."""
        name, use = call.receiver, self._project.library.use(call)
        if not isinstance(name, Name) or call.args or (use and use.op is not Op.LENGTH) or not is_tested(call):
            return None
        made = list(self._project.flow.values(name))
        is_outside = not any(loop.holds(each) for each in made for loop in loops_around(call))
        is_built = all(self._project.library.stored(each) == "rows" and not each.is_awaited for each in made)
        return name if made and is_outside and is_built else None

    def _writes(self, call: Call) -> bool:
        tables, use = call.module.lane.frameworks, self._project.library.use(call)
        if use and use.subject and self._project.types.declared(use.subject).kind:
            return False
        is_listed = matches(tables.removals, chain(call)) and not self._project.calls.callee(call)
        return is_listed or any(
            matches(_CHANGING_SQL, each) for each in list(self._texts(call.args[:2]))[:1] if " " in each
        )

    def ask(self, query: Call) -> None:
        if query not in self.asked:
            self.asked.add(query)
            parts = (
                part
                for name in (query, *query.find(Name))
                for each in self._project.flow.values(name)
                for part in each.walk()
            )
            names = (
                str(each.value) if isinstance(each, Constant) else each.name
                for each in parts
                if isinstance(each, Constant | Field)
            )
            self._words += " ".join(map(_plain, names))

    def takes_out(self, write: Call) -> bool:
        if not self._writes(write):
            return isinstance(write.parent, Block)
        texts = list(self._texts(write.args))
        if matches(_DELETING, write.name) or any(matches(r"(?i)^\W*delete\s", each) for each in texts):
            self.has_marked = True
            return True
        parts = (
            part
            for each in (*write.args, *write.named)
            for value in self._project.flow.values(each)
            for part in value.walk()
        )
        columns = [each.name or "" for each in parts if isinstance(each, Pair) and not _is_filter(each)]
        columns += (
            name for each in texts for name in re.findall(r"(\w+)\W?\s*(?:=|$)", re.split(r"(?i)\bwhere\b", each)[0])
        )
        return (
            self.marks(columns)
            if columns or (matches(_SAVING, write.name) and not write.args)
            else not (matches(_SAVING, write.name) and self.counts_only_marks)
        )

    def marks(self, columns: Iterable[str]) -> bool:
        """Whether writing these may take a row out. Once one write is known to, those to other columns do not."""
        is_named = any(_plain(each) in self._words for each in columns)
        self.has_marked |= is_named
        self.has_written_else |= not is_named
        return is_named or not self.counts_only_marks

    def _texts(self, arguments: Iterable[Node]) -> Iterator[str]:
        values = (value for each in arguments for value in self._project.flow.values(each))
        firsts = (
            each if isinstance(each, Constant) else next(iter(getattr(each, "parts", ())), None) for each in values
        )
        return (each.value for each in firsts if isinstance(each, Constant) and isinstance(each.value, str))


def is_finder(call: Call, project: CodeFacts) -> bool:
    """Whether a store whose code cannot be read is asked for rows, by a name that promises to leave them there."""
    if not (call.receiver and isinstance(call.parent, Assign) and matches(_FINDING, call.name)):
        return False
    callee, is_known = project.calls.callee(call), project.library.use(call) or project.library.stored(call)
    return not is_known and (callee is None or not any(callee.body.children()))


def _plain(name: str) -> str:
    return name.lower().replace("_", "")


def _is_filter(pair: Pair) -> bool:
    """Whether it picks the rows to write, or only groups what is written."""
    return any(isinstance(each, Pair) and each.name == "where" for each in (pair, *pair.ancestors())) or any(
        pair.value.find(Pair)
    )
