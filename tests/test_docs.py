"""Keeps the manual's reference and examples true."""

import re
import shlex

import pytest

from bot.cli.app import COMMANDS, build_app
from scanners.model import CLASSES, SHOWN
from scanners.report.data import to_json
from scanners.settings import parse_settings
from tests.cli import run
from tests.reference import DOCS, ROOT, pages
from tests.reports import proven_row, report
from tests.repos import write

PAGES = sorted([*ROOT.glob("*.md"), *DOCS.glob("*.md")])
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def blocks(text, *languages):
    found = re.findall(r"^```(\w+)\n(.*?)^```$", text, re.MULTILINE | re.DOTALL)
    return [(language, source) for language, source in found if language in languages]


def rows_of(folder, language, source):
    write(folder, {f"example.{'py' if language == 'python' else language}": source})
    return run("scan", folder, "--assume-reachable", "--no-proof", "--all", "--format", "json").json["rows"]


def test_the_generated_parts_are_current():
    stale = [file.name for file, content in pages().items() if file.read_text(encoding="utf-8") != content]
    assert not stale, "run `make docs`"


@each_page
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(), flags=re.DOTALL)
    for path, anchor in re.findall(r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


@each_page
def test_example_commands_use_real_options(page):
    for line in re.findall(r"^(?:\$ )?(?:\S*/)?complexity-bot ([a-z].*)", page.read_text(), re.MULTILINE):
        name = line.split()[0]
        if name in COMMANDS:
            known = {option for each in build_app([name]).commands[name].params for option in each.opts}
            used = {
                word.partition("=")[0] for word in shlex.split(line.rstrip("\\"), comments=True) if word[:2] == "--"
            }
            assert used <= known | {"--help"}, line


@pytest.mark.parametrize("defect", CLASSES)
def test_each_class_page_shows_a_reported_defect_and_a_fix_that_is_not(tmp_path, defect):
    page = CLASSES[defect].manual
    broken, mended = blocks(page, "python", "ts")
    assert page.startswith(f"# {defect}: {CLASSES[defect].title}\n")
    assert [row["class"] for row in rows_of(tmp_path, *broken) if row["status"] in SHOWN] == [defect]
    assert [row for row in rows_of(tmp_path, *mended) if row["status"] in SHOWN] == []


def test_the_settings_page_does_what_it_says(tmp_path):
    page = (DOCS / "settings.md").read_text()
    (_, example), (_, mistake), ignored, capped = blocks(page, "yaml", "text", "python")
    assert parse_settings(example.encode()).mistakes == ()
    assert parse_settings(example.replace("fail-on", "fail_on").encode()).mistakes == (mistake.strip(),)
    assert [row["status"] for row in rows_of(tmp_path, *ignored)] == ["suppressed"]
    assert [row["status"] for row in rows_of(tmp_path, *capped)] == ["refuted"]


def test_every_json_field_is_described():
    public = to_json(report(proven_row()))
    row = public["rows"][0]
    fields = {*public, *public["coverage"][0], *row, *row["related"][0], *row["proof"], *row["fix"]}
    assert fields <= set(re.findall(r"`(\w+)`", (DOCS / "output.md").read_text()))
