"""Which lines, functions and declarations a change touches."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from scanners.change import Edit, FileChange, compare
from scanners.facts.project import Project
from scanners.lanes import lane_name
from scanners.lanes.module import Module
from scanners.lanes.tree import Node
from scanners.verdict.rows import Lines


@dataclass(frozen=True)
class Touched:
    """One side of a change. Each file's ranges are sorted; a gap where lines came or went is `(line, line - 1)`."""

    ranges: dict[str, list[tuple[int, int]]]

    def first_in(self, lines: Lines) -> int | None:
        """The first changed line in the range, or the line after a gap inside it."""
        ranges = self.ranges.get(lines.path, [])
        at = bisect_left(ranges, lines.first, key=lambda each: each[1])
        if at == len(ranges) or ranges[at][0] > lines.last:
            return None
        return max(ranges[at][0], lines.first)

    def hits(self, node: Node) -> bool:
        return self.first_in(Lines(node.module.path, node.line, node.end_line)) is not None

    def modules(self, project: Project) -> Iterator[Module]:
        paths = (path for path, ranges in self.ranges.items() if ranges and project.scope.is_production(path))
        return filter(None, map(project.module, paths))


@dataclass(frozen=True)
class Sides:
    head: Touched
    base: Touched
    old_paths: dict[str, str]  # By new path.
    edits: dict[str, Sequence[Edit]]  # By new path.

    def in_head(self, lines: Lines) -> Lines | None:
        """Where the head shows the change that replaced or removed these lines of the base."""
        path = next((new for new, old in self.old_paths.items() if old == lines.path), None)
        for edit in self.edits.get(path or "", ()):
            if (
                path
                and edit.old_count
                and edit.old_start <= lines.last
                and lines.first < edit.old_start + edit.old_count
            ):
                return Lines(path, edit.new_start, edit.new_start)
        return None


def sides_of(changes: Sequence[FileChange], head: Project, base: Project) -> Sides:
    """The changes to files whose code or SQL runs in production."""
    sides = Sides(Touched({}), Touched({}), {}, {})
    for change in changes:
        path, old_path = (
            each if each and lane_name(each) and head.scope.holds_schema(each) else None
            for each in (change.path, change.old_path)
        )
        if path is None and old_path is None:
            continue
        edits = change.edits
        if edits is None or (path is None) != (change.path is None) or (old_path is None) != (change.old_path is None):
            old, new = base.source(old_path) if old_path else None, head.source(path) if path else None
            edits = compare(old or b"", new or b"")
        if path:
            sides.head.ranges[path] = [(each.new_start, each.new_start + each.new_count - 1) for each in edits]
            sides.edits[path] = edits
        if old_path:
            sides.base.ranges[old_path] = [(each.old_start, each.old_start + each.old_count - 1) for each in edits]
        if path and old_path:
            sides.old_paths[path] = old_path
    return sides
