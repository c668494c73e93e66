import json

import pytest

from scanners import engine
from scanners.model import blocked_report
from scanners.settings import SETTINGS_PATH
from tests.cli import run
from tests.repos import Repo, write
from tests.samples import CLEAN, SETTINGS, SLOW, SLOW_FUNCTION


@pytest.fixture
def repo(tmp_path):
    repo = Repo(tmp_path / "repo")
    repo.commit(CLEAN)
    return repo


def sites(*arguments, cwd):
    rows = run(*arguments, "--format", "json", cwd=cwd).json["rows"]
    return [(row["path"], row["line"]) for row in rows if row["status"] == "finding" and row["new"] is not False]


def test_a_finding_fails_unless_the_threshold_is_above_it(repo):
    assert run("scan", repo.path).code == 0
    repo.write(SLOW)
    assert run("scan", repo.path).code == 1
    assert run("scan", repo.path, "--fail-on", "high").code == 0
    repo.write({SETTINGS_PATH: SETTINGS + "fail-on: never"})
    assert run("scan", repo.path).code == 0
    assert run("scan", repo.path, "--fail-on", "low").code == 1


def test_check_follows_the_change_from_the_working_tree_to_a_commit(repo):
    repo.write(SLOW)
    assert sites("check", cwd=repo.path) == [("roster.py", 2)]
    assert sites("check", "--staged", cwd=repo.path) == []
    repo.git("add", "roster.py")
    assert sites("check", "--staged", cwd=repo.path) == [("roster.py", 2)]
    repo.commit({})
    assert sites("check", cwd=repo.path) == []
    assert sites("check", "HEAD^..HEAD", "--repo", repo.path / ".git", cwd=".") == [("roster.py", 2)]


def test_a_moved_file_brings_nothing_new(repo):
    repo.commit(SLOW)
    repo.commit({"roster.py": None, "lib/people.py": "import os\n" + SLOW_FUNCTION})
    assert run("check", "HEAD^!", cwd=repo.path).code == 0


def test_a_branch_cannot_switch_its_own_check_off(repo):
    repo.git("switch", "--quiet", "--create", "feature")
    repo.commit(SLOW | {SETTINGS_PATH: "ignore: ['*']\nfail-on: never"})
    assert run("check", "main...feature", cwd=repo.path).code == 1


def test_a_settings_mistake_is_told_and_the_scan_goes_on(repo):
    repo.write(SLOW | {SETTINGS_PATH: SETTINGS + "budgit: 5"})
    result = run("scan", "--format", "markdown", cwd=repo.path)
    assert result.code == 1
    assert "Did you mean `budget`?" in result.err
    assert "Did you mean `budget`?" in result.out


def test_a_path_narrows_the_rows(repo):
    repo.write(SLOW | {"lib/other.py": SLOW_FUNCTION})
    assert sites("scan", cwd=repo.path / "lib") == [("lib/other.py", 2)]


@pytest.mark.parametrize("command", ["scan", "check"])
def test_bad_files_neither_stop_the_run_nor_shift_a_line(repo, command):
    good = {
        "bom.py": SLOW_FUNCTION.encode("utf-8-sig"),
        "crlf.py": SLOW_FUNCTION.replace("\n", "\r\n"),
        "latin.py": SLOW_FUNCTION.replace(":\n", ":  # é\n").encode("latin-1"),
        "wide.py": SLOW_FUNCTION.encode("utf-16"),
        "é \n.py": SLOW_FUNCTION,
    }
    bad = {
        "binary.py": bytes(range(256)) + b" for x in y: x in y",
        "broken.py": SLOW_FUNCTION.replace(" if ", " if ) ( if "),
    }
    repo.write(good | bad)
    (repo.path / "link.py").symlink_to("bom.py")
    assert set(sites(command, cwd=repo.path)) == {(path, 2) for path in good}
    coverage = run(command, cwd=repo.path).out.partition("Class coverage:")[2]
    assert [path for path in (*bad, "link.py") if path not in coverage] == []


