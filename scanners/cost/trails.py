"""The moves by which a walk gets from one node to the next."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Literal, NamedTuple

from scanners.lanes.tree import Call, Node, Step

OWN_KEYS = ("id", "pk", "_id")
_MOST_ALIKE = 3


class Move(NamedTuple):
    """A "query" or a "lookup" finds a node by its key, and a "fetch" asks the world outside about it.

    An "ask" hands it to a method of some other, unknown object.
    """

    kind: Literal["field", "element", "lookup", "query", "fetch", "ask", "call", "step", "halve", "shorten"]
    node: Node
    name: str = ""
    is_accessor: bool = False  # A call that only gives the field.


class Trail(NamedTuple):
    root: object  # A `Parameter`, OWN, or the walked variable.
    moves: tuple[Move, ...] = ()
    part: tuple[Step, ...] = ()  # For a destructured parameter, the part that the trail starts at.


def moved(trails: Iterable[Trail], *moves: Move) -> list[Trail]:
    return [each._replace(moves=(*each.moves, *moves)) for each in trails]


def distinct(trails: Iterable[Trail]) -> list[Trail]:
    """Of the trails from one start by the same kinds of move, the first few stand for the rest."""
    groups: dict[object, list[Trail]] = {}
    for each in dict.fromkeys(trails):
        moves = tuple(dict.fromkeys(each.moves))
        groups.setdefault((each.root, each.part, frozenset(move.kind for move in moves)), []).append(
            each._replace(moves=moves)
        )
    return [each for group in groups.values() for each in group[:_MOST_ALIKE]]


def key_name(moves: Iterable[Move]) -> str:
    """The field that names the next node, such as `parent_id`."""
    names = (
        each.name
        for each in sorted(moves, key=lambda move: move.kind == "query")
        if each.kind in ("query", "lookup")
        or each.is_accessor
        or (each.kind == "field" and not isinstance(each.node, Call))
    )
    return next(
        (name for name in names if not name.isdigit() and name.lower() not in ("", *OWN_KEYS, "where", "data")), ""
    )
