from scanners.model import blocked_report
from scanners.report.workflow import render
from scanners.settings import Settings, parse_settings
from tests.reports import report, row

ROWS = report(row(new=True), row(status="unconfirmed", new=True), row(new=False, edited=True), row(new=False))


def levels(text):
    return [line.split()[0] for line in text.splitlines()]


def test_new_findings_warn_and_the_rest_are_notices():
    text = render(ROWS, Settings())
    assert levels(text) == ["::warning", "::notice", "::notice"]
    assert "::Not new" in text.splitlines()[2]


def test_the_settings_choose_the_annotations():
    assert levels(render(ROWS, parse_settings(b"post: {annotations: findings}"))) == ["::warning", "::notice"]
    assert render(ROWS, parse_settings(b"trial: true")) == ""


def test_a_path_or_a_message_cannot_add_a_command():
    text = render(report(row(path="a,line=9::\n.py", message="x\n::error::y")), Settings(), prefix="api/")
    assert text.count("\n") == 1
    assert text.startswith("::warning file=api/a%2Cline=9%3A%3A%0A.py,line=4,endLine=4,title=Linear lookup ")


def test_a_blocked_scan_and_a_settings_mistake_are_annotated():
    assert levels(render(blocked_report("no memory"), parse_settings(b"budgit: 1"))) == ["::warning", "::error"]
