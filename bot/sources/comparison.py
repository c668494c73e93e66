"""The two sides of a change, chosen as `git diff` chooses them."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from bot.sources import SourceError, diff
from bot.sources.blobs import Blobs
from bot.sources.folder import work_tree
from bot.sources.git import Git
from bot.sources.revision import GitSnapshot
from scanners.change import FileChange
from scanners.lanes import lane_name
from scanners.snapshot import Overlay, Snapshot


@dataclass(frozen=True)
class Comparison:
    head: Snapshot
    base: Snapshot
    changes: Sequence[FileChange]
    authority: Snapshot  # Whose settings count. A range's left side, so that a branch cannot switch its check off.
    commit: str | None = None  # The head, if it is one.

    def after(self, edited: Mapping[str, bytes]) -> "Comparison":
        """The same change, with these files of its head replaced."""
        old_paths = {change.path: change.old_path for change in self.changes}
        changes = [change for change in self.changes if change.path not in edited]
        changes += [FileChange(path, old_paths.get(path, path), None) for path in edited]
        return replace(self, head=Overlay(self.head, edited), changes=changes) if edited else self


def compare(git: Git, revisions: str | None) -> Comparison:
    """`A...B`, `A..B`, `A^!`, or the working tree against `A` or else the default branch's merge base."""
    if revisions and revisions.endswith("^!"):
        revisions = f"{revisions[:-1]}..{revisions[:-2]}"
    if revisions and ".." in revisions:
        left, dots, right = revisions.partition("..." if "..." in revisions else "..")
        left, right = left or "HEAD", right or "HEAD"
        if dots == "..":
            return between(git, git.commit(left), git.commit(right))
        return between(git, git.merge_base(left, right), git.commit(right), authority=git.commit(left))
    _need_work_tree(git)
    if revisions:
        return _working(git, git.commit(revisions))
    return _working(git, git.merge_base(git.default_branch(), "HEAD") if git.find_commit("HEAD") else git.empty_tree())


def between(git: Git, base: str, head: str, authority: str | None = None) -> Comparison:
    blobs = Blobs(git)
    snapshots = {commit: GitSnapshot(git, commit, blobs) for commit in (head, base, authority or base)}
    return Comparison(snapshots[head], snapshots[base], _changes(git, base, head), snapshots[authority or base], head)


def staged(git: Git) -> Comparison:
    """The index against the last commit. In a merge, files taken whole from the other side are left out."""
    _need_work_tree(git)
    base, blobs = git.find_commit("HEAD") or git.empty_tree(), Blobs(git)
    index = GitSnapshot(git, None, blobs)
    changes = _changes(git, "--cached", base)
    if merged := git.find_commit("MERGE_HEAD"):
        own = set(git.records("diff-index", "--cached", "--name-only", "-z", merged))
        changes = [change for change in changes if (change.path or change.old_path) in own]
    return Comparison(index, GitSnapshot(git, base, blobs), changes, index)


def _working(git: Git, base: str) -> Comparison:
    tree = work_tree(git)
    untracked = [path for path in git.records("ls-files", "-z", "-o", "--exclude-standard") if path[-1] != "/"]
    return Comparison(tree, GitSnapshot(git, base), _with_untracked(_changes(git, base), untracked), tree)


def _with_untracked(tracked: Sequence[FileChange], untracked: Sequence[str]) -> list[FileChange]:
    """A file moved without `git mv` is paired with the one deleted file of its name."""
    deleted = defaultdict(list)
    for change in tracked:
        if change.old_path and not change.path:
            deleted[change.old_path.rpartition("/")[2]].append(change.old_path)
    added = []
    for path in untracked:
        namesakes = deleted.pop(path.rpartition("/")[2], [])
        added.append(FileChange(path, namesakes[0] if len(namesakes) == 1 else None, None))
    moved = {change.old_path for change in added}
    return [change for change in tracked if change.path or change.old_path not in moved] + added


def _changes(git: Git, *sides: str) -> list[FileChange]:
    return diff.changes(git, *sides, has_lines=lambda path: lane_name(path) is not None)


def _need_work_tree(git: Git) -> None:
    if git.bare:
        raise SourceError(f"{git.root} has no working tree: give a range, such as main...feature")
