"""Reports made by hand, for tests of what happens after the analysis."""

import difflib
from dataclasses import replace

from scanners.model import CLASSES, Coverage, Fix, Place, Proof, Report, Row, Run


def patch_between(path, before, after):
    return "".join(difflib.unified_diff(before.splitlines(True), after.splitlines(True), f"a/{path}", f"b/{path}"))


def row(**fields):
    plain = Row(
        "CX-1", "finding", "medium", "app/roster.py", 4, 4, "f1", "`known` is searched for each row.", Fix("Use a set.")
    )
    return replace(plain, **fields)


def proven_row(**fields):
    before = "def unknown(rows, known):\n    return [row for row in rows if row not in known]\n"
    after = "def unknown(rows, known):\n    known = set(known)\n    return [row for row in rows if row not in known]\n"
    proven = row(
        line=2,
        end_line=2,
        function="unknown",
        sizes="`rows` and `known` have no cap.",
        entry="POST /import (authenticated)",
        related=(
            Place("loop", "app/roster.py", 2),
            Place("source", "app/views.py", 12, "the request's body"),
            Place("entry", "app/views.py", 10),
            Place("call", "app/views.py", 14),
        ),
        proof=Proof(
            "counted",
            "40,200 operations at N=200, 640,800 at N=800 (15.9×).",
            False,
            (Run(200, 40200), Run(800, 640800)),
            (Run(200, 400),),
            "def test_unknown():\n    assert False\n",
        ),
        fix=Fix("Make `known` a set.", patch_between("app/roster.py", before, after), True),
    )
    return replace(proven, **fields)


def report(*rows, **fields):
    coverage = tuple(Coverage(defect, "checked", "1 row → 0") for defect in CLASSES)
    return replace(Report(rows, coverage, "python (1 file)", "no body limit"), **fields)
