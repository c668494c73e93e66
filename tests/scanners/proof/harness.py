"""Proves rows whose targets are picked by their text, so that these tests do not depend on what the rules report."""

import subprocess
import textwrap
from dataclasses import dataclass, field
from pathlib import Path

import pytest

from scanners.cost.facts import Project
from scanners.engine.remedies import remedy_of
from scanners.fixes.propose import propose
from scanners.fixes.site import locate, node_at
from scanners.lanes.tree import Function, Loop, Node
from scanners.model import Fix, Proof, Row, Span, Target
from scanners.proof import engines, prove
from scanners.proof.cut import span_of
from scanners.snapshot import MemorySnapshot

TOOLS = Path(__file__).parents[2] / "tools/node_modules"
needs_tools = pytest.mark.skipif(not TOOLS.exists(), reason="`make test-tools` installs tsc and vitest")


@dataclass
class Case:
    path: str
    source: str
    defect: str
    shape: str
    operation: str  # Its text, or the start of a loop's. The last match counts.
    subject: str = ""
    kind: str | None = "list"
    cap: int | None = None
    helpers: tuple[str, ...] = ()
    others: dict[str, str] = field(default_factory=dict)

    def __post_init__(self):
        self.source = textwrap.dedent(self.source).lstrip("\n")

    @property
    def files(self):
        return {self.path: self.source, **self.others}


def row_for(case, project):
    module = project.index.module(case.path)
    start = module.source.rindex(case.operation.encode())
    end = start + len(case.operation.encode())
    operation = node_at(module, start, end, Loop if case.operation.startswith(("for ", "while ", "do ")) else Node)
    holders = [each for each in operation.ancestors() if isinstance(each, Function) and each.name and not each.loop]
    loops = [each for each in operation.ancestors() if isinstance(each, Loop)]
    function = holders[0] if holders else None
    helpers = [each for unit in module.units for each in unit.find(Function) if each.name in case.helpers]
    if case.defect in ("RC-1", "RC-3") or case.shape in ("recursion", "sum", "pairwise", "product-function"):
        loop = None
    elif case.defect.startswith("RC"):
        loop = operation
    else:
        loop = loops[0] if loops else next((each for helper in helpers for each in helper.find(Loop)), None)
        function = function if loops or not helpers else helpers[0]
    at = module.source.find(case.subject.encode(), operation.start, operation.end) if case.subject else -1
    target = Target(
        module.lane.name,
        case.shape,
        function and span_of(function),
        loop and span_of(loop),
        span_of(operation),
        Span(case.path, at, at + len(case.subject)) if at >= 0 else None,
        case.kind,
        tuple(map(span_of, helpers + holders[:1])),
        case.cap,
    )
    line, static = operation.line, Proof("static", "No cap was found.")
    return Row(
        case.defect, "finding", "medium", case.path, line, line, "f", "m", Fix("Fix it."), proof=static, target=target
    )


def proved(case, still_reported=False):
    engines.build()
    project = Project.of(MemorySnapshot(case.files))
    return prove([row_for(case, project)], project, remedy_of, lambda files, row: still_reported)[0]


def patched(case, row, folder):
    """The case's source after git has applied the row's patch."""
    file = folder / case.path
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(case.source.encode())
    subprocess.run(["git", "apply", "-"], input=row.fix.patch.encode(), cwd=folder, check=True)
    return file.read_bytes().decode()


def proposed(case):
    project = Project.of(MemorySnapshot(case.files))
    return propose(locate(project, row_for(case, project).target), remedy_of(case.defect).writers)
