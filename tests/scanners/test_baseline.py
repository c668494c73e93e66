import json

import pytest

from scanners import baseline
from scanners.report.data import to_json
from tests.reports import report, row


def newness(before, after):
    accepted = baseline.load(baseline.record(report(*before)).encode())
    return [each.new for each in baseline.apply(report(*after), accepted).rows]


def test_recorded_rows_are_not_new_wherever_they_move():
    assert newness([row()], [row(line=90), row(fingerprint="f2")]) == [False, True]


def test_a_second_copy_is_new():
    assert newness([row()], [row(), row(line=9)]) == [False, True]


def test_a_row_is_new_when_it_grows_stronger_but_not_when_it_weakens():
    assert newness([row(status="unconfirmed")], [row()]) == [True]
    assert newness([row()], [row(status="unconfirmed")]) == [False]


def test_the_file_does_not_change_with_lines_or_order():
    one, other = row(), row(fingerprint="f2")
    assert baseline.record(report(one, other)) == baseline.record(report(other, row(line=9)))


def test_an_empty_baseline_and_a_json_report_can_be_read():
    assert not baseline.load(baseline.record(report()).encode())
    assert baseline.load(json.dumps(to_json(report(row()))).encode("utf-16")) == {("f1", "finding", "app/roster.py"): 1}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b'{"schema": 1, "rows": [\n<<<<<<< HEAD\n]}', "line 2: a merge conflict"),
        (b'{"schema": 1, "rows": [\n\n  {} {}]}', "line 3: bad JSON at column 6"),
        (
            b'{"schema": 1, "rows": [\n{"fingerprint": "}", "status": "", "path": ""},\n{"fingerprint": 7}\n]}',
            'line 3: the row needs a string for "fingerprint"',
        ),
        (b'{"schema": 1, "rows": [1]}', "a list of objects"),
        (b"[]", 'no "schema"'),
        (b"[" * 100_000, "not a baseline"),
        (b'{"schema": 2}', "schema 2"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_other_files_are_refused(content, cause):
    with pytest.raises(ValueError, match=cause):
        baseline.load(content)


def test_of_several_copies_the_one_in_a_new_file_is_new():
    first, last = row(path="a.py"), row(path="c.py", fingerprint="f1-2")
    after = [first, row(path="b.py", fingerprint="f1-2"), row(path="c.py", fingerprint="f1-3")]
    assert newness([first, last], after) == [False, True, False]
    assert newness([first], [row(path="renamed.py")]) == [False]


def test_a_baseline_from_before_a_pack_does_not_fail_on_its_classes():
    found = report(row(defect="DB-2"), row(fingerprint="f2"))
    applied = baseline.apply(found, baseline.load(b'{"schema": 1, "rows": []}'))
    assert [each.new for each in applied.rows] == [False, True]
    assert "older than DB-2" in applied.notes[0] and "--update-baseline" in applied.notes[0]
    assert newness([], found.rows) == [True, True]
