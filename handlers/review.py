"""Posts verified fixes as one review, once, and withdraws a suggestion whose finding is gone."""

from collections.abc import Sequence
from contextlib import suppress

from gidgethub import BadRequest

from handlers.comments import REVIEW_COMMENT, REVIEW_COMMENTS, WITHDRAWN, marked, own_comments
from handlers.limits import SUGGESTIONS
from handlers.pulls import Pull, read_pull
from handlers.repository import Json, Repository
from handlers.suggestions import Suggestion
from scanners.model import Report, Row
from scanners.report import markdown, rows
from scanners.report.escape import fenced, folded, prose

_OFFERED = "fix/"
_WITHDRAWN = WITHDRAWN + _OFFERED
_REVIEWS = "/repos/{owner}/{repo}/pulls/{number}/reviews"


async def review(repository: Repository, pull: Pull, report: Report, suggestions: Sequence[Suggestion]) -> None:
    """A refusal costs only its own suggestion: the check's details hold every patch too."""
    findings = {row.fingerprint: row for row in report.shown if row.status == "finding"}
    offers = _apart([each for each in suggestions if each.fingerprint in findings])
    if report.blocked or not (offers or pull.has_review_comments):
        return
    async with repository.notes.lock(f"review/{pull.number}"):
        posted = {purpose: each async for purpose, each in own_comments(repository, REVIEW_COMMENTS, pull.number)}
        known = posted.keys() | {purpose.replace(_WITHDRAWN, _OFFERED) for purpose in posted}
        fresh = [each for each in offers if _OFFERED + each.fingerprint not in known]
        unread = {each.path for each in report.unread}
        gone = {
            fingerprint: comment
            for purpose, comment in posted.items()
            if (fingerprint := purpose.removeprefix(_OFFERED)) != purpose
            and fingerprint not in findings
            and comment["path"] not in unread
        }
        if not (fresh or gone) or (await read_pull(repository, pull.number)).head_sha != pull.head_sha:
            return
        await _withdraw(repository, pull, report, gone)
        if fresh:
            await repository.ledger.enter({"review_comments": pull.number})
            await _offer(repository, pull, [_comment(each, findings[each.fingerprint]) for each in fresh])


async def retract_reviews(repository: Repository, number: int, deleted: Sequence[Json]) -> None:
    """A submitted review cannot be deleted, so one that lost its comments as repeats says why."""
    data = {"body": "GitHub recorded this review twice. Its repeated suggestions were removed."}
    for id in {each["pull_request_review_id"] for each in deleted if "in_reply_to_id" not in each}:
        await repository.github.put(_REVIEWS + "/{id}", {"number": number, "id": id}, data=data)


def _apart(suggestions: Sequence[Suggestion]) -> list[Suggestion]:
    """The first few that share no line, since GitHub cannot apply two that do."""
    kept: list[Suggestion] = []
    for new in suggestions:
        if len(kept) == SUGGESTIONS:
            break
        if not any(old.path == new.path and old.first <= new.last and new.first <= old.last for old in kept):
            kept.append(new)
    return kept


async def _offer(repository: Repository, pull: Pull, comments: list[Json]) -> None:
    """One comment that GitHub will not take fails the whole review, and is not named. So the halves are tried."""
    body = "These fixes are verified, and each says how. Each suggestion can be committed by itself."
    data = {"commit_id": pull.head_sha, "event": "COMMENT", "body": body, "comments": comments}
    try:
        await repository.github.post(_REVIEWS, {"number": pull.number}, data=data)
    except BadRequest as refusal:
        if refusal.status_code == 422 and (half := len(comments) // 2):
            await _offer(repository, pull, comments[:half])
            await _offer(repository, pull, comments[half:])


async def _withdraw(repository: Repository, pull: Pull, report: Report, comments: dict[str, Json]) -> None:
    silenced = {row.fingerprint: row.reason for row in report.rows if row.status == "suppressed"}
    for fingerprint, comment in comments.items():
        text = f"This finding is gone as of {pull.head_sha[:7]}, so its suggestion is withdrawn."
        if fingerprint in silenced:
            text = f"This finding is suppressed ({prose(silenced[fingerprint])}), so its suggestion is withdrawn."
        data = {"body": marked(_WITHDRAWN + fingerprint, text)}
        with suppress(BadRequest):
            await repository.github.patch(REVIEW_COMMENT, {"id": comment["id"]}, data=data)


def _comment(suggestion: Suggestion, row: Row) -> Json:
    blocks = (
        markdown.gist(row),
        f"{prose(row.message)} {prose(row.fix.text)}",
        fenced(suggestion.text, "suggestion") if suggestion.text else "```suggestion\n```",
        folded("Why it matters here", markdown.facts(rows.evidence(row, rows.Places(row)), row)),
    )
    body = marked(_OFFERED + row.fingerprint, "\n\n".join(filter(None, blocks)))
    span = {"start_line": suggestion.first, "start_side": "RIGHT"} if suggestion.first < suggestion.last else {}
    return {"path": suggestion.path, "line": suggestion.last, "side": "RIGHT", "body": body, **span}
