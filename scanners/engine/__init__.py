"""Runs a scan: of a whole tree, or of one change."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from scanners.change import FileChange
from scanners.engine.coverage import left_out, untriggered
from scanners.index.scope import Scope
from scanners.lanes import EXTENSIONS, SQL, can_matter, load_lane
from scanners.model import Report
from scanners.options import Options, Progress
from scanners.snapshot import Snapshot


def scan(snapshot: Snapshot, options: Options | None = None, progress: Progress | None = None) -> Report:
    """Every candidate in the snapshot's production code."""
    from scanners.engine.tree import scan_tree

    return scan_tree(snapshot, options or Options(), progress)


def check(
    head: Snapshot,
    base: Snapshot,
    changes: Sequence[FileChange],
    options: Options | None = None,
    progress: Progress | None = None,
) -> Report:
    """The candidates that a change touches or brings about, each marked as new or not."""
    options = options or Options()
    paths = [path for change in changes for path in (change.path, change.old_path) if path]
    if not any(map(can_matter, paths)):
        return untriggered(paths)
    # Loading the analysis takes longer than all the rest of a check that needs none.
    scope = Scope(head, options, base)
    if not options.roots and not any(can_matter(path) and scope.may_hold_schema(path) for path in paths):
        report = untriggered([path for path in dict.fromkeys(paths) if scope.is_production(path)])
        return replace(report, left_out=left_out((each.path for each in changes if each.path), scope))
    from scanners.engine.change import check_change

    return check_change(head, base, changes, options, progress)


def warm() -> None:
    """Imports all that a scan may need, for a process that forks one child per scan."""
    import scanners.engine.change
    import scanners.engine.tree
    import scanners.proof.prover  # noqa: F401
    from scanners.classes import CLASSES
    from scanners.engine.remedies import remedy_of

    for defect in CLASSES:
        remedy_of(defect)
    for name in EXTENSIONS.keys() - {SQL}:
        load_lane(name)
