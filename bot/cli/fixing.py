"""`--fix` and `--diff`."""

import difflib
import gc
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from bot.cli import CommandError
from bot.cli.common import print_bytes, print_text, read_file, warn
from bot.cli.saving import is_writable, write_file
from scanners.model import Report, Row
from scanners.report import patch, wording
from scanners.snapshot import Overlay, Snapshot
from scanners.text import decode, encoding_of

_MOST_ROUNDS = 10


@dataclass(frozen=True)
class Fixed:
    files: Mapping[str, tuple[bytes, bytes]]  # Before and after, by path.
    rows: Sequence[Row]  # Those that were fixed.
    report: Report  # What remains.
    failures: Sequence[str]  # Why each fix that did not apply did not.


def fix_all(
    snapshot: Snapshot,
    report: Report,
    report_after: Callable[[Mapping[str, bytes]], Report],
    root: Path | None,
    unsafe: bool = False,
) -> Fixed:
    """Applies the safe fixes in memory, or all with `unsafe`. Under `root`, only to files that may be written.

    Each was tried alone. So of fixes that share a function or touch each other, one is applied, and the next scan
    makes and verifies the others afresh.
    """
    edited: dict[str, bytes] = {}
    rows: list[Row] = []
    failures: list[str] = []
    for _ in range(_MOST_ROUNDS):
        files = Overlay(snapshot, edited)
        by_path: dict[str, list[patch.Replacement]] = {}
        failures.clear()  # A fix that failed is tried again in each round.
        for row, edits in _independent_fixes(report, files, root, unsafe, failures):
            by_path.setdefault(edits[0].path, []).extend(edits)
            rows.append(row)
        if not by_path:
            break
        edited = edited | {path: patch.apply(files.read(path), edits) for path, edits in by_path.items()}
        gc.collect()  # The last scan's trees.
        report = report_after(edited)
    return Fixed({path: (snapshot.read(path), edited[path]) for path in sorted(edited)}, rows, report, failures)


def _independent_fixes(
    report: Report, files: Snapshot, root: Path | None, unsafe: bool, failures: list[str]
) -> Iterator[tuple[Row, list[patch.Replacement]]]:
    taken: dict[str, list[patch.Replacement]] = {}
    functions = set()
    for row in sorted(report.shown, key=lambda each: not each.fix.verified):
        if not (row.fix.patch and (row.fix.verified or unsafe)) or (row.path, row.function) in functions:
            continue
        try:
            edits = patch.replacements(row.fix.patch)
            patch.apply(files.read(edits[0].path), edits)
            if root and not is_writable(file := root / edits[0].path):
                raise ValueError(f"{edits[0].path} is {'read-only' if file.exists() else 'not in the working tree'}")
        except ValueError as error:
            failures.append(f"{wording.site(row)}: the fix was not applied: {error}")
            continue
        in_file = taken.setdefault(edits[0].path, [])
        if not any(edit.touches(other) for edit in edits for other in in_file):
            in_file += edits
            functions.add((row.path, row.function))
            yield row, edits


def write(fixed: Fixed, root: Path) -> None:
    """No file is written if any of them has changed since it was checked."""
    versions = {path: _as_on_disk(root / path, old, new) for path, (old, new) in fixed.files.items()}
    written: dict[str, None] = {}
    try:
        for path, (old, new) in versions.items():
            write_file(root / path, new, expected=(old, new))
            written[path] = None
    except CommandError as error:
        left = [path for path in versions if path not in written]
        raise CommandError(
            f"{error}. Written: {', '.join(written) or 'none'}. Not written: {', '.join(left)}"
        ) from None
    finally:
        for row in fixed.rows:
            if patch.replacements(row.fix.patch or "")[0].path in written:
                warn(f"fixed {described(row)}")


def described(row: Row) -> str:
    return f"{row.defect} at {wording.site(row)}" + f", unsafely. {row.fix.check}" * bool(row.fix.check)


def _as_on_disk(file: Path, old: bytes, new: bytes) -> tuple[bytes, bytes]:
    """Git may have converted the line ends at checkout, and an earlier run's fixes may not be staged yet."""
    on_disk = None if file.is_symlink() else read_file(file)
    for versions in ((old, new), (old.replace(b"\n", b"\r\n"), new.replace(b"\n", b"\r\n"))):
        if on_disk in versions:
            return versions
    raise CommandError(f"{file} differs from what was checked, so nothing was fixed; --diff prints the fixes")


def print_patch(fixed: Fixed, prefix: str) -> None:
    """Byte for byte when piped, so that `git apply` takes it. `prefix` leads from the repository to the scan's root."""
    for path, (old, new) in fixed.files.items():
        if encoding_of(old).startswith(("utf-16", "utf-32")):
            warn(f"{path} is left out of the patch: git cannot patch {encoding_of(old)}, but --fix can")
            continue
        exact, name = not sys.stdout.isatty(), prefix + path
        before, after = (each.decode(errors="surrogateescape") if exact else decode(each) for each in (old, new))
        lines = difflib.unified_diff(patch.split_lines(before), patch.split_lines(after), f"a/{name}", f"b/{name}")
        text = "".join(line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n" for line in lines)
        if exact:
            print_bytes(text.encode(errors="surrogateescape"))
        else:
            print_text(text)
