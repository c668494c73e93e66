"""Runs marked snippets. A line that should get a row ends in a comment such as `want CX-1` or
`want RC-2 unconfirmed` or `want CX-1 high`; a missing row and a surplus row both fail."""

import re
from textwrap import dedent

from scanners.engine import scan
from scanners.model import SEVERITIES
from scanners.options import Options
from scanners.snapshot import MemorySnapshot

MARK = re.compile(r"(?:#|//|--) want ([A-Z]{2}-\d)((?: \w+)*)")


def snapshot_of(files):
    return MemorySnapshot({path: dedent(text) if isinstance(text, str) else text for path, text in files.items()})


def report_of(files, **options):
    return scan(snapshot_of(files), Options(**{"proof": False, **options}))


def assert_marks(files, **options):
    """Findings by default; the words after the class may give another status, and a severity."""
    report = report_of(files, **options)
    wanted, severities = set(), {}
    for path, text in files.items():
        for line, source in enumerate(text.split("\n"), start=1):
            for defect, words in MARK.findall(source):
                status = next((word for word in words.split() if word not in SEVERITIES), "finding")
                wanted.add((path, line, defect, status))
                severities.update(((path, line, defect), word) for word in words.split() if word in SEVERITIES)
    rows = {(row.path, row.line, row.defect, row.status) for row in report.rows}
    shown = sorted((row.path, row.line, row.defect, row.status) for row in report.shown)
    details = "\n".join(f"{r.path}:{r.line} {r.defect} {r.status} {r.reason} [{r.sizes}]" for r in report.rows)
    assert shown == sorted(each for each in wanted if each[3] in ("finding", "unconfirmed")), details
    assert wanted <= rows, details
    graded = {(row.path, row.line, row.defect): row.severity for row in report.shown}
    assert {key: graded[key] for key in severities} == severities
    return report
