"""A snapshot opened for questions, which may concern any of its text files."""

from dataclasses import replace

from scanners.cost.facts import Project
from scanners.index.texts import Texts
from scanners.options import Options
from scanners.snapshot import Snapshot
from scanners.usage.definitions import Definitions


class Code(Definitions):
    project: Project

    def __init__(self, snapshot: Snapshot, options: Options | None = None) -> None:
        super().__init__(Project.of(Texts(snapshot), replace(options or Options(), proof=False)))
