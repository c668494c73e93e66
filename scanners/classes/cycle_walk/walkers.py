"""Finds the walks that follow a stored key, wherever they are."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from scanners.cost.facts import Project
from scanners.cost.traversals import Traversal
from scanners.index.patterns import in_bytes
from scanners.lanes.module import word_offsets
from scanners.lanes.tables import Lane
from scanners.lanes.tree import Function, Node
from scanners.schema.key_writes import keys_set_by, spellings

_OPEN_LOOP = r"\b(while|until|loop|do)\b|\bfor( ?\([^;]*;| [^\n]*\{)"  # Text without which no loop is a walk.
_ANY_FUNCTION = r"\b(def|function|func|fn|fun)\b|=>|\)\s*\{"  # It spares parsing files that only hold data.


def walks_along(key: str, lane: Lane, project: Project) -> Iterator[Traversal]:
    """Up the key or down it."""
    names = {*spellings(key), *project.relations.reverses_of(key, lane)}
    for unit in units_with(sorted(names), lane, project, _ANY_FUNCTION):
        if unit.home.matches(in_bytes(_OPEN_LOOP), unit) or project.cycles.may_recurse(unit):
            walks = (each for each in project.traversals.of(unit) if each.follows_links)
            yield from (each for each in walks if not names.isdisjoint(move.name for move in each.moves))


def units_with(words: Sequence[str], lane: Lane, project: Project, pattern: str = "") -> list[Function]:
    """Those whose text holds one of the words, in the files that match the pattern."""
    found = (
        module.unit_at(offset)
        for word in words
        for module in project.index.modules_with(word, lane, pattern)
        for offset in word_offsets(module.source, word.encode())
    )
    return list(dict.fromkeys(filter(None, found)))


def walkers_of_writes(nodes: Iterable[Node], project: Project) -> Iterator[Function]:
    """The units whose walks these nodes could send round in a circle, by setting a key that links rows."""
    keys = dict.fromkeys((key, node.module.lane.name) for node in nodes for key in keys_set_by(node, project))
    for key, lane in keys:
        yield from (each.function.unit for each in walks_along(key, project.index.lane(lane), project))
