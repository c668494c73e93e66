"""A template as a shared tree: functions whose `This` is the context that a view fills."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from scanners.lanes.lowering import blank
from scanners.lanes.module import Module
from scanners.lanes.tables import Lane
from scanners.lanes.tree import Function

PAGE = "<page>"  # The name of the function that is the template itself.
# What a template's calls are named. The first argument is the name of a file, block, tag or filter. Named arguments
# add to the context. A macro has two first arguments: its file, empty for the own one, and its name.
INCLUDE, EXTENDS, BLOCK, MACRO, TAG, FILTER = "<include>", "<extends>", "<block>", "<macro>", "<tag>", "<filter>"


class TemplateModule(Module):
    """It belongs to the lane of the code that renders it."""

    is_template = True

    def __init__(self, path: str, source: bytes, lane: Lane, lower: Callable[[Module], None]) -> None:
        super().__init__(path, source, replace(lane, lower=lower))
        self.lane = lane
        self.calls_by_name = not path.endswith(".php")

    def function(self, name: str) -> Function | None:
        return next((each for each in self.units if each.name == name), None)


def blanked(source: bytes) -> bytearray:
    """Spaces in place of all but the line breaks, for a template's code to be put back at its own offsets."""
    return bytearray(blank(source))
