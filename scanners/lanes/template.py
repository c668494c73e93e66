"""A template as a shared tree: one function, whose `This` is the context that a view fills."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from scanners.lanes.module import Module
from scanners.lanes.tables import Lane


class TemplateModule(Module):
    """It belongs to the lane of the code that renders it. Naming a method in it calls that method."""

    is_template = True

    def __init__(self, path: str, source: bytes, lane: Lane, lower: Callable[[Module], None]) -> None:
        super().__init__(path, source, replace(lane, lower=lower))
        self.lane = lane
