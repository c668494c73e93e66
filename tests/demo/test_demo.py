import os
import subprocess
import sys

from tests.repos import Repo
from tests.samples import CLEAN, SLOW
from tests.standin.bots import PROJECT


def demo(*arguments):
    command = [sys.executable, "-m", "tests.demo", *arguments]
    return subprocess.run(command, cwd=PROJECT, env=os.environ | {"COLUMNS": "200"}, capture_output=True, text=True)


def test_the_sample_shows_a_query_per_row_its_suggestion_and_both_comments():
    shown = demo().stdout
    for part in ("Annotation (warning): library/views.py:8", "1 query for each loan", "Review comment: library/views"):
        assert part in shown
    assert "fix ready ·" in shown
    assert shown.startswith("Check run on ") and shown.splitlines()[-1].startswith("Try next: ")
    assert "9,000 rows, measured" in " ".join(shown.split())
    assert "Comment on issue #1" in shown and "Comment on the pull request" in shown


def test_undoing_a_fix_in_a_local_repository_marks_the_line_and_writes_nothing_there(tmp_path):
    repo = Repo(tmp_path)
    repo.commit(CLEAN | SLOW)
    repo.commit(CLEAN)
    before = repo.git("count-objects")
    assert "Annotation (warning): roster.py:2" in demo(f"--repo={tmp_path}", "--base=HEAD", "--head=HEAD^").stdout
    assert repo.git("count-objects") == before
    assert demo(f"--repo={tmp_path}", "--base=nowhere").returncode == 2
