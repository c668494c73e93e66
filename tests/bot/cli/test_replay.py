from tests.cli import run
from tests.repos import Repo
from tests.samples import CLEAN, SLOW


def test_each_commit_on_the_main_line_is_one_pull_request(tmp_path):
    repo = Repo(tmp_path)
    repo.commit(CLEAN)
    repo.git("switch", "--quiet", "--create", "feature")
    repo.commit(SLOW, "Inside the branch")
    repo.git("switch", "--quiet", "main")
    repo.git("merge", "--quiet", "--no-ff", "--message", "Merge \x1b[2Jfeature", "feature")
    repo.commit({"notes.txt": "words"}, "Add notes")
    commits = run("replay", "--format", "json", cwd=tmp_path).json["commits"]
    assert [(each["subject"][:5], len(each["rows"])) for each in commits] == [("Add n", 0), ("Merge", 1)]
    result = run("replay", cwd=tmp_path)
    assert result.code == 0
    assert "roster.py:2" in result.out
    assert "1 of 2 commits (50%) would have shown a row: 1 finding, 0 unconfirmed." in result.out
    assert "\x1b" not in result.out
    assert "0 of 1 commit " in run("replay", "-n", 1, cwd=tmp_path).out


def test_a_single_commit_cannot_be_replayed(tmp_path):
    Repo(tmp_path).commit(CLEAN)
    result = run("replay", cwd=tmp_path)
    assert result.code == 2
    assert "no change to replay" in result.err
