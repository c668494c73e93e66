"""Finds the function behind an awaited call on an object that is put together as the program runs.

A container hands a file out under that file's name, and a name of several words is seldom chosen twice.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from scanners.index.written import is_distinctive
from scanners.lanes.module import Module, word_offsets
from scanners.lanes.tables import Lane
from scanners.lanes.tree import Assign, Call, Collection, Field, Function, Import, Name, Node, Pair
from scanners.resolve.flow import runner
from scanners.resolve.names import Namespace
from scanners.schema.queries.awaiting import is_promised
from scanners.schema.queries.effects import Effect, Entered
from scanners.schema.queries.evaluator import Evaluator
from scanners.schema.queries.values import Closure, only
from scanners.schema.readers.declarations import snake_case
from scanners.schema.readers.scripts import exported_name

_MOST_FILES = 12
_MOST_BACKENDS = 3


class Namesakes:
    def __init__(self, evaluation: Evaluator) -> None:
        self._evaluation = evaluation
        self._project = evaluation.project
        self._offered: dict[tuple[str, str], Sequence[Closure]] = {}

    def called_by(self, call: Call) -> tuple[Closure, ...]:
        lane, name = call.module.lane, exported_name(call.callee)
        if not (lane.offers and name and is_promised(call)) or self._project.calls.callee(call):
            return ()
        holders = [
            *filter(None, _holders(call.callee)),
            *([""] if is_distinctive(name) and name not in lane.methods else []),
        ]
        named = (
            [each for each in self._named(name, holder, lane) if not each.function.holds(call)] for holder in holders
        )
        found = next(filter(None, named), [])
        folder = call.module.path.partition("/")[0]  # A server and its pages may each have a file of one name.
        found = [each for each in found if each.function.home.path.partition("/")[0] == folder] or found
        if not 0 < len(found) <= _MOST_BACKENDS or self.is_from_outside(call.receiver or call.callee):
            return ()
        declared = self._project.types.declared(call.receiver) if call.receiver and name in lane.methods else None
        is_container = declared is not None and declared.kind and not isinstance(declared.place, Collection)
        return () if is_container else tuple(found)

    def supplied(self, effect: Effect, call: Call) -> Effect:
        """`(id) => (db) => ...` is awaited after one call, so it is the container that makes the second."""
        evaluation = self._evaluation
        inner = only(Closure, evaluation.given_by(effect, call))
        entered = (Entered(evaluation.frame(each.function, (), (), each.outer)) for each in inner)
        return replace(effect, entered=(*effect.entered, *entered))

    def is_from_outside(self, node: Node) -> bool:
        """Whether it is a global, a package's export, or an object of a package's class."""
        declared = self._project.types.declared(node)
        if declared.ref and declared.module and not declared:
            imports = (each for each in declared.module.imports if each.local == declared.ref.name.partition(".")[0])
            if any(map(self._is_package, imports)):
                return True
        while isinstance(node, Field | Call):
            node = node.owner if isinstance(node, Field) else node.callee
        if not isinstance(node, Name):
            return False
        made = [each.node for each in node.variable.definitions] if node.variable else []
        return not made or any(isinstance(each, Import) and self._is_package(each) for each in made)

    def _is_package(self, node: Import) -> bool:
        return not (node.source.startswith(".") or self._project.names.modules(Namespace(node.module, node.source)))

    def _named(self, name: str, holder: str, lane: Lane) -> Sequence[Closure]:
        """The functions that files offer under the name; with a holder, only the files that it is named after."""
        if (name, holder) not in self._offered:
            self._offered[name, holder] = ()
            index, defining = self._project.index, re.compile(lane.offers.replace("NAME", re.escape(name)).encode())
            near = (each for each in index.files_with(name, lane) if not holder or _is_named_after(holder, each))
            paths = [each for each in near if defining.search(b"\n" + (index.source(each) or b""))]
            modules = filter(None, map(index.module, paths if len(paths) <= _MOST_FILES else ()))
            values = (each for module in modules for node in _offers(module, name) for each in self._closures(node))
            self._offered[name, holder] = list({each.function: each for each in values}.values())
        return self._offered[name, holder]

    def _closures(self, node: Node) -> list[Closure]:
        if isinstance(node, Function):
            return [Closure(node, None)]
        return only(Closure, self._evaluation.value(node, self._evaluation.root(runner(node))))


def _offers(module: Module, name: str) -> Iterator[Node]:
    """Its export, methods, entries of records and assigned fields of that name."""
    yield from filter(None, [module.exports.get(name)])
    units = dict.fromkeys(module.unit_at(at) or module.main for at in word_offsets(module.source, name.encode()))
    for node in (each for unit in (module.main, *units) for each in (unit, *module.nodes_of(unit))):
        if isinstance(node, Function) and node.owner and node.name == name:
            yield node
        elif isinstance(node, Pair | Assign) and node.value and _key_of(node) == name:
            yield node.value


def _key_of(node: Pair | Assign) -> str | None:
    if isinstance(node, Pair):
        return node.name
    return node.target.name if isinstance(node.target, Field) else None


def _holders(callee: Node) -> Iterator[str]:
    """The names under which the objects that lead to the function were handed out, nearest first."""
    while isinstance(callee, Field):
        callee = callee.owner
        yield exported_name(callee)
    definitions = callee.variable.definitions if isinstance(callee, Name) and callee.variable else ()
    for each in definitions[:1]:
        yield from (step for step in reversed(each.steps[:-1]) if isinstance(step, str))
        yield from [exported_name(each.node.value)] if each.steps and isinstance(each.node, Assign) else []


def _is_named_after(holder: str, path: str) -> bool:
    """`orderRepository` is named after `order.repository.ts`, `repositories/orders.js` and the like."""
    *folders, file = (_words(each) for each in path.rpartition(".")[0].split("/"))
    if file == {"index"} and folders:
        file = folders.pop()
    return file <= _words(holder) <= file.union(*folders[-2:])


def _words(name: str) -> set[str]:
    return {re.sub(r"(ies|y|s)$", "", each) for each in re.findall(r"[a-z\d]+", snake_case(name))}
