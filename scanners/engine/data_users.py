"""Widens a change to the loops that it can make query: those above a helper, a serializer, a property or a template."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence

from scanners.cost.facts import Project
from scanners.engine.analysis import STEPS_FOR_QUERIES
from scanners.engine.touch import Sides, Touched
from scanners.lanes import describes_data
from scanners.lanes.tables import Lane
from scanners.lanes.tree import Call, Class, Constant, Field, Function, Member, Node
from scanners.model import CLASSES
from scanners.resolve.bodies import own_nodes
from scanners.resolve.flow import loops_around
from scanners.resolve.names import declared_in
from scanners.schema.presenters import Presenter, presenters_for
from scanners.schema.queries.allowance import OutOfSteps
from scanners.schema.queries.effects import Entered
from scanners.schema.queries.evaluation import Evaluation
from scanners.schema.queries.statements import Statements
from scanners.schema.queries.values import Stored, within

_MOST_USERS = 200
_READS = (Call, Field)
Subject = Function | Class | Member | str  # A string is a template's path.


def is_near_data(touched: Touched, edited: Sequence[Function], project: Project) -> bool:
    """Whether it edits anything that can hold a query or a field: a function, a class or a template."""
    classes = (each for module in touched.modules(project) for each in module.classes)
    return bool(edited) or any(map(touched.hits, classes)) or any(map(describes_data, touched.ranges))


class DataUsers:
    def __init__(self, project: Project, former: Project, sides: Sides, edited: Sequence[Function]) -> None:
        self._project = project
        self._former = former
        self._sides = sides
        self._touched = sides.head
        self._evaluation = project.shared(Evaluation)
        self.units: dict[Function, None] = {}
        self.is_cut_short = False
        if any(CLASSES[each].pack for each in project.options.classes):
            try:
                with self._evaluation.allowance.of(STEPS_FOR_QUERIES):
                    self._follow(edited)
            except (RecursionError, OutOfSteps):
                self.is_cut_short = True

    def _follow(self, edited: Sequence[Function]) -> None:
        project, touched = self._project, self._touched
        classes = [each for module in touched.modules(project) for each in module.classes if touched.hits(each)]
        pending: list[Subject] = [
            *filter(describes_data, touched.ranges),
            *filter(self._may_matter, edited),
            *(served for unit in edited for served in self._served_by(unit)),
            *(each for cls in classes for each in self._changed_in(cls)),
        ]
        seen = set(pending)
        for subject in pending:
            if len(self.units) < _MOST_USERS:
                fresh = [each for each in dict.fromkeys(self._users(subject)) if each not in seen]
                seen.update(fresh)
                pending += fresh
        self.is_cut_short = len(self.units) >= _MOST_USERS

    def _presenters(self, lane: Lane | None = None) -> list[tuple[Presenter, Lane]]:
        lanes = [lane] if lane else self._project.index.lanes
        return [(presenter, each) for each in lanes for presenter in presenters_for(self._project, each)]

    def _is_handler(self, subject: Function | Member) -> bool:
        presenters = self._presenters(subject.module.lane)
        return isinstance(subject, Function) and any(each.has_own_object(subject) for each, _ in presenters)

    def _served_by(self, unit: Function) -> list[Function]:
        return [self._admit(each) for one, _ in self._presenters(unit.home.lane) for each in one.served_by(unit)]

    def _may_matter(self, unit: Function) -> bool:
        """Whether it newly issues a statement or reads a relation, or gives other rows than in the base."""
        readers = self._evaluation.catalogue.readers(unit.home.lane)
        changed = [each for each in unit.home.nodes_of(unit) if self._touched.hits(each)] if readers else []
        if not changed:
            return False
        if self._used_as(unit) != unit.name:  # It works on what its framework gives it, which no type shows.
            return True
        if not self._may_have_old_users(unit):
            return False
        before = self._sides.in_base(unit, self._former)
        changed = _without_moved(changed, unit, before) if before else changed
        if _issued_by(changed, unit, self._project) and not (before and self._issued_as_much(before, unit)):
            return True
        rows = _rows_given(unit, self._evaluation)
        if rows and (before is None or rows != _rows_given(before, self._former.shared(Evaluation))):
            return True
        names = {each.name for each in changed if isinstance(each, Field)}
        return any(reader.relations_named(name) for reader in readers for name in sorted(names))

    def _issued_as_much(self, before: Function, unit: Function) -> bool:
        return _issued_by(own_nodes(unit), unit, self._project) <= _issued_by(own_nodes(before), before, self._former)

    def _may_have_old_users(self, unit: Function) -> bool:
        """A plain function with a new name is called only from changed lines, which are followed anyway."""
        if unit.owner or unit.decorators:
            return True
        sources = (self._former.index.source(path) or b"" for path in self._sides.base.ranges)
        return bool(unit.name) and any(unit.name.encode() in each for each in sources)

    def _changed_in(self, cls: Class) -> Iterator[Subject]:
        if self._describes_rows(cls) or self._describes_rows(declared_in(cls)):
            yield cls
        elif self._evaluation.catalogue.of_class(cls):
            yield from (each for each in cls.members if self._touched.hits(each) and self._is_relation(each, cls))
            old = self._former.index.module(self._sides.old_paths.get(cls.home.path, cls.home.path))
            before = (each for each in (old.classes if old else ()) if each.name == cls.name)
            dropped = {path for each in before for path in _always_loaded(each, self._former)}
            names = {path[0] for path in dropped - _always_loaded(cls, self._project)}
            yield from (each for each in cls.members if each.name in names)

    def _is_relation(self, member: Member, cls: Class) -> bool:
        table = self._evaluation.catalogue.of_class(cls)
        column = table.columns.get(member.name) if table else None
        return table is not None and (member.name in table.declared or (column is not None and column.is_deferred))

    def _describes_rows(self, cls: Class | None) -> bool:
        return cls is not None and any(each.describes_rows(cls) for each, _ in self._presenters(cls.home.lane))

    def _users(self, subject: Subject) -> Iterator[Subject]:
        """Admits the units that use it, and gives what in turn has users that the change concerns."""
        if isinstance(subject, str):
            for user in (each for presenter, lane in self._presenters() for each in presenter.filling(subject, lane)):
                yield user if isinstance(user, str) else self._admit(user)
            return
        if isinstance(subject, Class):
            yield from self._heirs(subject)
        elif subject.name and not self._is_handler(subject):
            yield from self._by_name(subject)
            yield from self._served_by(subject) if isinstance(subject, Function) else ()
        owner = subject.parent if isinstance(subject.parent, Class) else None
        if owner and self._describes_rows(owner):
            yield owner
        elif owner and isinstance(subject, Function) and not self._evaluation.catalogue.of_class(owner):
            self.units.update((each.home.main, None) for each in self._heirs(owner))
        for reference in (
            self._project.calls.references(subject) if subject.name and not isinstance(subject, Member) else ()
        ):
            unit, holder = self._admit(reference.node), declared_in(reference.node)
            if unit is unit.home.main:
                yield from [holder] if holder and self._describes_rows(holder) else ()
            elif next(loops_around(reference.node), None) is None:
                yield unit

    def _admit(self, node: Node) -> Function:
        unit = node if isinstance(node, Function) and node.is_unit else node.scope.unit
        if self._project.index.scope.is_production(unit.home.path):
            self.units[unit] = None
        return unit

    def _heirs(self, cls: Class) -> list[Class]:
        modules = self._project.index.modules_with(cls.name, cls.home.lane)
        return [each for module in modules for each in module.classes if cls in self._project.names.lineage(each)[1:]]

    def _used_as(self, subject: Function | Member) -> str:
        readers = self._evaluation.catalogue.readers(subject.module.lane) if isinstance(subject, Function) else ()
        return next(filter(None, (each.used_as(subject.name) for each in readers)), subject.name)

    def _by_name(self, subject: Function | Member) -> Iterator[Subject]:
        """Templates and serializers name a tag, or a model's attribute, with no reference that resolves."""
        lane, owner = subject.module.lane, subject.parent
        name = self._used_as(subject)
        is_of_model = isinstance(owner, Class) and self._evaluation.catalogue.of_class(owner) is not None
        if not (is_of_model or subject.decorators or subject.module.lane.sharing != "none") or name.startswith("_"):
            return
        yield from (path for each, _ in self._presenters(lane) for path in each.templates_with(name))
        if not (is_of_model and isinstance(owner, Class)):
            return
        near = set(self._project.index.files_with(owner.name, lane))
        for module in filter(
            None,
            map(
                self._project.index.module,
                (each for each in self._project.index.files_with(name, lane) if each in near),
            ),
        ):
            for mention in module.mentions(name):
                unit = self._admit(mention)
                yield from [unit] if unit is not module.main and next(loops_around(mention), None) is None else ()
            for cls in module.classes:
                if any(_names(each, name) for member in cls.members for each in member.walk()):
                    self.units[module.main] = None
                    yield from filter(None, (each for each in (cls, declared_in(cls)) if self._describes_rows(each)))


