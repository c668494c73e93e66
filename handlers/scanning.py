"""The scans that checks ask for. The functions that take snapshots run in the child process."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from handlers import dismissals
from handlers.limits import CHANGED_FILES
from handlers.pulls import ChangedFile, Comparison, Pull, compare_pull
from handlers.repository import Repository, Revision
from handlers.settings import read_settings
from handlers.suggestions import Suggestion, suggestions_for
from scanners.change import FileChange, parse_patch
from scanners.index.scope import Scope
from scanners.lanes import lane_name
from scanners.model import Report, Unread
from scanners.options import Options
from scanners.snapshot import Snapshot, Unreadable


@dataclass(frozen=True)
class Outcome:
    report: Report
    warnings: tuple[str, ...] = ()
    suggestions: tuple[Suggestion, ...] = ()


async def scan_pull(repository: Repository, pull: Pull) -> Report:
    """The report that the pull request's check would give now."""
    settings = await read_settings(repository, pull.base_ref)
    outcome = await scan_change(repository, await compare_pull(repository, pull), settings.options, pull.number)
    return outcome.report


async def scan_change(repository: Repository, comparison: Comparison, options: Options, number: int) -> Outcome:
    head, base = Revision(comparison.head_sha), Revision(comparison.merge_base)
    outcome = await repository.analyst.run(check_change, head, base, comparison, options)
    return replace(outcome, report=await dismissals.apply(repository, number, outcome.report))


def check_change(head: Snapshot, base: Snapshot, comparison: Comparison, options: Options) -> Outcome:
    from scanners.engine import check

    changes = [file_change(file) for file in comparison.files]
    if not comparison.complete:
        changes += _unlisted(head, base, comparison.files)
    scope = Scope(head, options, base)
    sources = [each.path for each in changes if each.path and lane_name(each.path) and scope.may_hold_schema(each.path)]
    left_out = sorted(sources, key=scope.is_plainly_production, reverse=True)[CHANGED_FILES:]
    dropped = set(left_out)
    changes = [change for change in changes if change.path not in dropped]
    head.prefetch(path for path in sources if path not in dropped)
    report = check(head, base, changes, options)
    warnings = []
    if left_out:
        warnings.append(f"Only {CHANGED_FILES:,} changed source files were checked; that leaves {len(left_out):,}.")
        report = _partial(report, left_out)
    return Outcome(_sendable(report), tuple(warnings), suggestions_for(report, head, comparison.files))


def scan_tree(snapshot: Snapshot, options: Options) -> Outcome:
    from scanners.engine import scan

    return Outcome(_sendable(scan(snapshot, options)))


def file_change(file: ChangedFile) -> FileChange:
    edits = None
    if file.patch:
        with suppress(ValueError):
            edits = parse_patch(file.patch)
    return FileChange(file.path, file.old_path, edits)


def _unlisted(head: Snapshot, base: Snapshot, listed: Sequence[ChangedFile]) -> Iterator[FileChange]:
    """What the two trees say changed, beyond GitHub's list. A file moved unchanged is known by its hash."""
    known = {path for file in listed for path in (file.path, file.old_path)}
    new, old = _digests(head, known), _digests(base, known)
    gone = {path: digest for path, digest in old.items() if path not in new}
    moved_from = {digest: path for path, digest in gone.items()}
    for path, digest in new.items():
        if path not in old and digest in moved_from:
            del gone[moved_from[digest]]
            yield FileChange(path, moved_from.pop(digest), ())
        elif digest != old.get(path):
            yield FileChange(path, path if path in old else None, None)
    yield from (FileChange(None, path, None) for path in gone)


def _digests(snapshot: Snapshot, skipped: set[str | None]) -> dict[str, str]:
    digests = {}
    for path in snapshot.paths():
        if path not in skipped:
            with suppress(Unreadable):
                digests[path] = snapshot.digest(path)
    return digests


def _partial(report: Report, left_out: Sequence[str]) -> Report:
    reason = f"past the limit of {CHANGED_FILES:,} changed source files"
    coverage = tuple(
        each if each.state == "blocked" else replace(each, state="unreviewed", detail=f"some files are {reason}")
        for each in report.coverage
    )
    unread = (*report.unread, *(Unread(path, reason) for path in left_out))
    return replace(report, coverage=coverage, unread=unread, triggered=True)


def _sendable(report: Report) -> Report:
    return replace(report, rows=tuple(replace(row, target=None) for row in report.rows))
