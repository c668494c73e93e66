"""Loops that a framework runs: serializers, list views, resolvers, templates. Each module exports its `PRESENTER`."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from importlib import import_module

from scanners.lanes.tables import Lane
from scanners.lanes.tree import Call, Function, Node
from scanners.schema.catalogue import Catalogue
from scanners.schema.queries.effects import Statement
from scanners.schema.queries.values import Frame, Instance, Values
from scanners.usage.facts import UsageFacts


class Presenter:
    words = ""  # Source text without which `in_unit` has nothing to find.

    def __init__(self, project: UsageFacts) -> None:
        self.project = project

    def inputs(self, call: Call) -> Sequence[Node]:
        """The arguments that the call may hand to the framework; empty if it is not one of the framework's."""
        return ()

    def at_call(self, call: Call, frame: Frame) -> Iterable[Statement]:
        """What the framework issues for a call that has `inputs`."""
        return ()

    def in_unit(self, unit: Function) -> Iterable[Statement]:
        """What it issues for a function, or for the classes at a file's top level, with no call in the project."""
        return ()

    def inherited(self, owner: Instance, name: str, node: Node, frame: Frame) -> Values | None:
        """The value of a method or field that the object has from one of the framework's classes."""
        return None


class _Presenters:
    def __init__(self, project: UsageFacts) -> None:
        self._project = project
        self._by_lane: dict[str, list[Presenter]] = {}

    def of(self, lane: Lane) -> Sequence[Presenter]:
        if lane.name not in self._by_lane:
            readers = self._project.shared(Catalogue).readers(lane)
            names = dict.fromkeys(name for each in readers for name in each.orm.presenters)
            self._by_lane[lane.name] = [
                self._project.shared(import_module(f"{__name__}.{each}").PRESENTER) for each in names
            ]
        return self._by_lane[lane.name]


def presenters_for(project: UsageFacts, lane: Lane) -> Sequence[Presenter]:
    return project.shared(_Presenters).of(lane)
