"""Loops that a framework runs: serializers, list views, resolvers, templates. Each module exports its `PRESENTER`."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from importlib import import_module

from scanners.lanes.tables import Lane
from scanners.lanes.tree import Call, Class, Constant, Function, Node
from scanners.schema.catalogue import Catalogue
from scanners.schema.queries.effects import Effect, Statement
from scanners.schema.queries.values import Frame, Instance, Values
from scanners.usage.facts import UsageFacts


class Presenter:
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

    def describes_rows(self, cls: Class) -> bool:
        """Whether the class says what to read of each row, so that a change to it concerns all that use it."""
        return False

    def shows_one_row(self, view: Class) -> bool:
        """Whether the view picks a single row of its query."""
        return False

    def templates_with(self, word: str) -> Iterable[str]:
        """The paths of its templates that hold the word."""
        return ()

    def filling(self, path: str, lane: Lane) -> Iterable[Node | str]:
        """What names the template directly: places in code, and the paths of other templates."""
        return ()

    def named_by(self, text: Constant) -> Sequence[Function]:
        """The code that a string stands for: a template's parts, or a tag's function."""
        return ()

    def has_own_object(self, unit: Function) -> bool:
        """Whether the framework makes a new object to run the method, so that no other such method runs on it."""
        return False

    def served_by(self, unit: Function) -> Iterable[Function]:
        """The handlers before which the framework runs the function."""
        return ()

    def in_place_of(self, method: Function, node: Node) -> Effect | None:
        """What a call does if the framework implements the method from its declaration."""
        return None

    def mixed_in(self, name: str, node: Node, frame: Frame) -> Effect | None:
        """What a call or an attribute does if the framework lends the method: a view's helper."""
        return None

    def preset(self, method: Function) -> tuple[tuple[str, Values], ...]:
        """The fields that the framework sets on an object before it runs this method of it."""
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
