import json

import pytest

from tests.cli import run
from tests.repos import Repo, write
from tests.scanners.triage.asks import SHOP


@pytest.fixture
def shop(tmp_path):
    Repo(tmp_path).commit(SHOP, "Open the shop")
    return tmp_path


def test_rubric(shop):
    result = run("rubric", "Who calls gross_price?", "--repo", shop, "--format", "json").json
    assert (result["band"], result["total"]) == ("light", 0)
    assert list(result["signals"]) == ["scope", "contradiction", "size", "ambiguity", "cost"]
    assert result["signals"]["scope"]["observable"] == "`gross_price` → 3 hits in 2 files"
    assert run("rubric", "Who calls gross_price?", cwd=shop).out.split("\n")[0] == result["announcement"]


def test_thresholds_come_from_the_settings(shop):
    write(shop, {".github/complexity-bot.yml": "rubric: {normal: 1, deep: 2}\n"})
    assert run("rubric", "Fix gross_price", "--format", "json", cwd=shop).json["band"] == "deep"


def test_investigate_announces_twice_and_ends_with_what_was_not_searched(shop):
    lines = run("investigate", "Can we delete gross_price?", cwd=shop).out.splitlines()
    assert "normal band —" in lines[0]
    assert "held after pass 1" in lines[1]
    assert lines[3].startswith("Not safe to delete")
    assert any("Open the shop" in line for line in lines)
    assert lines[-1].startswith("Not searched:")


def test_investigate_as_json(shop):
    result = run("investigate", "Can we delete gross_price?", "--format", "json", cwd=shop).json
    assert (result["rescore"]["band"], result["conclusions"][0]["verdict"]) == ("normal", "in-use")


def test_assess_uses_the_repositorys_criteria(shop):
    write(shop, {"config/complexity-config.json": '{"workflows": {"bug": "hotfix"}}'})
    result = run("assess", "Fix gross_price", "--format", "json", cwd=shop).json
    assert (result["complexity"], result["recommended_workflow"]) == ("simple", "hotfix")
    assert "not a probability" in run("assess", "Fix gross_price", cwd=shop).out


def test_score_proposal_takes_text_or_the_input_json(shop, tmp_path_factory):
    other = tmp_path_factory.mktemp("other")
    request = {"project_dir": str(shop), "platform": "python", "proposal_text": "a b", "bookends_dir": str(other)}
    write(other, {"p.md": "a b", "in.json": json.dumps(request), "sprint_bookends.yaml": "medium_at: 20"})
    plain = run("score-proposal", other / "p.md", "--repo", shop, "--format", "json").json
    assert list(plain) == ["skill", "status", "score", "tier", "suggested_agents", "dimensions", "drivers"]
    assert (plain["score"], plain["tier"]) == (23, "simple")
    assert run("score-proposal", other / "in.json", "--format", "json", cwd=other).json["tier"] == "normal"


@pytest.mark.parametrize(
    ("arguments", "files", "message"),
    [
        (["rubric", " "], {}, "nothing to read"),
        (["investigate", "<!-- -->"], {}, "nothing to read"),
        (["assess", "Fix it"], {"config/complexity-config.json": "{"}, "not valid JSON"),
        (["score-proposal", "absent.md"], {}, "no such file"),
        (["score-proposal", "p"], {"p": b"\0\0\1\2"}, "binary"),
        (["score-proposal", "p"], {"p": '{"proposal_text": 3}'}, "proposal_text must be a string"),
        (["score-proposal", "p"], {"p": '{"proposal_text": "", "platform": "cobol"}'}, "platform must be one of"),
        (["score-proposal", "p"], {"p": '{"proposal_text":"a b",}'}, "is not valid: "),
        (["score-proposal", "p"], {"p": "{'proposal_text': 'a b'}"}, "line 1, column 2"),
        (["score-proposal", "p"], {"p": '[{"task": "a"'}, "is not valid: "),
        (["score-proposal", "p.json"], {"p.json": "a b"}, "is not valid: "),
        (["score-proposal", "p"], {"p": "{}"}, "no proposal_text"),
        (["score-proposal", "p"], {"p": "[]"}, "no proposal_text"),
        (["score-proposal", "p"], {"p": '{"proposal":"a b"}'}, "no proposal_text"),
        (["score-proposal", "p"], {"p": '{"text": "a", "readiness_report": {"docs_ok": true}}'}, "no proposal_text"),
    ],
)
def test_bad_input_gets_a_clear_error(shop, arguments, files, message):
    write(shop, files)
    result = run(*arguments, cwd=shop)
    assert (result.code, result.out) == (2, "")
    assert message in result.err


@pytest.mark.parametrize(
    "text",
    ["[RFC] Add carts", "[ ] Add carts", "{{ title }} carts", '["Carts"](carts.md)', '{"tasks": ["a"]}', '["a", "b"]'],
)
def test_prose_with_brackets_and_a_list_of_tasks_are_proposals(shop, text):
    write(shop, {"p": text})
    assert run("score-proposal", "p", cwd=shop).out.startswith("Score ")
