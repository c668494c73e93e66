"""`--fix` and `--diff`."""

import difflib
import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from bot.cli import CommandError
from bot.cli.common import print_bytes, print_text, read_file, warn, write_file
from bot.sources.overlay import Overlay
from scanners.model import Report, Row
from scanners.report import patch, wording
from scanners.snapshot import Snapshot
from scanners.text import decode, encoding_of

_MOST_ROUNDS = 10


@dataclass(frozen=True)
class Fixed:
    files: Overlay
    rows: Sequence[Row]  # Those that were fixed.
    report: Report  # What remains.


def fix_all(snapshot: Snapshot, report: Report, report_on: Callable[[Snapshot], Report]) -> Fixed:
    """Applies verified fixes in memory.

    Each was verified alone. So of fixes that share a function or touch each other, one is applied, and the next scan
    makes and verifies the others afresh.
    """
    files, rows = Overlay(snapshot, {}), list[Row]()
    for _ in range(_MOST_ROUNDS):
        chosen = list(_independent_fixes(report, files))
        if not chosen:
            break
        by_path: dict[str, list[patch.Replacement]] = {}
        for _row, edits in chosen:
            by_path.setdefault(edits[0].path, []).extend(edits)
        files = Overlay(
            snapshot, files.changed | {path: patch.apply(files.read(path), by_path[path]) for path in by_path}
        )
        rows += [row for row, _edits in chosen]
        report = report_on(files)
    if not rows:
        warn("no verified fix to apply")
    return Fixed(files, rows, report)


def _independent_fixes(report: Report, files: Snapshot) -> Iterator[tuple[Row, list[patch.Replacement]]]:
    taken: dict[str, list[patch.Replacement]] = {}
    functions = set()
    for row in report.shown:
        if not (row.fix.verified and row.fix.patch) or (row.path, row.function) in functions:
            continue
        try:
            edits = patch.replacements(row.fix.patch)
            patch.apply(files.read(edits[0].path), edits)
        except ValueError as error:
            warn(f"{wording.site(row)}: the fix was not applied: {error}")
            continue
        in_file = taken.setdefault(edits[0].path, [])
        if not any(edit.touches(other) for edit in edits for other in in_file):
            in_file += edits
            functions.add((row.path, row.function))
            yield row, edits


def write(fixed: Fixed, root: Path) -> None:
    """Writes every file or none."""
    contents = {
        root / path: _as_on_disk(root / path, fixed.files.under.read(path), new)
        for path, new in fixed.files.changed.items()
    }
    for file, content in contents.items():
        write_file(file, content)
    for row in fixed.rows:
        warn(f"fixed {row.defect} at {wording.site(row)}")


def _as_on_disk(file: Path, old: bytes, new: bytes) -> bytes:
    on_disk = None if file.is_symlink() else read_file(file)
    if on_disk == old:
        return new
    if on_disk == old.replace(b"\n", b"\r\n"):  # Git converted the line ends at checkout.
        return new.replace(b"\n", b"\r\n")
    raise CommandError(f"{file} differs from what was checked, so nothing was fixed; --diff prints the fixes")


def print_patch(fixed: Fixed) -> None:
    """Byte for byte when piped, so that `git apply` takes it."""
    for path, new in sorted(fixed.files.changed.items()):
        old = fixed.files.under.read(path)
        exact = not sys.stdout.isatty() and encoding_of(old).startswith(("utf-8", "latin"))
        before, after = (each.decode(errors="surrogateescape") if exact else decode(each) for each in (old, new))
        lines = difflib.unified_diff(patch.split_lines(before), patch.split_lines(after), f"a/{path}", f"b/{path}")
        text = "".join(line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n" for line in lines)
        if exact:
            print_bytes(text.encode(errors="surrogateescape"))
        else:
            print_text(text)
