"""Where the patches must be known, `one_rule` takes the engine's place."""

import os
import resource
import subprocess
import sys

import pytest

from scanners import engine
from scanners.model import Fix
from scanners.proof import engines
from scanners.text import decode
from tests.cli import run
from tests.reports import patch_between, report, row
from tests.repos import Repo

IMPORT = "import quick\n"
BEFORE = "# é\none = slow()\n\n\ntwo = slow()\nthree = slow()  # unverified\n"
AFTER = IMPORT + BEFORE.replace("slow()\n", "quick.run()\n")
QUEUE = """\
def doubled(numbers: list[int]):
    queue = list(numbers)
    results = []
    while queue:
        results.append(queue.pop(0) * 2)
    return results
"""
QUEUES = QUEUE + "\n\n" + QUEUE.replace("doubled", "negated").replace("* 2", "* -1")


def slow_calls(snapshot, *_):
    text = decode(snapshot.read("a.py")).replace("\r\n", "\n")
    rows = []
    for number, line in enumerate(text.splitlines(), 1):
        if "slow()" in line:
            after = IMPORT * (IMPORT not in text) + text.replace(line, line.replace("slow()", "quick.run()"))
            check = "Check that it is ready." * ("unverified" in line)
            fix = Fix("Be quick.", patch_between("a.py", text, after), not check, check)
            rows.append(row(path="a.py", line=number, function=line.split()[0], fix=fix))
    return report(*rows)


@pytest.fixture
def one_rule(monkeypatch):
    monkeypatch.setattr(engine, "scan", slow_calls)
    monkeypatch.setattr(engine, "check", slow_calls)
    monkeypatch.setattr(engines, "ready", lambda _: True)


