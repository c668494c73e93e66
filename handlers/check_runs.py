"""A check run on GitHub, opened and completed in ways that are safe to repeat."""

import re
from collections.abc import AsyncIterator, Sequence
from dataclasses import asdict, dataclass, field
from typing import Literal, cast

from handlers.limits import ANNOTATIONS_PER_REQUEST
from handlers.repository import Json, Repository

NAME = "complexity-bot"
TREE_NAME = "complexity-bot (whole repository)"

Kind = Literal["pull", "group", "tree"]

_EXTERNAL_ID = re.compile(r"(pull|group|tree):(\d{1,10}):([0-9a-f]{40}|):.*")


@dataclass(frozen=True)
class Target:
    """What a run checks. It is kept in the run's `external_id`, since a fork's check events name no pull request."""

    kind: Kind
    sha: str
    number: int = 0  # The pull request, also for the merge group that holds it.
    base_sha: str = ""  # A merge group's parent.

    @property
    def name(self) -> str:
        return TREE_NAME if self.kind == "tree" else NAME

    def external_id(self, delivery: str) -> str:
        return f"{self.kind}:{self.number}:{self.base_sha}:{delivery}"


def target_of(run: Json) -> Target | None:
    match = _EXTERNAL_ID.fullmatch(run.get("external_id") or "")
    return Target(cast(Kind, match[1]), run["head_sha"], int(match[2]), match[3]) if match else None


@dataclass(frozen=True)
class Result:
    conclusion: str
    title: str
    summary: str
    annotations: Sequence[Json] = ()
    actions: list[Json] = field(default_factory=list)


@dataclass(frozen=True)
class CheckRun:
    repository: Repository
    id: int
    completed: bool = False
    annotated: int = 0

    async def complete(self, result: Result) -> None:
        """GitHub appends annotations, so those that an earlier attempt sent are not sent again."""
        left = list(result.annotations[self.annotated :])
        output = {"title": result.title, "summary": result.summary}
        last = max(0, len(left) - ANNOTATIONS_PER_REQUEST)
        for start in range(0, last, ANNOTATIONS_PER_REQUEST):
            batch = left[start : min(start + ANNOTATIONS_PER_REQUEST, last)]
            await self._update({"output": {**output, "annotations": batch}})
        ending = {"status": "completed", "conclusion": result.conclusion, "actions": result.actions}
        await self._update({**ending, "output": {**output, "annotations": left[last:]}})

    async def _update(self, data: Json) -> None:
        await self.repository.github.patch("/repos/{owner}/{repo}/check-runs/{id}", {"id": self.id}, data=data)


def runs_on(repository: Repository, sha: str, name: str) -> AsyncIterator[Json]:
    url = "/repos/{owner}/{repo}/commits/{sha}/check-runs?filter=all&per_page=100{&check_name}"
    return repository.github.getiter(url, {"sha": sha, "check_name": name}, iterable_key="check_runs")


async def delivered_runs(repository: Repository, target: Target, delivery: str) -> list[CheckRun]:
    """The runs opened for this delivery: more than one if a request that had timed out landed after its retry."""
    return [
        CheckRun(repository, run["id"], run["status"] == "completed", run["output"].get("annotations_count") or 0)
        async for run in runs_on(repository, target.sha, target.name)
        if run.get("external_id") == target.external_id(delivery)
    ]


async def find_run(repository: Repository, target: Target, delivery: str) -> CheckRun | None:
    """The run that an earlier attempt at this delivery took furthest."""
    runs = await delivered_runs(repository, target, delivery)
    if not all(run.completed for run in runs):
        await repository.ledger.enter({"run": asdict(target)})
    return max(runs, key=lambda run: (run.completed, run.annotated, run.id), default=None)


async def open_run(repository: Repository, target: Target, delivery: str) -> CheckRun:
    await repository.ledger.enter({"run": asdict(target)})
    page = f"pull/{target.number}/files" if target.kind == "pull" else f"commit/{target.sha}"
    data = {
        "name": target.name,
        "head_sha": target.sha,
        "status": "in_progress",
        "external_id": target.external_id(delivery),
        "details_url": f"{repository.html_url}/{page}",
    }
    created = await repository.github.post("/repos/{owner}/{repo}/check-runs", data=data)
    return CheckRun(repository, created["id"])
