"""Decides which jobs a webhook event calls for. A job keeps ids and hashes only: no text of a user's, no source."""

import re
from dataclasses import asdict, dataclass, field
from typing import Literal

from handlers.check_runs import Target, target_of
from handlers.lag import announced_by
from handlers.repository import Json, known_fields
from handlers.results import SCAN_ALL

Kind = Literal["check", "suite", "linked-issues", "command", "forget"]

_CHECKED_ACTIONS = ("opened", "synchronize", "reopened", "ready_for_review")
_QUEUED_PULL = re.compile(r"/pr-(\d{1,10})-[0-9a-f]+$")
_SHA = re.compile(r"[0-9a-f]{40}")


class MalformedEvent(ValueError):
    """The payload lacks something that GitHub always sends with this event."""


@dataclass(frozen=True)
class Job:
    """Workers of two versions share the queue in an upgrade: add fields and details with defaults, and rename none."""

    kind: Kind
    delivery: str
    installation: int
    details: Json = field(default_factory=dict)
    repository: int = 0
    full_name: str = ""
    html_url: str = ""
    default_branch: str = ""
    sequence: int = 0  # How many attempts came before this one.
    failures: int = 0  # How many of those failed, as against waiting out a rate limit.
    given_up: str = ""  # Why the work was abandoned. All that remains is to say so.
    newer: Json = field(default_factory=dict)  # Fields of a later version, handed on to the next attempt.

    @classmethod
    def restore(cls, stored: Json) -> "Job":
        known = known_fields(cls, stored)
        return cls(**known, newer={name: value for name, value in stored.items() if name not in known})

    def stored(self) -> Json:
        values = asdict(self)
        return {**values.pop("newer"), **values}


def jobs_for(event: str, delivery: str, payload: Json) -> list[Job]:
    try:
        if not payload.get("installation"):
            return []
        installation = int(payload["installation"]["id"])
        if removal := _removal(event, payload):
            return [Job("forget", delivery, installation, removal)]
        wanted = _wanted(event, payload)
        return [Job(kind, delivery, installation, details, *_where(payload["repository"])) for kind, details in wanted]
    except (KeyError, TypeError, ValueError, AttributeError, OverflowError) as error:
        raise MalformedEvent(f"the payload is not that of a {event} event") from error


def check_details(target: Target, *, asked: bool = False, sent_at: str = "") -> Json:
    _sha(target.sha)
    return {"target": asdict(target), "asked": asked, "sent_at": sent_at}


def _where(repository: Json) -> tuple[int, str, str, str]:
    name, url, branch = repository["full_name"], repository["html_url"], repository.get("default_branch") or "HEAD"
    return int(repository["id"]), str(name), str(url), str(branch)


def _removal(event: str, payload: Json) -> Json | None:
    match event, payload.get("action"):
        case "installation", "deleted":
            return {"repositories": None}
        case "installation_repositories", "removed":
            return {"repositories": [int(each["id"]) for each in payload["repositories_removed"]]}
    return None


def _wanted(event: str, payload: Json) -> list[tuple[Kind, Json]]:
    match event, payload.get("action"):
        case "pull_request", action if action == "edited" or action in _CHECKED_ACTIONS:
            return _for_pull(payload["pull_request"], action, payload.get("changes") or {})
        case "merge_group", "checks_requested":
            group = payload["merge_group"]
            queued = _QUEUED_PULL.search(group.get("head_ref") or "")
            target = Target("group", group["head_sha"], int(queued[1]) if queued else 0, _sha(group["base_sha"]))
            return [("check", check_details(target))]
        case "check_run", "rerequested" if earlier := target_of(payload["check_run"]):
            return [("check", check_details(earlier, asked=True))]
        case "check_run", "requested_action" if payload["requested_action"]["identifier"] == SCAN_ALL:
            return [("check", check_details(Target("tree", payload["check_run"]["head_sha"]), asked=True))]
        case "check_run" | "check_suite", "rerequested":
            return [("suite", {"sha": _sha(payload[event]["head_sha"])})]
        case "issue_comment", "created":
            return _for_comment(payload["comment"], payload["issue"], "pull_request" in payload["issue"], False)
        case "pull_request_review_comment", "created":
            return _for_comment(payload["comment"], payload["pull_request"], True, True)
    return []


def _for_pull(pull: Json, action: str, changes: Json) -> list[tuple[Kind, Json]]:
    if pull.get("state") == "closed":
        return []
    number = int(pull["number"])
    if action == "edited" and "base" not in changes:
        return [("linked-issues", {"number": number})]
    sent_at, announced = str(pull.get("updated_at") or ""), announced_by(action, pull)
    check = check_details(Target("pull", pull["head"]["sha"], number), sent_at=sent_at)
    awaited = {"announced": announced, "sent_at": sent_at} if announced else {}
    return [("check", check | awaited), ("linked-issues", {"number": number} | awaited)]


def _for_comment(comment: Json, parent: Json, on_pull: bool, in_review: bool) -> list[tuple[Kind, Json]]:
    if (comment.get("user") or {}).get("type") == "Bot" or "/investigate" not in (comment["body"] or "").lower():
        return []
    place = {"number": int(parent["number"]), "id": int(comment["id"]), "on_pull": on_pull, "in_review": in_review}
    return [("command", place)]


def _sha(text: str) -> str:
    if not _SHA.fullmatch(text):
        raise ValueError("not a commit hash")
    return text
