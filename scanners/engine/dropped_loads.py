"""Finds the eager loads that a change takes away while the code that needed them stays."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from scanners.classes.lazy_load.dropped import RULE, Dropped, candidate_for
from scanners.cost.facts import Project
from scanners.engine.analysis import internal_error
from scanners.engine.touch import Sides, Touched
from scanners.lanes.tree import Class, Function, Node
from scanners.model import CLASSES, SHOWN, Row, Unread
from scanners.schema.presenters import presenters_for
from scanners.schema.queries.asked import Ask, Asked
from scanners.schema.queries.evaluation import Evaluation
from scanners.schema.queries.loads import table_at
from scanners.schema.queries.possible_reads import PossibleReads
from scanners.schema.queries.repeated import Repeated
from scanners.schema.queries.values import How, Stored
from scanners.verdict.rows import lines_of

Holder = Function | Class


class DroppedLoads:
    def __init__(self, sides: Sides, project: Project, former: Project) -> None:
        self._sides = sides
        self._project = project
        self._former = former
        self._unread: list[Unread] = []

    def rows(self, known: Sequence[Row], unread: list[Unread]) -> Iterator[Row]:
        """One for each query, unless a new row that rests on the traced rows stands in its function already."""
        new = [each for each in known if each.new and each.status in SHOWN and CLASSES[each.defect].pack]
        taken: dict[str, set[int]] = defaultdict(set)
        for row in new:
            for path, line in ((row.path, row.line), *((each.path, each.line) for each in row.related)):
                taken[path].add(line)
        for old in _holders(self._sides.base, self._former):
            now = self._counterpart(old)
            if now is None or not taken[now.home.path].isdisjoint(range(now.line, now.end_line + 1)):
                continue
            try:
                yield from self._row(old, now)
            except RecursionError:
                pass  # The analysis of the changed function met it too, and reported it.
            except Exception as error:  # One function's fault must not cost the rest of the check.
                unread.append(internal_error(now if isinstance(now, Function) else now.home.main, error))
        unread += self._unread

    def _row(self, old: Holder, now: Holder) -> Iterator[Row]:
        if found := self._dropped(old, now):
            dropped, ask = found
            row = RULE.assess(candidate_for(dropped), dropped.site.scope.unit, self._project).row
            at = self._sides.in_head(lines_of(ask.call)) or lines_of(dropped.site)
            yield replace(row, line=at.first, end_line=at.first, new=True, edited=True, target=None)

    def _counterpart(self, old: Holder) -> Holder | None:
        """Its namesake in the head; for a method that only refined an inherited one and is gone, its class."""
        path = self._sides.removals.get(old.home.path, ("",))[0]
        module = self._project.index.module(path) if path else None
        if module is None:
            return None
        if isinstance(old, Function):
            same = next(iter(module.units_named(old.qualified_name)), None)
            if same or not (old.owner and any(getattr(each, "inherited", False) for each in old.body.walk())):
                return same
        name = old.name if isinstance(old, Class) else old.owner and old.owner.name
        return next((each for each in module.classes if each.name == name), None)

    def _dropped(self, old: Holder, now: Holder) -> tuple[Dropped, Ask] | None:
        asks = [each for each in _changed_loads(old, self._sides.base, self._former) if each.spares_statements]
        if not asks or self._shows_one_row(now):
            return None
        before = Asked(old, self._former.shared(Evaluation))
        after = Asked(now, self._project.shared(Evaluation))
        lost: list[tuple[Ask, Stored, Node]] = []
        for ask in (each for each in asks if not after.has(each) and before.lists(each.query.table)):
            query = self._now(ask, after, is_inherited=type(now) is not type(old))
            if query and ask.path[-1] in self._fewer and (read := self._still_read(ask, query, old, now)):
                lost.append((ask, query, read))
        if not lost:
            return None
        ask, query, read = lost[0]
        paths = [each.path for each, _, _ in lost]
        starts = {each[:end] for each in paths for end in range(len(each))}
        longest = [each for each in paths if each not in starts]
        site = query.last if now.holds(query.last) else now
        return Dropped(query, site, [query.orm.separator.join(each) for each in longest], read), ask

    def _now(self, ask: Ask, after: Asked, is_inherited: bool) -> Stored | None:
        """The query in the head, if it is still there and surely lacks the load."""
        query = next(iter(after.lists(ask.query.table)), None)
        if query is None:  # With no step left that shows it to be a query, one of an unknown table is not seen.
            is_unseen = ask.query.table is None or is_inherited
            return replace(ask.query, table=None) if is_unseen and not ask.is_column else None
        hows = {each.how for each in query.loads}
        gained = hows & {How.UNSURE, How.ALL_TO_ONE} - {each.how for each in ask.query.loads}
        return None if gained or (ask.is_column and How.ONLY not in hows) else query

    def _shows_one_row(self, holder: Holder) -> bool:
        owner = holder if isinstance(holder, Class) else holder.owner
        presenters = presenters_for(self._project, holder.home.lane)
        return owner is not None and any(each.shows_one_row(owner) for each in presenters)

    @cached_property
    def _fewer(self) -> Counter[str]:
        """The names that the change asks for less often than before. Any other was only moved."""
        base, head = (
            Counter(
                ask.path[-1] for each in _holders(touched, project) for ask in _changed_loads(each, touched, project)
            )
            for touched, project in ((self._sides.base, self._former), (self._sides.head, self._project))
        )
        return base - head

    def _still_read(self, ask: Ask, query: Stored, old: Holder, now: Holder) -> Node | None:
        """None also if the change takes a read away with the load, since that is likely the one which needed it."""
        if traced := self._loaded_per_row(ask, now):
            return traced
        name = ask.path[-1]
        search = PossibleReads(name, table_at(query.table, ask.path[:-1]), self._project)
        reads = search.near(now)
        if not reads and search.is_cut_short:
            reason = f"`{now.name}` leads to too much code to tell whether `{name}` is still read"
            self._unread.append(Unread(now.home.path, reason, False, now.line, now.end_line))
        is_kept = bool(reads) and len(reads) >= len(PossibleReads(name, ask.owner, self._former).near(old))
        return reads[0] if is_kept else None

    def _loaded_per_row(self, ask: Ask, now: Holder) -> Node | None:
        """A read in a loop whose own row is not new: its rows are not traced, or come from other queries too."""
        repeated = self._project.shared(Repeated).in_unit(now) if isinstance(now, Function) else ()
        for each in (one for one in repeated if one.kind == "load" and one.missing == ask.path):
            rows, table = each.query, ask.query.table
            is_own = rows.root and rows.root.name == table.name and now.holds(rows.origin) if table else False
            if (is_own or not (table or rows.is_traced)) and not (each.is_unsure or each.memo):
                return each.node
        return None


def _holders(touched: Touched, project: Project) -> Iterator[Holder]:
    for module in touched.modules(project):
        if project.shared(Evaluation).catalogue.readers(module.lane):
            yield from filter(touched.hits, module.units)
            yield from (each for each in module.classes if touched.hits(each) and any(map(touched.hits, each.members)))


def _changed_loads(holder: Holder, touched: Touched, project: Project) -> Iterable[Ask]:
    return Asked(holder, project.shared(Evaluation), touched.hits).loads
