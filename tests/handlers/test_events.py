import json
from dataclasses import asdict

import pytest

from handlers.events import jobs_for
from tests.standin import contract
from tests.standin.server import MANIFEST


@pytest.fixture
def pull(github):
    return github.repository().open_pull({"a.py": ""}, title="private title", body="private body")


def kinds(event):
    return [job.kind for job in jobs_for(event.name, event.delivery, event.payload)]


def test_only_a_change_of_code_or_base_calls_for_a_check(pull):
    for action in ("opened", "synchronize", "reopened", "ready_for_review"):
        assert kinds(pull.event(action)) == ["check", "linked-issues"]
    assert kinds(pull.event("edited", changes={"base": {}})) == ["check", "linked-issues"]
    assert kinds(pull.event("edited", changes={"body": {}})) == ["linked-issues"]
    assert kinds(pull.event("labeled")) == kinds(pull.event("closed")) == []


def test_bots_and_ordinary_comments_make_no_job(pull):
    assert kinds(pull.comment("/investigate").event()) == ["command"]
    assert kinds(pull.comment("/investigate", "other[bot]").event()) == kinds(pull.comment("Thanks").event()) == []


def test_a_job_holds_no_text_of_a_users(pull):
    for event in (pull.event("opened"), pull.comment("/investigate private question").event()):
        assert "private" not in json.dumps([asdict(job) for job in jobs_for(event.name, "id", event.payload)])


@pytest.mark.skipif(not contract.INSTALLED, reason=contract.NOT_INSTALLED)
async def test_githubs_own_sample_payloads_are_understood(github, bot):
    """Each is routed as it is. Those that make a job are then pointed at the stand-in's objects, and handled."""
    repo = github.repository({"a.py": "a = 1\n"})
    pull = repo.open_pull({"a.py": "a = 2\n"})
    handled = set()
    for webhook in json.loads((contract.PACKAGES / "webhooks-examples/api.github.com/index.json").read_text()):
        for payload in webhook["examples"]:
            payload.setdefault("installation", {"id": repo.installation})
            if "comment" in payload:
                payload["comment"]["body"] = "/investigate help"
            if jobs_for(webhook["name"], "id", payload):
                await bot.deliver(_retargeted(webhook["name"], payload, pull))
                handled.add(webhook["name"])
    assert handled == {*MANIFEST["default_events"], "installation", "installation_repositories"}
    assert {run.conclusion for run in pull.runs} == {"success"}
    assert len(pull.comments) % 2 == len(pull.review_comments) % 2 == 0  # Every command has its answer.


def _retargeted(name, payload, pull):
    event = pull.repo.event(name, payload["action"])
    event.payload = payload
    payload["installation"]["id"] = pull.repo.installation
    payload.get("repository", {}).update(id=pull.repo.id, full_name=pull.repo.full_name, default_branch="main")
    for key in payload.keys() & {"check_run", "check_suite", "merge_group"}:
        payload[key].update(head_sha=pull.head_sha, base_sha=pull.base_sha)
    for key in payload.keys() & {"pull_request", "issue"}:
        payload[key].update(number=pull.number, head={"sha": pull.head_sha})
    if "comment" in payload:
        text = payload["comment"]["body"]
        payload["comment"]["id"] = (
            pull.comment(text) if "issue" in payload else pull.review_comment(text, "a.py", 1)
        ).id
    return event