def test_a_change_with_no_source_says_so(repo):
    repo.write({"notes.txt": "words"})
    result = run("check", cwd=repo.path)
    assert (result.code, result.err) == (0, "")
    assert "Nothing to check" in result.out


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["scan", "absent"], "absent: no such file or folder"),
        (["check", "--repo", "absent"], "absent: no such folder"),
        (["check", "--repo", ".."], "not a git repository"),
        (["check", "main...absent"], "no such commit: absent"),
        (["check", "main", "--staged"], "not both"),
        (["scan", "--settings", "absent.yml"], "absent.yml: no such file"),
        (["scan", "--fix", "--diff"], "--diff prints a patch"),
        (["scan", "--update-baseline"], "needs --baseline"),
        (["scan", "--baseline", "roster.py", "--update-baseline"], "not a baseline file"),
    ],
)
def test_bad_input_gets_one_line_and_exit_2(repo, arguments, cause):
    result = run(*arguments, cwd=repo.path)
    assert (result.code, result.out, result.err.count("\n")) == (2, "", 1)
    assert cause in result.err


def test_neither_a_blocked_scan_nor_a_crash_passes_for_a_verdict(repo, monkeypatch):
    monkeypatch.setattr(engine, "scan", lambda *_: blocked_report("no grammar"))
    assert run("scan", repo.path, "--fail-on", "never").code == 2
    monkeypatch.setattr(engine, "scan", lambda *_: 1 / 0)
    assert run("scan", repo.path).code == 2


def test_a_baseline_accepts_the_old_rows_only(tmp_path, monkeypatch):
    write(tmp_path, CLEAN | SLOW)
    scan = ("scan", "--baseline", "accepted.json")
    monkeypatch.setenv("CI", "true")
    assert run(*scan, cwd=tmp_path).code == 2
    monkeypatch.delenv("CI")
    assert run(*scan, cwd=tmp_path).code == 0
    write(tmp_path, {"roster.py": "import os\n" + SLOW_FUNCTION, "new.py": SLOW_FUNCTION.replace("email", "code")})
    assert sites(*scan, cwd=tmp_path) == [("new.py", 2)]
    assert run(*scan, "--update-baseline", cwd=tmp_path).code == 0
    assert len(json.loads((tmp_path / "accepted.json").read_text())["rows"]) == 2


def test_colour_is_for_terminals_or_on_request(repo, monkeypatch):
    monkeypatch.delenv("FORCE_COLOR", raising=False)
    monkeypatch.delenv("NO_COLOR", raising=False)
    assert "\x1b[" not in run("scan", repo.path).out
    monkeypatch.setenv("FORCE_COLOR", "1")
    assert "\x1b[" in run("scan", repo.path).out
    monkeypatch.setenv("NO_COLOR", "1")
    assert "\x1b[" not in run("scan", repo.path).out


def test_annotations_of_a_nested_project_point_into_the_repository(repo):
    repo.write({"api/pyproject.toml": "", "api/roster.py": SLOW_FUNCTION, SETTINGS_PATH: None})
    result = run("scan", "api", "--assume-reachable", "--no-proof", "--format", "github", cwd=repo.path)
    assert result.out.startswith("::warning file=api/roster.py,line=2,")


def test_check_says_so_when_it_finds_no_default_branch(repo):
    repo.git("branch", "-m", "topic")
    assert "no default branch" in run("check", cwd=repo.path).err
    repo.git("branch", "develop")
    repo.commit(SLOW)
    assert sites("check", cwd=repo.path) == [("roster.py", 2)]


@pytest.mark.parametrize("name", ["bad\udcff.py", "ta\tb.py", "new\nline.py"])
@pytest.mark.parametrize("options", [["--diff"], ["--format", "sarif"], ["--format", "json"], []])
def test_odd_file_names_are_checked_like_any_other(repo, name, options):
    repo.write({name: SLOW["roster.py"]})
    assert run("check", *options, cwd=repo.path).code == 1


def test_a_scan_lists_ten_rows_as_text_and_keeps_all_in_json(repo):
    repo.write({f"roster{number:02}.py": SLOW_FUNCTION for number in range(12)})
    first = run("scan", repo.path).out
    assert "And 2 more" in first and "roster11.py" not in first
    assert "roster11.py" in run("scan", repo.path, "--top", "0").out
    assert len(sites("scan", cwd=repo.path)) == 12
