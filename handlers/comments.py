"""One comment per purpose, found by a hidden marker and the App's own authorship, and edited in place."""

from collections.abc import AsyncIterator
from contextlib import suppress

from gidgethub import BadRequest

from handlers.limits import TEXT_BYTES
from handlers.repository import Json, Repository
from scanners.report.escape import clip

ISSUE_COMMENTS = "/repos/{owner}/{repo}/issues/{number}/comments"
ISSUE_COMMENT = "/repos/{owner}/{repo}/issues/comments/{id}"
REVIEW_COMMENTS = "/repos/{owner}/{repo}/pulls/{number}/comments"
REVIEW_COMMENT = "/repos/{owner}/{repo}/pulls/comments/{id}"

WITHDRAWN = "withdrawn-"
"""Put before the purpose of a comment that no longer holds. It is still the one comment of that purpose."""

_OPEN, _CLOSE = "<!-- complexity-bot:", " -->"


def marked(purpose: str, body: str) -> str:
    return clip(f"{_OPEN}{purpose}{_CLOSE}\n{body}", TEXT_BYTES)


async def own_comments(repository: Repository, listing: str, number: int) -> AsyncIterator[tuple[str, Json]]:
    """Each comment of the App's with its purpose. Only a first line is a marker, so quoted text cannot forge one."""
    async for comment in repository.github.getiter(listing + "?per_page=100", {"number": number}):
        first = (comment.get("body") or "").partition("\n")[0].rstrip()
        author = (comment.get("user") or {}).get("login")
        if first.startswith(_OPEN) and first.endswith(_CLOSE) and author == await repository.github.login():
            yield first.removeprefix(_OPEN).removesuffix(_CLOSE), comment


async def upsert_comment(
    repository: Repository, number: int, purpose: str, body: str, *, thread: int | None = None, create: bool = True
) -> None:
    """Makes the App's comment on an issue or pull request read `body`, and writes nothing if it already does.

    `thread` is the id of a review thread's first comment. With `create` off, a missing comment stays missing.
    """
    listing, single = (ISSUE_COMMENTS, ISSUE_COMMENT) if thread is None else (REVIEW_COMMENTS, REVIEW_COMMENT)
    data = {"body": marked(purpose, body)}
    async with repository.notes.lock(f"comment/{number}/{purpose}"):
        async for found, comment in own_comments(repository, listing, number):
            if found == purpose:
                if comment["body"].strip() != data["body"].strip():
                    await repository.github.patch(single, {"id": comment["id"]}, data=data)
                return
        if create:
            await repository.ledger.enter({"comments" if thread is None else "review_comments": number})
            url = listing if thread is None else listing + "/{thread}/replies"
            await repository.github.post(url, {"number": number, "thread": thread or 0}, data=data)


async def delete_repeats(repository: Repository, listing: str, number: int) -> list[Json]:
    """Deletes and returns the later comments of each purpose. One that somebody has replied to stays."""
    first: dict[str, Json] = {}
    own = own_comments(repository, listing, number)
    repeats = [each async for purpose, each in own if first.setdefault(purpose.removeprefix(WITHDRAWN), each) != each]
    if repeats and listing == REVIEW_COMMENTS:
        comments = repository.github.getiter(listing + "?per_page=100", {"number": number})
        answered = {each.get("in_reply_to_id") async for each in comments}
        repeats = [each for each in repeats if each["id"] not in answered]
    single = ISSUE_COMMENT if listing == ISSUE_COMMENTS else REVIEW_COMMENT
    for comment in repeats:
        with suppress(BadRequest):  # Gone already.
            await repository.github.delete(single, {"id": comment["id"]})
    return repeats
