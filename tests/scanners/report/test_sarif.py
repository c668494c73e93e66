import json

import jsonschema
import pytest

from scanners.model import Place, blocked_report
from scanners.report.sarif import to_sarif
from tests.reference import ROOT
from tests.reports import proven_row, report, row

SCHEMA = ROOT / ".venv/node_modules/@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json"
EVERY_KIND = report(
    proven_row(new=True, severity="high"),
    row(status="unconfirmed", path="a b/é.py", related=(Place("loop", "a.py", 1),) * 2),
    row(new=False),
    *(row(status=status, reason="why") for status in ("suppressed", "unreviewed", "hardening", "refuted")),
)


def run_of(*arguments, **options):
    return to_sarif(*arguments, "1.2.3", **options)["runs"][0]


@pytest.mark.skipif(not SCHEMA.exists(), reason="the SARIF schema is not installed: run `make sarif-schema`")
@pytest.mark.parametrize("given", [EVERY_KIND, report(), blocked_report("no memory")], ids=["rows", "clean", "blocked"])
def test_the_log_is_valid(given):
    jsonschema.validate(to_sarif(given, "1.2.3", everything=True), json.loads(SCHEMA.read_text()))


def test_only_rows_for_the_author_become_results():
    assert [result["level"] for result in run_of(EVERY_KIND)["results"]] == ["error", "note"]
    assert len(run_of(EVERY_KIND, everything=True)["results"]) == len(EVERY_KIND.rows)


def test_a_result_has_its_fingerprint_places_cwe_and_fix():
    run = run_of(EVERY_KIND, prefix="api/")
    proven, odd = run["results"]
    assert proven["partialFingerprints"] == {"complexityBot/v1": "f1", "primaryLocationLineHash": "f1:1"}
    assert [place["message"]["text"] for place in proven["relatedLocations"]][:2] == ["loop", "the request's body"]
    assert "external/cwe/cwe-407" in run["tool"]["driver"]["rules"][proven["ruleIndex"]]["properties"]["tags"]
    assert proven["fixes"][0]["artifactChanges"] == [
        {
            "artifactLocation": {"uri": "api/app/roster.py"},
            "replacements": [
                {
                    "deletedRegion": {"startLine": 2, "startColumn": 1, "endLine": 2, "endColumn": 1},
                    "insertedContent": {"text": "    known = set(known)\n"},
                }
            ],
        }
    ]
    assert odd["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] == "api/a%20b/%C3%A9.py"
    assert "fixes" not in odd


def test_a_blocked_scan_is_not_a_successful_run():
    assert run_of(blocked_report("no memory"))["invocations"][0]["executionSuccessful"] is False
