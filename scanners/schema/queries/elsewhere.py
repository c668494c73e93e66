"""Ways in which a relation may be loaded other than by the query that was traced."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile

from scanners.lanes.orm import Form, Method, Orm, Role
from scanners.lanes.tables import Lane
from scanners.lanes.tree import Assign, Block, Call, Class, Constant, Field, Function, Node, Pair
from scanners.resolve.bodies import own_nodes
from scanners.resolve.flow import runner
from scanners.schema.queries.effects import Repetition, Statement
from scanners.schema.queries.evaluation import Evaluation
from scanners.schema.queries.loads import table_at
from scanners.schema.queries.messages import meanings
from scanners.schema.queries.statements import Statements
from scanners.schema.queries.values import Stored, within
from scanners.schema.tables import Relation
from scanners.usage.facts import UsageFacts

_LOADS = (Role.LOAD, Role.LOAD_DEEPER)


class Elsewhere:
    def __init__(self, project: UsageFacts) -> None:
        self._project = project
        self._loading: dict[tuple[Orm, str], list[Node]] = {}

    def holding_parents(self, load: Statement, repetition: Repetition) -> Node | None:
        """The variable that holds the rows which a to-one relation or a `get` asks the session for."""
        query, loop = load.query, repetition.loop
        asked = meanings(query.orm, load.node.name, load.node) if isinstance(load.node, Call) else ()
        is_by_key = (
            (query.relation and query.relation.key)
            if load.kind == "load"
            else any(Role.KEY in each.args for each in asked)
        )
        if not (query.orm.has_identity_map and is_by_key):
            return None
        evaluation, function = self._project.shared(Evaluation), runner(loop)
        for assign in (each for each in own_nodes(function) if isinstance(each, Assign) and each.end <= loop.start):
            for held in within(evaluation.value(assign, evaluation.root(function))):
                is_list = isinstance(held, Stored) and (held.form is Form.ROWS or held.is_listed) and not held.is_plain
                if (
                    isinstance(held, Stored)
                    and is_list
                    and held.table is query.table
                    and held.origin is not query.origin
                ):
                    return assign
        return None

    def filling_session(self, load: Statement, repetition: Repetition) -> Node | None:
        """A query for many related rows, run by the function that fetched the list, right after it did."""
        query = load.query
        rows = next((each for each in within(repetition.over) if isinstance(each, Stored) and each.ran), None)
        if not (query.orm.has_identity_map and rows and rows.ran) or rows.ran.holds(repetition.loop):
            return None
        function, targets = runner(rows.ran), {each.target for each in query.path if each.key}
        end = repetition.loop.start if function.holds(repetition.loop) else function.end
        later = (each for each in own_nodes(function) if rows.ran.end <= each.start < end)
        frame = self._project.shared(Evaluation).root(function)
        for each in self._project.shared(Statements).among(later, frame) if targets else ():
            is_for_all = each.kind == "read" and not each.repetitions and not each.query.is_plain
            if is_for_all and each.trail and each.query.table in targets and not each.query.keys:
                return each.node
        return None

    def loading_late(self, load: Statement) -> Node | None:
        """A call that loads the relation into fetched rows, in a function on the way or in one that it calls."""
        query = load.query
        if not (query.orm.late_loads and query.path):
            return None
        on_the_way = dict.fromkeys(each.scope.unit for each in (query.origin, query.last, *load.trail, load.node))
        for unit in on_the_way:
            named = unit.home.named_in(unit)
            for near in (unit, *(each for each in unit.home.units if each.name in named)):
                mentions = (each for word in query.orm.late_loads for each in near.home.named_in(near).get(word, ()))
                for call in (each for mention in mentions for each in _chain_from(mention)):
                    given = (part for each in (*call.args, *call.named) for part in each.walk())
                    if any(_names(each, query.path[-1].name, query.orm) for each in given):
                        return call
        return None

    def loading(self, path: Sequence[Relation], near: Node) -> Node | None:
        """Any eager load in the project that could be the one for rows which were not traced to their query."""
        relation = path[-1]
        key = (relation.owner.orm, relation.name)
        if key not in self._loading:
            self._loading[key] = list(self._loads_naming(*key, near.module.lane))
        return next((each for each in self._loading[key] if self._may_cover(each, path)), None)

    def _may_cover(self, load: Node, path: Sequence[Relation]) -> bool:
        """A to-many relation's rows bring more only if that relation is named too; others, if they are its table's."""
        relation, orm = path[-1], path[-1].owner.orm
        if len(path) > 1 and path[-2].is_many:
            statement = next((each for each in load.ancestors() if isinstance(each.parent, Block | Class)), load)
            return any(_names(each, path[-2].name, orm) for each in statement.walk())
        query = self._project.shared(Evaluation).stored(load)
        if query is None or query.table is None:
            return True
        owners = (table_at(query.table, each.path[:-1]) for each in query.loads if each.path[-1:] == (relation.name,))
        return any(each is None or relation.owner in each.reader.lineage(each) for each in owners)

    def _loads_naming(self, orm: Orm, name: str, lane: Lane) -> Iterator[Node]:
        index = self._project.index
        tables = [*orm.methods.items(), *orm.functions.items()]
        listed = (
            (key, each)
            for key, meanings in tables
            for each in ([meanings] if isinstance(meanings, Method) else meanings)
        )
        words = {key.rpartition(".")[2] for key, each in listed if set(each.args) & set(_LOADS)}
        words |= {key for table in (orm.loaders, orm.options) for key, role in table.items() if role in _LOADS}
        paths = sorted({path for word in words for path in index.files_with(word, lane)})
        for module in filter(
            None, (index.module(path) for path in paths if name.encode() in (index.source(path) or b""))
        ):
            regions: list[Function | Class] = [*module.units, *module.classes, module.main]
            for region in regions:
                nodes = module.nodes_of(region) if name.encode() in module.source[region.start : region.end] else ()
                for load in (each for each in nodes if isinstance(each, Call | Pair) and each.name in words):
                    given = [*load.args, *load.named] if isinstance(load, Call) else [load.value]
                    if any(_names(part, name, orm) for each in given for part in each.walk()):
                        yield load


def _chain_from(node: Node) -> Iterator[Call]:
    chained = takewhile(lambda each: isinstance(each, Call | Field), node.ancestors())
    return (each for each in chained if isinstance(each, Call))


def _names(node: Node, name: str, orm: Orm) -> bool:
    if isinstance(node, Constant):
        return name in re.split(rf"{re.escape(orm.separator)}|[\s:]", str(node.value))
    return isinstance(node, Field) and node.name == name
