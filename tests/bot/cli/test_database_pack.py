"""Every way of steering or reading a scan knows the database classes."""

import pytest

from scanners.settings import SETTINGS_PATH
from tests import cli
from tests.repos import Repo
from tests.samples import LIBRARY, PER_ROW
from tests.snippets import DATABASE_CLASSES, SPEC_CLASSES

PAGE = "{% for loan in loans %}\n  {{ loan.member.name }}\n{% endfor %}\n"
RENDERING = """\
from django.shortcuts import render

from library.models import Loan


def loans(request):
    return render(request, "loans.html", {"loans": Loan.objects.all()})
"""


@pytest.fixture
def scan(tmp_path):
    repo = Repo(tmp_path)

    def scan(*arguments, files=None):
        repo.commit(LIBRARY | PER_ROW | (files or {}))
        return cli.run("scan", *arguments, cwd=tmp_path)

    return scan


def test_the_coverage_block_has_the_ten_lines_of_the_spec_and_then_the_packs_three(scan):
    lines = scan().out.partition("Class coverage:\n")[2].splitlines()
    assert [each.split()[0][0] for each in lines[:10]] == ["§"] * 10
    assert [each.split()[0] for each in lines[10:]] == list(DATABASE_CLASSES)
    assert all("checked" in each for each in lines[10:])


def test_with_the_pack_off_a_query_in_a_loop_is_noted_and_not_graded(scan):
    view = PER_ROW["library/views.py"].replace("loan.member.name", "Loan.objects.filter(member=loan.member_id).count()")
    off = f"classes: [{', '.join(SPEC_CLASSES)}]\n"
    result = scan(files={SETTINGS_PATH: off, "library/views.py": view})
    assert result.code == 0 and result.out.count("N/A (turned off in the settings)") == 3
    assert "N+1 (owner pack database not installed): a query per element on 1 line, not graded" in result.out


@pytest.mark.parametrize(("classes", "found"), [("DB-2", ["DB-2"]), ("DB-1, DB-3", [])])
def test_the_classes_setting_picks_among_them(scan, classes, found):
    rows = scan("--format=json", files={SETTINGS_PATH: f"classes: [{classes}]\n"}).json["rows"]
    assert [each["class"] for each in rows] == found


@pytest.mark.parametrize(
    "files",
    [
        {"library/views.py": PER_ROW["library/views.py"].replace("    return", "    # IGNORE\n    return")},
        {"library/views.py": RENDERING, "library/templates/loans.html": f"{{# IGNORE #}}\n{PAGE}"},
    ],
    ids=["code", "template"],
)
def test_an_ignore_comment_silences_a_row(scan, files):
    comment = "complexity-bot: ignore[DB-2] six loans at most"
    result = scan("--format=json", files={path: text.replace("IGNORE", comment) for path, text in files.items()})
    assert [(each["status"], each["reason"]) for each in result.json["rows"]] == [("suppressed", "six loans at most")]


def test_sarif_has_their_rules_and_puts_the_fix_in_the_file_of_the_query(scan):
    files = {"library/views.py": RENDERING, "library/templates/loans.html": PAGE}
    (run,) = scan("--format=sarif", files=files).json["runs"]
    (result,) = run["results"]
    rule = run["tool"]["driver"]["rules"][result["ruleIndex"]]
    assert (rule["id"], rule["properties"]["tags"][-1]) == ("DB-2", "external/cwe/cwe-1073")
    assert result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] == "library/templates/loans.html"
    assert result["fixes"][0]["artifactChanges"][0]["artifactLocation"]["uri"] == "library/views.py"


def test_fix_writes_the_eager_load_and_leaves_nothing_to_report(scan, tmp_path):
    result = scan("--fix", files={"library/views.py": RENDERING, "library/templates/loans.html": PAGE})
    assert result.code == 0 and "fixed DB-2 at library/templates/loans.html:2" in result.err
    assert 'Loan.objects.select_related("member")' in (tmp_path / "library/views.py").read_text()


def test_the_settling_test_is_in_the_projects_own_idiom(scan):
    assert "with self.assertNumQueries(expected):" in scan("--tests").out
    pinned = {"requirements.txt": "django\npytest-django\n"}
    assert "with django_assert_num_queries(expected):" in scan("--tests", files=pinned).out


@pytest.mark.parametrize("defect", DATABASE_CLASSES)
def test_explain_has_a_page_for_each(defect):
    assert defect in cli.run("explain").out
    assert cli.run("explain", defect.lower()).out.startswith(f"# {defect}: ")


def test_a_baseline_from_before_the_pack_does_not_fail_until_its_classes_are_recorded(scan, tmp_path):
    result = scan("--baseline=accepted.json", files={"accepted.json": '{"schema": 1, "rows": [\n]}\n'})
    assert result.code == 0 and "older than DB-2" in result.out and "--update-baseline" in result.out
    assert cli.run("scan", "--baseline=accepted.json", "--update-baseline", cwd=tmp_path).code == 0
    assert '"class": "DB-2"' in (tmp_path / "accepted.json").read_text()
    another = {"library/reports.py": PER_ROW["library/views.py"].replace("def loans", "def overdue")}
    assert scan("--baseline=accepted.json", files=another).code == 1
