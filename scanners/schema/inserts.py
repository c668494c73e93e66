"""Where a table's rows are made."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from scanners.index.patterns import chain, in_bytes, matches
from scanners.index.scope import is_migration, is_test
from scanners.lanes import SQL, lane_name
from scanners.lanes.module import Module, word_offsets
from scanners.lanes.tree import Call, Class, Collection, Constant, Field, Function, Member, Name, Node
from scanners.schema.catalogue import Catalogue
from scanners.schema.queries.evaluation import Evaluation
from scanners.schema.tables import Table
from scanners.usage.facts import UsageFacts

_MOST_FILES = 40  # A table that is named in more is not read in full, so nothing is concluded from what is missing.
_NEARBY = 120  # Bytes on each side of a name.
_SEEDS = r"(?i)(^|/)(seeds?|seeders)(/|\.\w+$)"


@dataclass(frozen=True)
class Insert:
    site: Node
    rows: Node | None = None  # The list, for a statement that adds many at once.


class Inserts:
    """Of one table. Each answer is worked out when it is first needed, since the later ones read more files."""

    def __init__(self, table: Table, project: UsageFacts) -> None:
        self._table = table
        self._project = project
        self._lane = table.reader.lane
        self._words = self._lane.frameworks.inserts | self._lane.frameworks.bulk_inserts

    @cached_property
    def in_production(self) -> Sequence[Insert]:
        modules = map(self._project.index.module, self._writing_files[:_MOST_FILES])
        return [insert for module in modules if module for insert in self._in(module)]

    @cached_property
    def in_set_up(self) -> Sequence[Insert]:
        """Those in migrations and seeds."""
        return [each for each in self._outside_production if _is_set_up(each.site.module.path)]

    @cached_property
    def is_registered_for_staff(self) -> bool:
        """Whether an administration site is given the model."""
        return any(self._is_for_staff(each) for each in self._handed_over)

    @cached_property
    def form(self) -> Node | None:
        """Where a form or serializer is given the model, and so may add its rows: `model = Note`."""
        return next((each for each in self._handed_over if isinstance(each.parent, Member)), None)

    @cached_property
    def is_complete(self) -> bool:
        """Whether nothing else can add a row: no generic code that is given the model, no script, no statement."""
        if self._table.model is None or len(self._naming_files) > _MOST_FILES or len(self._writing_files) > _MOST_FILES:
            return False
        if not all(map(self._is_for_staff, self._handed_over)) or len(self._outside_production) > len(self.in_set_up):
            return False
        statement = rf"(?i)\b(insert\s+(\w+\s+){{1,3}}|copy\s+)\W?(\w+\W+)?{re.escape(self._table.sql_name)}\b"
        sources = (
            source
            for lane in (self._lane.name, SQL)
            for path, source in self._project.index.code(lane)
            if not is_migration(path)
        )
        has_heirs = any(self._table in each.reader.lineage(each)[1:] for each in self._table.reader.tables)
        return not has_heirs and not any(map(in_bytes(statement).search, sources))

    @cached_property
    def _names(self) -> list[str]:
        """The words by which code reaches the table: its model, its client's attribute, and its parents' relations."""
        name, table = self._table.name, self._table
        own = [name, name[:1].lower() + name[1:]] if table.model is None else [name]
        return list(
            dict.fromkeys([*own, *(each.reverse for each in table.declared.values() if each.reverse and each.key)])
        )

    @cached_property
    def _naming_files(self) -> Sequence[str]:
        return self._project.index.files_with(self._table.name, self._lane)

    @cached_property
    def _writing_files(self) -> list[str]:
        index = self._project.index
        paths = dict.fromkeys(path for name in self._names for path in index.files_with(name, self._lane))
        return [path for path in paths if self._may_write(index.source(path) or b"")]

    def _may_write(self, source: bytes) -> bool:
        offsets = (at for name in self._names for at in word_offsets(source, name.encode()))
        return any(self._writing.search(source, max(0, at - _NEARBY), at + _NEARBY) for at in offsets)

    @cached_property
    def _writing(self) -> re.Pattern[bytes]:
        """A name stands just before an insert, or just inside one, or is constructed."""
        names, words = ("|".join(map(re.escape, sorted(each))) for each in (self._names, self._words))
        name = re.escape(self._table.name)
        made = rf"(?<!class )\b{name} ?[({{]|\b({words})[(<]\s*(\w+\.)?{name}\b|(?i:repo\w*)[(<\[]{name}\b"
        return in_bytes(rf"{made}|\b({names})\b(\W{{1,8}}\w+){{0,2}}\W{{1,20}}({words})(?!\w)")

    def _in(self, module: Module) -> Iterator[Insert]:
        evaluation, bulk = self._project.shared(Evaluation), self._lane.frameworks.bulk_inserts
        offsets = (
            at for word in (self._table.name, *sorted(self._words)) for at in word_offsets(module.source, word.encode())
        )
        for region in dict.fromkeys(module.unit_at(at) or module.main for at in offsets):
            for node in module.nodes_of(region):
                if self._constructs(node):
                    yield Insert(node)
                elif isinstance(node, Call) and node.name in self._words:
                    parts = [each for each in (node.receiver, *node.args[:1]) if each]
                    found = (evaluation.stored(each) for each in parts)
                    if any(map(self._starts_at_model, parts)) or any(
                        each and each.table is self._table and not (each.relation and each.relation.through)
                        for each in found
                    ):
                        yield Insert(node, _rows_of(node) if node.name in bulk else None)

    def _constructs(self, node: Node) -> bool:
        if isinstance(node, Collection):  # An empty literal only names the table to a query.
            return (
                bool(node.items and node.type)
                and str(node.type and node.type.name).rpartition(".")[2] == self._table.name
            )
        return isinstance(node, Call) and node.name == self._table.name and node.form != "tag"

    def _starts_at_model(self, node: Node) -> bool:
        """A migration has a model of its own, under the same name."""
        is_of_row = isinstance(node, Field) and self._is_element(node.owner)
        return self._table.name in chain(node).split(".")[:2] and not is_of_row

    def _is_element(self, node: Node) -> bool:
        """A loop's element is no client or module, so a field of it that is named like the table is only a value."""
        definitions = self._project.flow.reaching(node) if isinstance(node, Name) else ()
        return any(each.source == "element" for each in definitions)

    @cached_property
    def _outside_production(self) -> list[Insert]:
        index = self._project.index
        paths = (each for each in index.snapshot.paths() if lane_name(each) == self._lane.name and not is_test(each))
        aside = [each for each in paths if not index.scope.is_production(each) and _may_be_run(each)]
        index.snapshot.prefetch(aside)
        modules = (index.module(path) for path in aside if self._may_write(index.source(path) or b""))
        return [insert for module in modules if module for insert in self._in(module)]

    @cached_property
    def _handed_over(self) -> list[Node]:
        """The mentions of the model as a value, where other code may make its rows."""
        modules = map(self._project.index.module, self._naming_files[:_MOST_FILES])
        mentions = (each for module in modules if module for each in module.mentions(self._table.name))
        return [each for each in mentions if not self._is_plain_use(each)]

    def _is_plain_use(self, mention: Name | Field) -> bool:
        parent = mention.parent
        if (isinstance(parent, Field) and parent.name != "class") or (
            isinstance(parent, Call) and parent.callee is mention
        ):
            return True
        member = next((each for each in mention.ancestors() if isinstance(each, Member)), None)
        if member and isinstance(member.parent, Class) and self._project.shared(Catalogue).of_class(member.parent):
            return True  # A relation.
        stored = self._project.shared(Evaluation).stored(parent) if isinstance(parent, Call) else None
        return stored is not None and not stored.is_class and (stored.is_many or stored.ran is not None)

    def _is_for_staff(self, mention: Node) -> bool:
        sites = self._lane.frameworks.admin_sites
        around = list(mention.ancestors())
        bases = (
            name for each in around if isinstance(each, Class) for name in self._project.names.ancestor_names(each)
        )
        calls = (chain(each) for each in around[:1] if isinstance(each, Call))
        return any(matches(sites, each) for each in (*calls, *bases))


def _rows_of(call: Call) -> Node | None:
    given = next((each for each in reversed(call.args[:2]) if not isinstance(each, Constant | Function)), None)
    given = (
        call.args[0]
        if call.args and isinstance(given, Collection) and given.entry("data") is None and len(call.args) > 1
        else given
    )
    return (given.entry("data") if isinstance(given, Collection) else None) or given


def _is_set_up(path: str) -> bool:
    return is_migration(path) or matches(_SEEDS, path)


def _may_be_run(path: str) -> bool:
    """Whether a file outside production is the project's own, and could be run against its database."""
    return _is_set_up(path) or matches(r"(^|/)(scripts?|bin|tasks|[cC]ommands)/", path)
