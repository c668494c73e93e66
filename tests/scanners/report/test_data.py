import json

from scanners.report.data import to_json
from tests.reports import proven_row, report, row


def test_the_public_form_keeps_its_contract():
    public = json.loads(json.dumps(to_json(report(proven_row(new=True)))))
    expected = {"class": "CX-1", "status": "finding", "severity": "medium", "new": True, "line": 2, "fingerprint": "f1"}
    assert public["schema"] == 1
    assert expected.items() <= public["rows"][0].items()
    assert public["rows"][0]["related"][0] == {"role": "loop", "path": "app/roster.py", "line": 2, "note": ""}
    assert public["rows"][0]["proof"]["runs"] == [{"n": 200, "count": 40200}, {"n": 800, "count": 640800}]
    assert public["rows"][0]["fix"]["verified"] is True
    assert public["coverage"][9] == {"class": "RC-4", "state": "checked", "detail": "1 row → 0"}


def test_closed_rows_are_listed_only_on_request():
    mixed = report(*(row(status=status) for status in ("unreviewed", "suppressed", "hardening", "refuted")))
    assert [each["status"] for each in to_json(mixed)["rows"]] == ["unreviewed", "suppressed"]
    assert len(to_json(mixed, everything=True)["rows"]) == 4
