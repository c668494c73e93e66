"""A comment that may hold a command: reading it, deciding whether its author may give one, and replying."""

import time
from contextlib import suppress
from dataclasses import dataclass

from gidgethub import BadRequest

from handlers.comments import ISSUE_COMMENT, REVIEW_COMMENT, upsert_comment
from handlers.limits import COMMANDS_PER_HOUR
from handlers.repository import Repository

_HOUR = 3600


@dataclass(frozen=True)
class CommentedLine:
    path: str
    line: int | None  # None for a comment on the whole file.
    sha: str  # The commit that `line` counts in.
    deleted: bool  # The line is on the old side of the diff, so it counts in the merge base instead.


@dataclass(frozen=True)
class Comment:
    id: int
    number: int  # Of the issue or pull request.
    on_pull: bool
    author: str
    body: str
    thread: int | None = None  # The id of the review thread's first comment.
    subject: CommentedLine | None = None


async def read_comment(repository: Repository, number: int, id: int, *, on_pull: bool, in_review: bool) -> Comment:
    data = await repository.github.getitem(REVIEW_COMMENT if in_review else ISSUE_COMMENT, {"id": id})
    author, body = data["user"]["login"], data["body"]
    if not in_review:
        return Comment(id, number, on_pull, author, body)
    line = None if data.get("subject_type") == "file" else data.get("original_line")
    subject = CommentedLine(data["path"], line, data["original_commit_id"], data.get("side") == "LEFT")
    return Comment(id, number, True, author, body, data.get("in_reply_to_id") or id, subject)


async def admit(repository: Repository, comment: Comment) -> bool:
    """Whether to carry out the comment's command. If so, the comment gets a reaction at once."""
    if not await _can_write(repository, comment.author) or not await _within_limit(repository, comment):
        return False
    url = ISSUE_COMMENT if comment.thread is None else REVIEW_COMMENT
    with suppress(BadRequest):  # A locked conversation takes no reactions.
        await repository.github.post(url + "/reactions", {"id": comment.id}, data={"content": "eyes"})
    return True


async def reply(repository: Repository, comment: Comment, body: str) -> None:
    """Writes the one answer to a command, or rewrites it."""
    await upsert_comment(repository, comment.number, f"answer/{comment.id}", body, thread=comment.thread)


async def _can_write(repository: Repository, user: str) -> bool:
    try:
        role = await repository.github.getitem("/repos/{owner}/{repo}/collaborators/{user}/permission", {"user": user})
    except BadRequest:
        return False
    return role["permission"] in ("admin", "write")


async def _within_limit(repository: Repository, comment: Comment) -> bool:
    """Counts by comment id, so that a retried job counts once. Only the first command past the limit is told."""
    key, now = f"commands/{comment.author}", time.time()
    async with repository.notes.lock(key):
        recent = [(id, at) for id, at in await repository.notes.get(key) or [] if at > now - _HOUR]
        ids = [id for id, _ in recent]
        place = ids.index(comment.id) if comment.id in ids else len(ids)
        if place == len(ids) <= COMMANDS_PER_HOUR:
            await repository.notes.put(key, [*recent, (comment.id, now)])
    if place == COMMANDS_PER_HOUR:
        minutes = int(recent[1][1] + _HOUR - now) // 60 + 1
        limit = f"The limit is {COMMANDS_PER_HOUR} commands an hour for each user of a repository."
        await reply(repository, comment, f"{limit} Try again in {minutes} min.")
    return place < COMMANDS_PER_HOUR
