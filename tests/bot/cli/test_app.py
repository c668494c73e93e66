import os
import subprocess
import sys

import pytest

from bot.cli.app import COMMANDS
from tests.cli import run
from tests.reference import ROOT
from tests.repos import Repo

HEAVY = {"aiohttp", "dbos", "gidgethub", "rich", "sqlglot", "tree_sitter", "wasmtime", "yaml"}


def python(*arguments, **environment):
    command = [sys.executable, *map(str, arguments)]
    return subprocess.run(command, cwd=ROOT, env=os.environ | environment, capture_output=True, text=True, check=True)


def imported_by(*arguments):
    log = python("-X", "importtime", "-m", "bot", *arguments).stderr
    return {line.rpartition("|")[2].strip() for line in log.splitlines()}


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_has_its_own_help(name):
    result = run(name, "--help")
    assert result.code == 0
    assert f"Usage: complexity-bot {name}" in result.out
    assert "Stands in" not in result.out


def test_the_version_is_the_changelogs_latest():
    version = run("--version").out.removeprefix("complexity-bot ").strip()
    assert (ROOT / "CHANGELOG.md").read_text().split("\n## ")[1].startswith(version)


def test_the_version_needs_no_installed_package():
    uninstalled = "import importlib.metadata as m, runpy; m.version = m.distribution = None; runpy.run_module('bot')"
    assert python("-c", uninstalled, "--version").stdout == run("--version").out


def test_a_mistyped_command_gets_the_nearest():
    result = run("scna")
    assert result.code == 2
    assert "'scan'" in result.err


@pytest.mark.parametrize("arguments", [("--format", "xml"), ("--jobs", "0"), ("--jobs", "many"), ("--fail-on", "all")])
def test_a_bad_value_is_refused(arguments):
    result = run("scan", *arguments)
    assert result.code == 2
    assert f"Invalid value for '{arguments[0]}'" in result.err


@pytest.mark.parametrize("command", [["scan"], ["check"], ["replay"], ["rubric", "x"], ["intent", "x"]])
def test_a_bad_choice_gets_the_choices(command):
    assert "'xml' is not one of 'text', 'json'" in run(*command, "--format", "xml").err


def test_help_and_a_change_without_source_load_nothing_heavy(tmp_path):
    repo = Repo(tmp_path)
    repo.commit({"a.py": "x = 1\n"})
    repo.commit({"notes.txt": "words"})
    assert not {"scanners", *HEAVY} & imported_by("--help")
    assert not HEAVY & imported_by("check", "HEAD^!", "--repo", tmp_path, "--format", "json", "--jobs", 2)


@pytest.mark.parametrize(("line", "expected"), [("sca", "scan"), ("check --sta", "--staged"), ("explain RC-4", "RC-4")])
def test_the_shell_can_complete(line, expected):
    request = {"COMP_WORDS": f"complexity-bot {line}", "COMP_CWORD": str(len(line.split()))}
    assert python("-m", "bot", _COMPLEXITY_BOT_COMPLETE="complete_bash", **request).stdout.split() == [expected]


@pytest.mark.parametrize("spelling", ["RC-2", "rc2", "§8"])
def test_explain_takes_a_class_as_reports_spell_it(spelling):
    assert run("explain", spelling).out.startswith("# RC-2: ")


def test_explain_lists_the_classes():
    assert len(run("explain").out.splitlines()) == 13
    unknown = run("explain", "CX-7")
    assert unknown.code == 2
    assert "CX-6" in unknown.err
