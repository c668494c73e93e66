"""A pull request as it is now, and what lies between two commits."""

from dataclasses import dataclass

from handlers.repository import Json, Repository

_FILES_IN_COMPARISON = 300
_FILES_IN_PULL = 3000


@dataclass(frozen=True)
class Pull:
    number: int
    title: str
    body: str
    open: bool
    draft: bool
    head_sha: str
    base_sha: str  # A commit of the base branch; not the merge base.
    base_ref: str
    updated_at: str
    has_review_comments: bool


@dataclass(frozen=True)
class ChangedFile:
    path: str | None  # None when deleted.
    old_path: str | None  # None when added.
    patch: str | None  # Hunks only. GitHub gives none for a binary or large file.


@dataclass(frozen=True)
class Comparison:
    merge_base: str
    head_sha: str
    files: tuple[ChangedFile, ...]
    complete: bool  # False when GitHub cut the list short.


async def read_pull(repository: Repository, number: int) -> Pull:
    data = await repository.github.getitem("/repos/{owner}/{repo}/pulls/{number}", {"number": number})
    return Pull(
        number=number,
        title=data.get("title") or "",
        body=data.get("body") or "",
        open=data["state"] == "open",
        draft=bool(data.get("draft")),
        head_sha=data["head"]["sha"],
        base_sha=data["base"]["sha"],
        base_ref=data["base"]["ref"],
        updated_at=data.get("updated_at") or "",
        has_review_comments=data.get("review_comments") != 0,
    )


async def branch_head(repository: Repository, branch: str) -> str:
    data = await repository.github.getitem("/repos/{owner}/{repo}/branches/{branch}", {"branch": branch})
    return str(data["commit"]["sha"])


async def compare(repository: Repository, base_sha: str, head_sha: str) -> Comparison:
    """The change since the merge base. The diff media type is not used: GitHub refuses it for large changes."""
    url = "/repos/{owner}/{repo}/compare/{base}...{head}?per_page=1"
    data = await repository.github.getitem(url, {"base": base_sha, "head": head_sha})
    files = tuple(map(_changed_file, data.get("files") or []))
    return Comparison(data["merge_base_commit"]["sha"], head_sha, files, len(files) < _FILES_IN_COMPARISON)


async def compare_pull(repository: Repository, pull: Pull) -> Comparison:
    """As `compare`, with the longer file list that only a pull request has."""
    comparison = await compare(repository, pull.base_sha, pull.head_sha)
    if comparison.complete:
        return comparison
    listing = repository.github.getiter(
        "/repos/{owner}/{repo}/pulls/{number}/files?per_page=100", {"number": pull.number}
    )
    files = tuple([_changed_file(each) async for each in listing])
    # That list always describes the newest head.
    if (await read_pull(repository, pull.number)).head_sha != pull.head_sha:
        return comparison
    return Comparison(comparison.merge_base, pull.head_sha, files, len(files) < _FILES_IN_PULL)


def _changed_file(data: Json) -> ChangedFile:
    name, status = data["filename"], data["status"]
    old_path = None if status in ("added", "copied") else data.get("previous_filename") or name
    patch = None if status == "copied" else data.get("patch")
    return ChangedFile(None if status == "removed" else name, old_path, patch)
