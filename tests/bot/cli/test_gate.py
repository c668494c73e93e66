"""A pass means that the change was read."""

import pytest

from scanners.settings import SETTINGS_PATH
from tests.cli import run
from tests.repos import Repo
from tests.samples import CLEAN, DISGUISES, PADDING, SETTINGS, SLOW, SLOW_FUNCTION, UNTRACED


@pytest.fixture
def repo(tmp_path):
    repo = Repo(tmp_path / "repo")
    repo.commit(CLEAN)
    return repo


def check(repo, files, *flags):
    repo.commit(files)
    return run("check", "HEAD^!", *flags, cwd=repo.path)


@pytest.mark.parametrize("name", DISGUISES)
def test_a_change_cannot_exempt_itself(repo, name):
    assert check(repo, DISGUISES[name]).code == 1


def test_what_the_base_calls_generated_is_left_out_and_listed(repo):
    repo.commit({".gitattributes": "gen.py linguist-generated\n", "pb.py": "# DO NOT EDIT\n"})
    result = check(repo, {"gen.py": SLOW_FUNCTION, "pb.py": "# DO NOT EDIT\n" + SLOW_FUNCTION + PADDING})
    assert result.code == 0
    assert (
        "2 source files left out:\n  gen.py: generated or vendored, says .gitattributes\n  pb.py: generated"
        in result.out
    )


def test_an_unread_file_fails_until_the_base_ignores_it(repo):
    result = check(repo, {"roster.py": SLOW_FUNCTION + PADDING})
    assert (result.code, "1 file not read" in result.out) == (2, True)
    assert "roster.py: larger than 2 MB" in result.err and "`ignore`" in result.err
    assert run("check", "HEAD^!", "--format", "github", cwd=repo.path).out.startswith("::error title=1 file not read")
    assert check(repo, {"roster.py": None, "moved.py": SLOW_FUNCTION + PADDING}).code == 0
    repo.commit({SETTINGS_PATH: SETTINGS + "ignore: [moved.py]\n"})
    assert check(repo, {"moved.py": PADDING}).code == 0


def test_a_syntax_error_fails_only_if_it_costs_more_than_a_function(repo):
    one = check(repo, {"a.py": "def broken(xs):\n    for x in xs:\n        y = = 1\n"})
    assert (one.code, "`broken` could not be parsed in full" in one.out) == (0, True)
    many = check(repo, {"b.py": 'x = ["""\n' + SLOW_FUNCTION * 50})
    assert (many.code, "a syntax error cost lines" in many.err) == (2, True)


def test_a_missing_base_file_is_named_and_nothing_is_called_new(repo):
    repo.commit(SLOW)
    blob = repo.git("rev-parse", "HEAD:roster.py")
    repo.commit({"roster.py": SLOW_FUNCTION + "limit = 1\n"})
    (repo.path / ".git/objects" / blob[:2] / blob[2:]).unlink()
    result = run("check", "HEAD^!", "--format", "json", cwd=repo.path)
    assert (result.code, f"missing git object {blob}" in result.err) == (2, True)
    assert [(row["status"], row["new"]) for row in result.json["rows"]] == [("unreviewed", None)]


@pytest.mark.parametrize("form", ["text", "github"])
def test_a_loop_that_was_not_judged_is_listed_and_passes(repo, form):
    repo.commit({SETTINGS_PATH: None})
    result = check(repo, UNTRACED, "--format", form)
    assert result.code == 0
    assert "No findings · 1 loop not judged" in result.out and "Not judged:\n  feed.py:6" in result.out
    assert "::" not in result.out and "--all" not in result.out


def test_a_file_named_outside_any_project_is_scanned(tmp_path):
    (tmp_path / "ab_test.py").write_text(SLOW_FUNCTION)
    assert run("scan", tmp_path / "ab_test.py", "--assume-reachable", "--no-proof").code == 1
