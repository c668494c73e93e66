"""Runs marked snippets. A line that should get a row ends in a comment such as `want CX-1` or
`want RC-2 unconfirmed` or `want CX-1 high`; a missing row and a surplus row both fail. Each snippet is then rewritten
in ways that keep its meaning, and must get the same verdicts."""

import os
import random
import re
from textwrap import dedent

from scanners.engine import scan
from scanners.model import CLASSES, SEVERITIES
from scanners.options import Options
from scanners.snapshot import MemorySnapshot
from tests.rewrites import REWRITES, rewritten

MARK = re.compile(r"(?:#|//|--) want ([A-Z]{2}-\d)((?: \w+)*)")
SPEC_CLASSES = tuple(each.id for each in CLASSES.values() if not each.pack)
DATABASE_CLASSES = tuple(each.id for each in CLASSES.values() if each.pack == "database")


def snapshot_of(files):
    return MemorySnapshot({path: dedent(text) if isinstance(text, str) else text for path, text in files.items()})


def report_of(files, **options):
    return scan(snapshot_of(files), Options(**{"proof": False, **options}))


def assert_marks(files, **options):
    """Findings by default; the words after the class may give another status, and a severity.

    The database pack is off unless a mark or the `classes` option asks for it.
    """
    if not any("want DB-" in text for text in files.values()):
        options.setdefault("classes", SPEC_CLASSES)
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
    details = _details(report)
    assert shown == sorted(each for each in wanted if each[3] in ("finding", "unconfirmed")), details
    assert wanted <= rows, details
    graded = {(row.path, row.line, row.defect): row.severity for row in report.shown}
    assert {key: graded[key] for key in severities} == severities
    assert_verdicts_survive_rewrites(files, report, options)
    return report


def assert_verdicts_survive_rewrites(files, report, options):
    """Applies every rewrite in turn, and names the first that changes a verdict. REWRITE_SEED varies them."""
    chance = random.Random(os.environ.get("REWRITE_SEED", "0"))
    versions = [{path: dedent(text) for path, text in files.items()}]
    for rewrite in REWRITES:
        versions.append(rewritten(versions[-1], rewrite, chance))
    if _verdicts(report_of(versions[-1], **options)) != _verdicts(report):
        for rewrite, version in zip(REWRITES, versions[1:], strict=True):
            after = report_of(version, **options)
            shown = "\n".join((f"after {rewrite.__name__}:", *version.values(), _details(after)))
            assert _verdicts(after) == _verdicts(report), shown


def _verdicts(report):
    return sorted((row.defect, row.status, row.severity) for row in report.shown)


def _details(report):
    return "\n".join(f"{r.path}:{r.line} {r.defect} {r.status} {r.reason} [{r.sizes}]" for r in report.rows)
