"""What the released build stored opens whole. The files are its own output: never edit them."""

import json
import sqlite3
import time
from contextlib import closing

from scanners.settings import parse_settings
from tests.bot.server.scenario import completed
from tests.cli import run
from tests.released.history import REASON, STORED, first_push, project, roster, second_push
from tests.repos import write
from tests.snippets import SPEC_CLASSES


def test_every_setting_is_read():
    settings = parse_settings((STORED / "settings.yml").read_bytes())
    assert settings.mistakes == ()
    assert (settings.fail_on, settings.drafts, settings.options.budget) == ("low", False, 500_000)
    assert (settings.post.annotations, settings.post.linked_issues) == ("findings", False)


def test_the_baseline_accepts_its_rows_and_no_other(tmp_path):
    def scan(*names):
        for path, text in (project() | roster(*names)).items():
            (tmp_path / path).parent.mkdir(exist_ok=True)
            (tmp_path / path).write_text(text)
        return run("scan", "--baseline", STORED / "baseline.json", cwd=tmp_path).code

    assert (scan("names", "emails"), scan("emails", "phones")) == (0, 1)


def test_the_baseline_accepts_a_row_of_every_class(tmp_path):
    write(tmp_path, json.loads((STORED / "examples.json").read_text()))
    baseline = STORED / "examples-baseline.json"
    result = run("scan", "--assume-reachable", "--no-proof", "--baseline", baseline, "--format", "json", cwd=tmp_path)
    assert {(row["class"], row["new"]) for row in result.json["rows"]} == {(each, False) for each in SPEC_CLASSES}


def test_stored_jobs_run_and_the_dismissal_and_row_numbers_hold(github, start, tmp_path):
    pull = first_push(github)
    interrupted = second_push(pull)
    (tmp_path / "serve/data").mkdir(parents=True)
    with closing(sqlite3.connect(tmp_path / "serve/data/jobs.sqlite", isolation_level=None)) as database:
        database.executescript((STORED / "jobs.sql").read_text())
        database.execute("UPDATE complexity_bot_notes SET at = ?", [time.time()])  # They are kept for a year.
    start()
    check = completed(pull)
    assert (check.conclusion, [each["title"][:2] for each in check.annotations]) == ("failure", ["3."])
    assert f"dismissed by maintainer: {REASON}" in check.summary
    assert [completed(each).conclusion for each in interrupted] == ["success"] * 3
