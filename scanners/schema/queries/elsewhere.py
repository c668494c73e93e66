"""Ways in which a relation may be loaded other than by the query that was traced."""

from __future__ import annotations

import re
from collections.abc import Iterator

from scanners.lanes.orm import Form, Method, Orm, Role
from scanners.lanes.tables import Lane
from scanners.lanes.tree import Assign, Call, Class, Constant, Field, Function, Node, Pair
from scanners.resolve.calls import own_nodes
from scanners.resolve.flow import runner
from scanners.schema.queries.effects import Repetition, Statement
from scanners.schema.queries.evaluation import Evaluation
from scanners.schema.queries.values import Stored, within
from scanners.schema.tables import Relation
from scanners.usage.facts import UsageFacts

_LOADS = (Role.LOAD, Role.LOAD_DEEPER)


class Elsewhere:
    def __init__(self, project: UsageFacts) -> None:
        self._project = project
        self._loading: dict[tuple[Orm, str], Node | None] = {}

    def holding_parents(self, load: Statement, repetition: Repetition) -> Node | None:
        """The variable that holds all the rows which a to-one relation leads to, so that the session finds them."""
        query, loop = load.query, repetition.loop
        if not (query.orm.has_identity_map and query.relation and query.relation.key):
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

    def loading(self, relation: Relation, near: Node) -> Node | None:
        """Any eager load in the project that names the relation."""
        key = (relation.owner.orm, relation.name)
        if key not in self._loading:
            self._loading[key] = next(self._loads_naming(*key, near.module.lane), None)
        return self._loading[key]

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
                    given = load.args if isinstance(load, Call) else [load.value]
                    if any(_names(part, name, orm) for each in given for part in each.walk()):
                        yield load


def _names(node: Node, name: str, orm: Orm) -> bool:
    if isinstance(node, Constant):
        return name in re.split(rf"{re.escape(orm.separator)}|[\s:]", str(node.value))
    return isinstance(node, Field) and node.name == name