def _always_loaded(model: Class, project: Project) -> set[tuple[str, ...]]:
    table = project.shared(Evaluation).catalogue.of_class(model)
    return set(table.reader.implied(table, ()) if table else ())


def _without_moved(changed: Sequence[Node], unit: Function, before: Function) -> list[Node]:
    """Leaves out what was only indented or moved. A loop that is new around it is judged in the function itself."""
    now, then = (
        Counter(each.text for each in one.home.nodes_of(one) if type(each) in _READS) for one in (unit, before)
    )
    return [each for each in changed if type(each) not in _READS or now[each.text] > then[each.text]]


def _issued_by(nodes: Iterable[Node], unit: Function, project: Project) -> Counter[Hashable]:
    """The statements of some of its nodes, by what a caller's loop can tell about them."""
    own = (each for each in nodes if each.scope is unit or each.scope.loop)
    return Counter(
        (
            (each.kind, each.query.table and each.query.table.name, each.missing, len(each.repetitions)),
            (each.memo is None, each.once_for is None, each.keys is None, each.shares_tick, each.is_unsure),
        )
        for each in project.shared(Statements).among(own, project.shared(Evaluation).root(unit))
    )


def _rows_given(unit: Function, evaluation: Evaluation) -> set[Hashable]:
    """What a caller's loop can tell about the rows that the function gives."""
    result = evaluation.result(Entered(evaluation.root(unit)), unit)
    lists = (each for each in within(result) if isinstance(each, Stored) and each.is_many)
    return {
        (each.table and each.table.name, each.form, each.loads, each.keys, each.is_plain, _limit(each))
        for each in lists
    }


def _limit(rows: Stored) -> Hashable:
    count = (rows.limit.count or "unknown") if rows.limit else None
    return count.text if isinstance(count, Node) else count


def _names(node: Node, name: str) -> bool:
    return (isinstance(node, Member) and node.name == name) or (
        isinstance(node, Constant) and name in str(node.value).split(".")
    )
