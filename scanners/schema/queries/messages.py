"""What a call or an attribute means: an ORM's step, a relation, the project's own code, or a library's function."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from scanners.index.patterns import chain, matches
from scanners.lanes.orm import Form, Method, Orm, Role
from scanners.lanes.tree import Call, Field, Function, Name, Node, Template, This
from scanners.resolve.names import is_field
from scanners.schema.presenters import presenters_for
from scanners.schema.queries import loads, rows
from scanners.schema.queries.awaiting import is_promised
from scanners.schema.queries.effects import Effect, combined
from scanners.schema.queries.guesses import guessed_relation
from scanners.schema.queries.namesakes import Namesakes
from scanners.schema.queries.objects import Objects, is_called_by_name, is_sent_to_parent
from scanners.schema.queries.spelling import receivers_of
from scanners.schema.queries.steps import Steps
from scanners.schema.queries.values import (
    OPAQUE,
    Attribute,
    Closure,
    Entry,
    Frame,
    Given,
    Holder,
    How,
    Instance,
    Literal,
    Load,
    Loader,
    Opaque,
    Shape,
    Stored,
    Value,
    Values,
    only,
    remade,
    stored_at,
    texts,
)
from scanners.schema.tables import Path

if TYPE_CHECKING:
    from scanners.schema.queries.evaluation import Evaluation

_RUNS_SQL = Method(None, "read", (Role.SQL, Role.IGNORED))
_BOUND = re.compile(r"(?is)\b(where|values)\b.*[?$:=]")


def _listed(meanings: Method | tuple[Method, ...] | None) -> tuple[Method, ...]:
    return (meanings,) if isinstance(meanings, Method) else meanings or ()


def meanings(orm: Orm, name: str, node: Node) -> tuple[Method, ...]:
    is_called = isinstance(node, Call)
    read = () if is_called else _listed(orm.attributes.get(name))
    if not (is_called or orm.bare_calls):
        named = _listed(orm.methods.get(name)) if is_called_by_name(node) else ()
        return (*read, *(each for each in named if each.runs != "write"))
    derived = (method for pattern, method in orm.patterns.items() if matches(pattern, name))
    return (*read, *(_listed(orm.methods.get(name)) or derived))


class Messages:
    def __init__(self, evaluation: Evaluation) -> None:
        self._evaluation = evaluation
        self._project = evaluation.project
        self.steps = Steps(evaluation)
        self.namesakes = Namesakes(evaluation)
        self.objects = Objects(evaluation)

    def effect(self, node: Call | Field, frame: Frame) -> Effect:
        named = node.callee if isinstance(node, Call) else node
        if isinstance(node, Call) and (effect := self._of_function(node, frame)):
            return effect
        if isinstance(node, Call) and (effect := self._read_by_name(node, frame)):
            return effect
        if isinstance(node, Call) and node.form == "new" and (effect := self._new_of_relation(node, frame)):
            return effect
        if isinstance(named, Field):
            owners = self._evaluation.value(named.owner, frame)
            return self.send(owners, named.name, node, frame) if owners else Effect()
        assert isinstance(node, Call)
        symbol = self._project.names.symbol(named) if isinstance(named, Name) else None
        if isinstance(symbol, Function) and symbol.owner and node.module.lane.implicit_this:
            return self.send(frame.this, node.name, node, frame)
        return self.invoke(self._evaluation.value(named, frame), node, frame) or self._unknown(OPAQUE, node, frame)

    def _new_of_relation(self, call: Call, frame: Frame) -> Effect | None:
        """`shop.orders.new` makes one row."""
        made_of = self._evaluation.value(call.callee, frame) if isinstance(call.callee, Field) else ()
        queries = (each for each in only(Stored, made_of) if each.form is Form.QUERY)
        return self.invoke(tuple(replace(each, is_class=True) for each in queries), call, frame)

    def _read_by_name(self, call: Call, frame: Frame) -> Effect | None:
        """`getattr(loan, "member", None)`."""
        if call.receiver or len(call.args) < 2 or call.name not in call.module.lane.frameworks.getters_by_name:
            return None
        owners, names = (self._evaluation.value(each, frame) for each in call.args[:2])
        known = tuple(each for each in owners if isinstance(each, Stored | Instance))
        reads = [self.send(known, each, call.args[1], frame) for each in texts(names)] if known else []
        return combined(reads) if reads else None

    def send(self, owners: Values, name: str, node: Node, frame: Frame) -> Effect:
        if effect := self.sent(owners, name, node, frame):
            return effect
        lent = (each.mixed_in(name, node, frame) for each in presenters_for(self._project, node.module.lane))
        return next(filter(None, lent), None) or self._unknown(owners, node, frame)

    def sent(self, owners: Values, name: str, node: Node, frame: Frame) -> Effect | None:
        """None if none of the owners knows the name."""
        effects = [effect for each in owners if (effect := self._sent_to(each, name, node, frame))]
        return combined(effects) if effects else None

    def own_field(self, name: Name, frame: Frame) -> Effect:
        """A bare name, where that can be a field of the own object."""
        return self.send(frame.this, name.id, name, frame) if is_field(self._project.names.symbol(name)) else Effect()

    def invoke(self, callees: Values, call: Call, frame: Frame) -> Effect | None:
        effects = [
            effect
            for each in callees
            if (
                effect := self._called(each, call, frame)
                if isinstance(each, Stored)
                else self.objects.call(each, call, frame)
            )
        ]
        return combined(effects) if effects else None

    def _called(self, callee: Stored, call: Call, frame: Frame) -> Effect | None:
        if callee.is_class:  # A new row has nothing to load.
            fresh = stored_at(call, callee.orm, Form.ROW, callee.table)
            return Effect((replace(fresh, loads=frozenset([Load((), How.NEW)]), is_traced=False),))
        return self._of_orm(callee, "()", call, frame)

    def works_in_place(self, call: Call, orm: Orm) -> bool:
        known = (*meanings(orm, call.name, call), *_listed(orm.functions.get(chain(call.callee))))
        return any(each.in_place for each in known)

    def _of_function(self, call: Call, frame: Frame) -> Effect | None:
        """An ORM's own function, known by its full name."""
        name = call.module.lane.canonical(chain(call.callee))
        for reader in self._evaluation.catalogue.readers(call.module.lane):
            orm = reader.orm
            if method := orm.functions.get(name):
                return self.steps.apply(method, stored_at(call, orm, Form.MODEL), call, frame)
            if call.name in orm.loaders and "()" not in name and self._project.names.symbol(call.callee) is None:
                return Effect((self._loader(Loader(frozenset()), orm, call, frame),))
            if table := reader.made_by(call):
                return Effect((replace(stored_at(call, orm, Form.MODEL, table), is_class=True),))
        return None

    def _loader(self, loader: Loader, orm: Orm, call: Call, frame: Frame) -> Loader:
        role, given = orm.loaders[call.name], [self._evaluation.value(each, frame) for each in call.args]
        if role is not Role.LOAD or not given:
            return loads.extended(loader, role, given, orm)
        options = [Entry(key, each, call) for key, each in zip(sorted(orm.load_nests), given[1:], strict=False)]
        options += [Entry(each.name or "", self._evaluation.value(each.value, frame), each) for each in call.named]
        inner = loads.described(given[0], Holder(tuple(options), is_map=True), orm, None)
        return Loader(loader.loads | frozenset(loads.placed(inner.loads, loader.at)), (*loader.at, *inner.at))

    def _sent_to(self, owner: Value, name: str, node: Node, frame: Frame) -> Effect | None:
        if isinstance(owner, Stored):
            return self._of_stored(owner, name, node, frame)
        if isinstance(owner, Instance):
            return self._of_instance(owner, name, node, frame)
        if isinstance(owner, Holder) and owner.is_map and any(each.step == name for each in owner.entries):
            held = tuple(value for each in owner.entries if each.step == name for value in each.values)
            return self.invoke(held, node, frame) if isinstance(node, Call) else Effect(held)
        if isinstance(owner, Shape) and (held := self._evaluation.shapes.field(owner, name, node)):
            return self.invoke(held, node, frame) if isinstance(node, Call) else Effect(held)
        if isinstance(owner, Loader) and isinstance(node, Call):
            orms = (
                each.orm for each in self._evaluation.catalogue.readers(node.module.lane) if name in each.orm.loaders
            )
            return Effect((next((self._loader(owner, orm, node, frame) for orm in orms), owner),))
        return Effect((owner,)) if isinstance(owner, Attribute) and isinstance(node, Call) else None

    def _of_instance(self, owner: Instance, name: str, node: Node, frame: Frame) -> Effect | None:
        if effect := self.objects.member(owner, owner.cls, name, node, frame):
            return effect
        for presenter in presenters_for(self._project, node.module.lane):
            if (values := presenter.inherited(owner, name, node, frame)) is not None:
                return Effect(values)
        as_stored = self._evaluation.declared.inherited(owner.cls, node)
        return next(filter(None, (self._of_stored_base(each, name, node, frame) for each in as_stored)), None)

    def _of_stored_base(self, base: Stored, name: str, node: Node, frame: Frame) -> Effect | None:
        is_attribute = base.form is Form.HANDLE and not isinstance(node, Call)
        return (self._of_stored if is_attribute else self._of_orm)(base, name, node, frame)

    def _of_stored(self, owner: Stored, name: str, node: Node, frame: Frame) -> Effect | None:
        if owner.form is Form.ROW:
            return self._of_row(owner, name, node, frame)
        reader = self._evaluation.reader(owner.orm, node)
        table, is_inherited = owner.table, is_sent_to_parent(node)
        if owner.form is Form.HANDLE and not isinstance(node, Call) and (table := reader.on_handle(name)):
            return Effect((stored_at(node, owner.orm, Form.MODEL, table),))
        if table and owner.is_class and (effect := self._of_model(owner, name, node, frame)):
            return effect
        if table and owner.form in (Form.MODEL, Form.QUERY):
            own = (
                self.objects.of_parent(name, node)
                if is_inherited
                else table.reader.scope(table, name, owner.form is Form.QUERY)
            )
            if isinstance(own, Function) and (isinstance(node, Call) or self.objects.runs_unasked(own, node)):
                return self._scoped(own, owner, node, frame)
            if step := table.reader.generated(table, name):
                return self.steps.apply(step, owner, node, frame)
        if effect := self._of_orm(owner, name, node, frame):
            return effect
        is_called = isinstance(node, Call) or (owner.orm.bare_calls and isinstance(node, Field))
        if owner.form is Form.QUERY and is_called and self._project.library.use(node) is None:
            unsure = {Load((), How.UNSURE)} if matches(owner.orm.unknown_loads, name) else set()
            return Effect((replace(owner, loads=owner.loads | unsure, is_filtered=True),))
        return None

    def _scoped(self, scope: Function, query: Stored, node: Node, frame: Frame) -> Effect:
        start = replace(query, is_class=False) if query.form is Form.QUERY else query
        if not query.orm.scopes_take_query:
            return self.objects.enter(scope, (start,), node, frame)
        begun = (self.steps.apply(Method(narrows=True), start, node, frame) or Effect()).values
        entered = self.objects.enter(scope, begun, node, frame, first=begun).entered[0]
        # Such a scope need not give the query back: it may only change it.
        given = only(Stored, self._evaluation.result(entered, node))
        for statement in () if given else getattr(scope.body, "statements", ())[::-1]:
            given = given or only(Stored, self._evaluation.value(statement, entered.frame))
        return Effect(entered=(entered._replace(result=remade(tuple(given), node, scope) or begun),))

    def _of_model(self, model: Stored, name: str, node: Node, frame: Frame) -> Effect | None:
        table = model.table
        assert table is not None
        if model.orm.bare_calls and not name[:1].isupper():  # Its other members are those of its rows.
            return None
        if not isinstance(node, Call) and (defaults := table.reader.manager(table, name)) is not None:
            values: Values = (stored_at(node, model.orm, Form.MODEL, table),)
            for default in defaults:
                effect = self.objects.enter(default, values, node, frame)
                made = only(Stored, self._evaluation.given_by(effect, node))
                values = (
                    tuple(replace(each, form=Form.MODEL, table=table, origin=node, last=node) for each in made)
                    or values
                )
            return Effect(values)
        if not isinstance(node, Call) and (name in table.columns or name in table.declared):
            return Effect((Attribute(table, name),))
        own = self.objects.member(model, table.model, name, node, frame) if table.model else None
        is_other = own is None and not isinstance(node, Call) and not meanings(model.orm, name, node)
        return Effect((Attribute(table, name),)) if is_other and not model.orm.bare_calls else own

    def _of_row(self, row: Stored, name: str, node: Node, frame: Frame) -> Effect | None:
        table = row.table
        is_read = not isinstance(node, Call) or (row.orm.bare_calls and not node.args)
        if table and is_read and (getter := table.reader.getter(table, name)) and getter is not frame.function:
            outer = None if getter.is_unit else self._evaluation.frame(getter.scope, (row,))
            return self.objects.enter(getter, (row,), node, frame, outer=outer)
        if table and is_read and (name in table.columns or name in table.declared):
            return rows.read(row, name, node)
        if table and isinstance(node, Call) and (accessor := table.reader.accessor(table, name)):
            related = only(Stored, rows.follow(row, accessor[0], node).values)[0]
            query = replace(rows.detached(related, node), form=Form.QUERY)
            return self.steps.apply(accessor[1], query, node, frame)
        if table and (way := table.reader.forwarded(table, name)):
            return self._forwarded(row, way, node, frame)
        if table and table.model and (effect := self.objects.member(row, table.model, name, node, frame)):
            return self._overridden_write(effect, row, name, node, frame) or effect
        if effect := self._of_orm(row, name, node, frame):
            return effect
        field = name if is_read else self._project.calls.field_read(node)
        return rows.read(row, field, node) if field else None

    def _forwarded(self, row: Stored, way: Path, node: Node, frame: Frame) -> Effect:
        relation = row.table.declared.get(way[0]) if row.table else None
        first = rows.follow(row, relation, node) if relation else Effect(OPAQUE)
        if len(way) == 1 or relation is None or row.path.count(relation) > 1:
            return first
        onward = (self._sent_to(each, way[1], node, frame) for each in first.values)
        return combined([Effect(statements=first.statements), *(each or Effect(OPAQUE) for each in onward)])

    def _overridden_write(self, own: Effect, row: Stored, name: str, node: Node, frame: Frame) -> Effect | None:
        """What a model's own `save` runs besides is part of that write, and cannot be batched apart from it."""
        usual = self._of_orm(row, name, node, frame) if own.entered and isinstance(node, Call) else None
        writes = [each for each in (usual.statements if usual else ()) if each.kind == "write"]
        if usual is None or not writes:
            return None
        return replace(usual, statements=tuple(replace(each, override=own.entered[0].function) for each in writes))

    def _of_orm(self, owner: Stored, name: str, node: Node, frame: Frame) -> Effect | None:
        fitting = (each for each in meanings(owner.orm, name, node) if owner.form in each.on)
        return next(filter(None, (self.steps.apply(each, owner, node, frame) for each in fitting)), None)

    def _unknown(self, owners: Values, node: Node, frame: Frame) -> Effect:
        """The receiver's value tells nothing, so the names and the arguments must."""
        evaluation, project = self._evaluation, self._project
        named = node.callee if isinstance(node, Call) else node
        given = tuple(only(Given, owners)) or OPAQUE
        if fetched := evaluation.declared.fetched_for(node):
            return Effect(fetched)
        if isinstance(node, Call) and node.args and matches(node.module.lane.frameworks.memoisers, chain(named)):
            fillers = only(Closure, evaluation.value(node.args[-1], frame))  # A cache gives what its callback does.
            calls = (self.objects.call(each, node, frame) for each in fillers)
            if kept := [value for each in calls if each for value in evaluation.given_by(each, node)]:
                return Effect(tuple(kept))
        if isinstance(named, Field) and not isinstance(named.owner, This) and (symbol := project.names.symbol(named)):
            values = evaluation.of_symbol(symbol, named)
            if not isinstance(node, Call):
                return Effect(values)
            return self.invoke(values, node, frame) or self._given_sql(node, frame) or Effect(OPAQUE)
        if not isinstance(node, Call):
            effect = next(self._recognised(node, frame), None)
            return effect or (guessed_relation(node, project) if isinstance(node, Field) else None) or Effect(given)
        if made := evaluation.declared.made_with(chain(named), node) if node.name[:1].isupper() else ():
            return Effect(made)
        if len(only(Holder, owners)) < len(owners) and (effect := next(self._recognised(node, frame), None)):
            return effect
        if effect := self.invoke(self.namesakes.called_by(node), node, frame):
            return self.namesakes.supplied(effect, node)
        if all(isinstance(each, Opaque | Given) for each in owners) and (effect := self._by_spelling(node, frame)):
            return effect
        if use := project.library.use(node):
            return Effect(evaluation.containers.of_library(use, frame))
        if owners and all(isinstance(each, Stored) and each.orm.bare_calls and each.table for each in owners):
            return Effect(OPAQUE)  # A method that its ORM generates is no namesake in another class.
        effect = self.objects.by_name(node, frame) or self._given_sql(node, frame)
        return effect or Effect((*self._wrapped(node, frame), *given))

    def _by_spelling(self, call: Call, frame: Frame) -> Effect | None:
        for receiver in receivers_of(call, self._evaluation.catalogue.readers(call.module.lane)):
            if not (self._project.calls.callee(call) or self.namesakes.is_from_outside(call.receiver or call)):
                return self._of_stored(receiver, call.name, call, frame)
        return None

    def _given_sql(self, call: Call, frame: Frame) -> Effect | None:
        """A promise that an unknown function makes of a statement with a condition or values is that of its result."""
        readers = self._evaluation.catalogue.readers(call.module.lane)
        orm = next((each.orm for each in readers if each.orm.has_wrappers), None)
        if orm is None or not (call.args and is_promised(call)):
            return None
        given = self._evaluation.value(call.args[0], frame)
        if not any(_BOUND.search(str(each.value)) for each in only(Literal, given)) and not only(Stored, given):
            return None
        start = replace(stored_at(call, orm, Form.MODEL), is_traced=False)
        return self.steps.apply(_RUNS_SQL, start, call, frame, is_known=False)

    def _wrapped(self, call: Call, frame: Frame) -> Values:
        """What a library makes of one function, such as a traced or promisified one, runs that function."""
        is_kept = (
            call.module.lane.passes_records and len(call.args) == 1 and call.form == "call" and not call.is_awaited
        )
        return tuple(only(Closure, self._evaluation.value(call.args[0], frame))) if is_kept else ()

    def _recognised(self, node: Node, frame: Frame) -> Iterator[Effect]:
        readers, name = self._evaluation.catalogue.readers(node.module.lane), getattr(node, "name", "")
        if isinstance(node, Call) and isinstance(node.callee, Name):
            name = "()" if len(node.args) == 1 and isinstance(node.args[0], Template) else ""  # A template's tag.
        elif not isinstance(node.callee if isinstance(node, Call) else node, Field):
            return
        for reader in readers if name else ():
            if isinstance(node, Call) and node.receiver and (table := reader.receiver_of(node)):
                model = replace(stored_at(node, reader.orm, Form.MODEL, table), is_class=True)
                yield from filter(None, [self._of_stored(model, name, node, frame)])
        for reader in readers if name else ():
            for method in (each for each in meanings(reader.orm, name, node) if each.anywhere):
                start = replace(stored_at(node, reader.orm, Form.MODEL), is_traced=False)
                if effect := self.steps.apply(method, start, node, frame, is_known=False):
                    yield effect
