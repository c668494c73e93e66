"""Says how much of a function, class or module has to be there, from the evidence around it."""

from collections.abc import Mapping, Sequence

from scanners.change import FileChange
from scanners.intent.model import Intent, TargetError, Ticket, Vetting
from scanners.options import Options
from scanners.snapshot import Snapshot

__all__ = ["Intent", "TargetError", "Ticket", "Vetting", "analyse", "vet"]


def analyse(snapshot: Snapshot, symbol: str, tickets: Sequence[Ticket] = (), options: Options | None = None) -> Intent:
    """`symbol` is `NAME`, `Class.method`, `PATH:NAME`, `PATH:LINE` or `PATH`. Raises `TargetError`."""
    from scanners.engine.analysis import tuned_runtime
    from scanners.engine.code import Code
    from scanners.intent.analyst import report_on
    from scanners.intent.study import Study

    with tuned_runtime():
        return report_on(Study(Code(snapshot, options), symbol, tickets))


def vet(
    snapshot: Snapshot,
    symbol: str,
    changes: Sequence[FileChange],
    options: Options | None = None,
    proposed: Mapping[str, bytes] | None = None,
) -> Vetting:
    """Judges the test cases that the changes touch, and all in the `proposed` files. Raises `TargetError`."""
    from scanners.engine.analysis import tuned_runtime
    from scanners.intent.vetting import vet_tests

    with tuned_runtime():
        return vet_tests(snapshot, symbol, changes, options, proposed or {})