@pytest.mark.parametrize(
    "save",
    [str.encode, lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"), lambda text: text.encode("latin-1")],
    ids=["plain", "bom and crlf", "latin-1"],
)
@pytest.mark.parametrize("command", ["scan", "check"])
def test_fix_and_diff_agree_and_share_one_import(one_rule, tmp_path, command, save):
    repo = Repo(tmp_path / "repo")
    file = repo.path / "a.py"
    repo.write({"a.py": save(BEFORE)})
    file.chmod(0o755)
    (tmp_path / "patch").write_bytes(run(command, "--diff", cwd=repo.path).raw)
    assert file.read_bytes() == save(BEFORE)

    fixed = run(command, "--fix", "--format", "json", cwd=repo.path)
    assert file.read_bytes() == save(AFTER)
    assert file.stat().st_mode & 0o777 == 0o755
    assert (fixed.code, [each["function"] for each in fixed.json["rows"]]) == (1, ["three"])

    repo.git("apply", "--reverse", "--whitespace=nowarn", tmp_path / "patch")
    assert file.read_bytes() == save(BEFORE)


def test_an_unsafe_fix_is_applied_only_when_asked_for(one_rule, tmp_path):
    (tmp_path / "a.py").write_text(BEFORE)
    assert "1 unsafe fix is left out" in run("scan", "--fix", cwd=tmp_path).err
    assert run("scan", "--unsafe-fixes", cwd=tmp_path).code == 2
    assert "slow()" in (tmp_path / "a.py").read_text()

    fixed = run("scan", "--fix", "--unsafe-fixes", cwd=tmp_path)
    assert fixed.code == 0 and "unsafely. Check that it is ready." in fixed.err
    assert "slow()" not in (tmp_path / "a.py").read_text()


def test_a_file_edited_since_is_left_alone(one_rule, tmp_path):
    repo = Repo(tmp_path)
    repo.write({"a.py": BEFORE})
    repo.git("add", "a.py")
    repo.write({"a.py": BEFORE + "unsaved = 1\n"})
    result = run("check", "--staged", "--fix", cwd=tmp_path)
    assert result.code == 2
    assert "nothing was fixed" in result.err
    assert (tmp_path / "a.py").read_text() == BEFORE + "unsaved = 1\n"


def test_line_ends_that_git_converted_are_kept(one_rule, tmp_path):
    repo = Repo(tmp_path)
    repo.write({"a.py": BEFORE})
    repo.git("add", "a.py")
    repo.write({"a.py": BEFORE.replace("\n", "\r\n")})
    run("check", "--staged", "--fix", cwd=tmp_path)
    assert (tmp_path / "a.py").read_bytes() == AFTER.replace("\n", "\r\n").encode()


@pytest.mark.parametrize(("what", "advice"), [("--staged", "`git add`"), ("HEAD^!", "commit them")])
def test_fixes_that_are_only_in_the_working_tree_do_not_pass_the_check(tmp_path, what, advice):
    repo = Repo(tmp_path)
    repo.commit({})
    repo.write({"a.py": QUEUE})
    repo.git("add", "a.py")
    if what != "--staged":
        repo.commit({})
    for _ in range(2):
        result = run("check", what, "--assume-reachable", "--fix", "--format", "json", cwd=tmp_path)
        assert (result.code, len(result.json["rows"])) == (1, 1)
        assert advice in result.err
    assert "popleft" in (tmp_path / "a.py").read_text()
    assert repo.git("show", ":a.py") == QUEUE.strip()


def test_a_file_that_git_cannot_patch_is_left_out_of_the_patch(tmp_path):
    repo = Repo(tmp_path / "repo")
    repo.write({"a.py": QUEUE, "wide.py": QUEUE.encode("utf-16")})
    result = run("scan", "--assume-reachable", "--diff", cwd=repo.path)
    assert "wide.py is left out of the patch" in result.err
    (tmp_path / "patch").write_bytes(result.raw)
    repo.git("apply", tmp_path / "patch")
    assert "popleft" in (repo.path / "a.py").read_text()


def test_bare_carriage_returns_get_no_patch(tmp_path):
    Repo(tmp_path).write({"a.py": QUEUE.replace("\n", "\r")})
    result = run("scan", "--assume-reachable", "--fix", "--format", "json", cwd=tmp_path)
    [found] = result.json["rows"]
    assert not found["fix"]["verified"] and "bare CR" in found["fix"]["reason"]
    assert result.err == "complexity-bot: no verified fix to apply\n"


def test_a_fix_that_does_not_apply_is_named_once(one_rule, tmp_path, monkeypatch):
    stale = row(path="a.py", function="stale", fix=Fix("", patch_between("a.py", "old\n", "new\n"), verified=True))
    monkeypatch.setattr(engine, "scan", lambda snapshot, *_: report(stale, *slow_calls(snapshot).rows))
    Repo(tmp_path).write({"a.py": BEFORE})
    for _ in range(2):
        said = run("scan", "--fix", cwd=tmp_path).err
        assert said.count("was not applied") == 1
        assert "no verified fix" not in said


@pytest.mark.parametrize(
    ("flags", "settings", "cause"),
    [(["--no-proof"], "", "--no-proof turns"), ([], "proof: false", "the settings turn")],
)
def test_fix_without_proofs_names_the_cause(tmp_path, flags, settings, cause):
    Repo(tmp_path).write({"a.py": QUEUE, ".github/complexity-bot.yml": settings})
    assert f"no verified fix to apply: {cause}" in run("scan", "--assume-reachable", "--fix", *flags, cwd=tmp_path).err


def test_engines_that_cannot_be_built_cost_only_the_proofs(tmp_path, monkeypatch):
    Repo(tmp_path).write({"a.py": QUEUES, "cache": "not a folder"})
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    result = run("scan", "--assume-reachable", "--fix", cwd=tmp_path)
    assert result.code == 1
    assert "going on without proofs" in result.err
    assert (tmp_path / "a.py").read_text() == QUEUES


def test_real_fixes_leave_working_code_and_a_clean_scan(tmp_path):
    Repo(tmp_path).write({"a.py": QUEUES})
    assert run("scan", "--assume-reachable", "--fix", cwd=tmp_path).code == 0
    source = (tmp_path / "a.py").read_text()
    names = {}
    exec(source, names)
    assert (names["doubled"]([1, 2]), names["negated"]([1, 2])) == ([2, 4], [-1, -2])
    assert source.count("import") == 1
    assert "pop(0)" not in source


def test_a_patch_of_an_inner_project_names_files_from_the_repository(one_rule, tmp_path):
    Repo(tmp_path).write({"svc/a.py": BEFORE, "svc/package.json": "{}"})
    assert "+++ b/svc/a.py" in run("scan", "svc", "--diff", cwd=tmp_path).out


def test_a_printed_test_imports_from_a_folder_with_a_hyphen(tmp_path):
    Repo(tmp_path).write({"my-service/a.py": QUEUE})
    [found] = run("scan", "--assume-reachable", "--tests", "--format", "json", cwd=tmp_path).json["rows"]
    assert "import_module('my-service.a')" in found["proof"]["test"]
    compile(found["proof"]["test"], "test_a.py", "exec")


def test_an_edit_saved_during_the_second_scan_survives(one_rule, tmp_path, monkeypatch):
    def save_meanwhile(snapshot, *_):
        if IMPORT.encode() in snapshot.read("a.py"):
            (tmp_path / "a.py").write_text(BEFORE + "saved = 1\n")
        return slow_calls(snapshot)

    monkeypatch.setattr(engine, "scan", save_meanwhile)
    Repo(tmp_path).write({"a.py": BEFORE})
    result = run("scan", "--fix", cwd=tmp_path)
    assert (result.code, "nothing was fixed" in result.err) == (2, True)
    assert (tmp_path / "a.py").read_text() == BEFORE + "saved = 1\n"


def test_the_fixed_file_is_the_same_file(one_rule, tmp_path):
    Repo(tmp_path / "repo").write({"a.py": BEFORE})
    os.link(tmp_path / "repo/a.py", tmp_path / "link")
    run("scan", "--fix", cwd=tmp_path / "repo")
    assert (tmp_path / "link").samefile(tmp_path / "repo/a.py")
    assert (tmp_path / "link").read_text() == AFTER


def test_a_read_only_file_is_left_alone_and_its_findings_remain(one_rule, tmp_path):
    Repo(tmp_path).write({"a.py": BEFORE})
    (tmp_path / "a.py").chmod(0o444)
    result = run("scan", "--fix", "--format", "json", cwd=tmp_path)
    assert (result.code, len(result.json["rows"])) == (1, 3)
    assert "a.py is read-only" in result.err
    assert (tmp_path / "a.py").read_text() == BEFORE


def test_a_failed_write_keeps_the_old_content_and_says_what_was_written(tmp_path):
    large = QUEUE + "# padding\n" * 500
    Repo(tmp_path).write({"a.py": QUEUE, "b.py": large})
    run("scan", "--assume-reachable", cwd=tmp_path)  # The engines are built without the limit.
    result = subprocess.run(
        [sys.executable, "-B", "-m", "bot", "scan", tmp_path, "--assume-reachable", "--fix"],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (len(large) + 5,) * 2),
        capture_output=True,
        text=True,
    )
    assert result.returncode == 2, result.stderr
    assert "fixed CX-3 at a.py" in result.stderr and "fixed CX-3 at b.py" not in result.stderr
    assert "Written: a.py. Not written: b.py" in result.stderr
    assert "popleft" in (tmp_path / "a.py").read_text()
    assert (tmp_path / "b.py").read_text() == large
