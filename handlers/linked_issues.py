"""Gives each issue that a pull request closes one comment with its rubric, scored at the merge base."""

import logging
import re
from contextlib import suppress
from dataclasses import dataclass

from gidgethub import BadRequest, GraphQLException, QueryError

from handlers.comments import upsert_comment
from handlers.linked_issues_comment import write_comments
from handlers.pulls import compare, read_pull
from handlers.repository import AnalysisFailed, Json, Repository, Revision
from handlers.settings import read_settings

_MOST_ISSUES = 20
_LINKS = """
query($owner: String!, $name: String!, $number: Int!, $most: Int!) {
  repository(owner: $owner, name: $name) {
    pullRequest(number: $number) {
      body
      closingIssuesReferences(first: $most) { nodes { number title body locked repository { nameWithOwner } } }
    }
  }
}"""
_CLOSING = re.compile(
    r"(?i)\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?):?[ \t]+([\w.-]{1,39}/[\w.-]{1,100})?#([0-9]{1,9})\b"
)

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class _Links:
    texts: dict[int, str]  # Of the issues to comment on.
    listed: frozenset[int]  # All of this repository's that GitHub named, locked ones too.
    pull_body: str | None  # None when GraphQL gave nothing.


async def comment_on_linked_issues(repository: Repository, number: int) -> None:
    links = await _links(repository, number)
    if not links.texts and links.pull_body is not None and not _CLOSING.search(links.pull_body):
        return
    pull = await read_pull(repository, number)
    settings = await read_settings(repository, pull.base_ref)
    if not pull.open or not settings.post.linked_issues or (pull.draft and not settings.drafts):
        return
    try:
        texts = dict(links.texts)
        # GitHub's list can lag behind an edit, so the keywords are read too. They count only on the default branch.
        if pull.base_ref == repository.default_branch and _CLOSING.search(pull.body):
            closed = await repository.analyst.run(closed_by, pull.body, repository.full_name)
            texts |= await _issue_texts(repository, [each for each in closed if each not in links.listed])
        if not texts:
            return
        sha = (await compare(repository, pull.base_sha, pull.head_sha)).merge_base
        arguments = (Revision(sha), list(texts.values()), settings, repository.blob_url(sha))
        comments = await repository.analyst.run(write_comments, *arguments)
    except AnalysisFailed as failure:
        log.warning("linked issues of %s#%d were not scored: %s", repository.full_name, number, failure)
        return
    for issue, comment in zip(texts, comments, strict=True):
        if comment:
            with suppress(BadRequest):  # Locked, deleted or forbidden since it was listed.
                await upsert_comment(repository, issue, "rubric", comment)


async def linked_texts(repository: Repository, number: int) -> dict[int, str]:
    """The text of each of this repository's issues that GitHub links to a pull request."""
    return (await _links(repository, number)).texts


def closed_by(body: str, full_name: str) -> list[int]:
    """The issues of this repository that a pull request's text closes."""
    from scanners.triage.prose import without_code

    references = _CLOSING.findall(without_code(body))
    numbers = (int(number) for name, number in references if name.lower() in ("", full_name.lower()))
    return list(dict.fromkeys(numbers))[:_MOST_ISSUES]


def issue_text(issue: Json) -> str:
    return f"{issue.get('title') or ''}\n\n{issue.get('body') or ''}"


async def _links(repository: Repository, number: int) -> _Links:
    owner, name = repository.full_name.split("/")
    try:
        data = await repository.github.graphql(_LINKS, owner=owner, name=name, number=number, most=_MOST_ISSUES)
    except QueryError as error:  # An issue that the App may not see is an error beside the others' data.
        data = error.response.get("data")
    except (BadRequest, GraphQLException):
        data = None
    pull = ((data or {}).get("repository") or {}).get("pullRequest")
    if not pull:
        return _Links({}, frozenset(), None)
    nodes = (pull.get("closingIssuesReferences") or {}).get("nodes") or []
    # An issue elsewhere may have readers who must not see this repository's code.
    own = [
        each for each in nodes if each and each["repository"]["nameWithOwner"].lower() == repository.full_name.lower()
    ]
    texts = {each["number"]: issue_text(each) for each in own if not each.get("locked")}
    return _Links(texts, frozenset(each["number"] for each in own), pull.get("body") or "")


async def _issue_texts(repository: Repository, numbers: list[int]) -> dict[int, str]:
    texts = {}
    for number in numbers:
        with suppress(BadRequest):
            issue = await repository.github.getitem("/repos/{owner}/{repo}/issues/{number}", {"number": number})
            # A transferred issue redirects to its new repository.
            is_here = (
                issue.get("html_url", repository.html_url + "/").lower().startswith(repository.html_url.lower() + "/")
            )
            if is_here and not issue.get("locked") and "pull_request" not in issue:
                texts[number] = issue_text(issue)
    return texts
