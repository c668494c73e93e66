"""Which lines, functions and declarations a change touches."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from scanners.change import Edit, FileChange, compare
from scanners.cost.facts import Project
from scanners.index.patterns import words_in
from scanners.lanes import can_matter
from scanners.lanes.module import Module
from scanners.lanes.tree import Function, Node
from scanners.verdict.rows import Lines


@dataclass(frozen=True)
class Touched:
    """One side of a change. Each file's ranges are sorted; a gap where lines came or went is `(line, line - 1)`."""

    ranges: dict[str, list[tuple[int, int]]]
    words: dict[str, set[str]] = field(default_factory=dict)  # By path, those on its added and removed lines.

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
        paths = (path for path, ranges in self.ranges.items() if ranges and project.index.scope.is_production(path))
        return filter(None, map(project.index.module, paths))


@dataclass(frozen=True)
class Sides:
    head: Touched
    base: Touched
    old_paths: dict[str, str]  # By new path.
    removals: dict[str, tuple[str, Sequence[Edit]]]  # By old path, with the new one.

    def in_base(self, unit: Function, base: Project) -> Function | None:
        """Its one namesake in the base."""
        module = base.index.module(self.old_paths[unit.home.path]) if unit.home.path in self.old_paths else None
        found = module.units_named(unit.qualified_name) if module else ()
        return found[0] if len(found) == 1 else None

    def in_head(self, lines: Lines) -> Lines | None:
        """Where the head shows the change that replaced or removed these lines of the base."""
        path, removals = self.removals.get(lines.path, ("", ()))
        at = bisect_right(removals, lines.first, key=lambda each: each.old_start + each.old_count)
        if at == len(removals) or removals[at].old_start > lines.last:
            return None
        return Lines(path, removals[at].new_start, removals[at].new_start)


def sides_of(changes: Sequence[FileChange], head: Project, base: Project) -> Sides:
    """The changes to files whose code, SQL or templates run in production."""
    sides = Sides(Touched({}), Touched({}), {}, {})
    for change in changes:
        path, old_path = (
            each if each and can_matter(each) and head.index.scope.holds_schema(each) else None
            for each in (change.path, change.old_path)
        )
        if path is None and old_path is None:
            continue
        edits = change.edits
        old, new = (
            (base.index.source(old_path) if old_path else None) or b"",
            (head.index.source(path) if path else None) or b"",
        )
        if edits is None or (path is None) != (change.path is None) or (old_path is None) != (change.old_path is None):
            edits = compare(old, new)
        if path:
            sides.head.ranges[path] = list(_new_ranges(edits, old, new))
            sides.head.words[path] = _changed_words(edits, old, new)
        if old_path:
            sides.base.ranges[old_path] = [(each.old_start, each.old_start + each.old_count - 1) for each in edits]
        if path and old_path:
            sides.old_paths[path] = old_path
            sides.removals[old_path] = path, [each for each in edits if each.old_count]
    return sides


def _new_ranges(edits: Sequence[Edit], old: bytes, new: bytes) -> Iterator[tuple[int, int]]:
    """A gap at a function's very end, or where its decorator was, is moved a line to lie inside the function."""
    before, after = old.split(b"\n"), new.split(b"\n")
    for edit in edits:
        start = edit.new_start
        removed = [line for line in before[edit.old_start - 1 : edit.old_start - 1 + edit.old_count] if line.strip()]
        if removed and not edit.new_count:
            following = next((after[at] for at in range(start - 1, len(after)) if after[at].strip()), b"")
            if removed[-1].lstrip().startswith(b"@") and _indent(removed[-1]) == _indent(following):
                start += 1
            elif _indent(removed[0]) > _indent(following) and following.lstrip()[:1] not in (b"}", b")", b"]"):
                start = max(1, start - 1)
        yield start, start + edit.new_count - 1


def _indent(line: bytes) -> int:
    return len(line) - len(line.lstrip())


def _changed_words(edits: Sequence[Edit], old: bytes, new: bytes) -> set[str]:
    before, after = old.split(b"\n"), new.split(b"\n")
    removed = (line for each in edits for line in before[each.old_start - 1 : each.old_start - 1 + each.old_count])
    added = (line for each in edits for line in after[each.new_start - 1 : each.new_start - 1 + each.new_count])
    words = {word.decode() for line in (*removed, *added) for word in words_in(line)}
    return words | {f"${word}" for word in words}
