"""A pull request as it is now, and what lies between two commits."""

from dataclasses import dataclass

from gidgethub import BadRequest

from handlers.repository import AnalysisFailed, Json, Repository, TryLater

_FILES_IN_COMPARISON = 300
_FILES_IN_PULL = 3000
_PAGES_OF_HISTORY = 50
_COMMITS_PER_PAGE = 100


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
    complete: bool  # False when GitHub cut the list short, or gave none.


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
    try:
        data = await repository.github.getitem(url, {"base": base_sha, "head": head_sha})
    except (BadRequest, TryLater) as error:
        if not _may_be_too_large(error):
            raise
        return Comparison(await _merge_base(repository, base_sha, head_sha), head_sha, (), False)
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
    try:
        files = tuple([_changed_file(each) async for each in listing])
    except (BadRequest, TryLater) as error:
        if not _may_be_too_large(error):
            raise
        return comparison
    # That list always describes the newest head.
    if (await read_pull(repository, pull.number)).head_sha != pull.head_sha:
        return comparison
    return Comparison(comparison.merge_base, pull.head_sha, files, len(files) < _FILES_IN_PULL)


def _may_be_too_large(error: BadRequest | TryLater) -> bool:
    """A diff that takes GitHub too long gets 422 or 5xx, each time. A real outage stops the next request too."""
    return isinstance(error, TryLater) or error.status_code in (406, 422)


async def _merge_base(repository: Repository, base_sha: str, head_sha: str) -> str:
    """The newest commit in both histories, which GitHub lists newest first."""
    url = "/repos/{owner}/{repo}/commits{?sha,per_page,page}"
    histories: dict[str, list[str]] = {base_sha: [], head_sha: []}
    for page in range(_PAGES_OF_HISTORY):
        for tip, history in histories.items():
            if len(history) == page * _COMMITS_PER_PAGE:  # Else it has ended.
                asked = {"sha": tip, "per_page": str(_COMMITS_PER_PAGE), "page": str(page + 1)}
                history += [commit["sha"] for commit in await repository.github.getitem(url, asked)]
        behind_head = set(histories[head_sha])
        if shared := next((sha for sha in histories[base_sha] if sha in behind_head), None):
            return shared
    most = _PAGES_OF_HISTORY * _COMMITS_PER_PAGE
    raise AnalysisFailed(f"GitHub could not compare the branches, which share none of their last {most:,} commits")


def _changed_file(data: Json) -> ChangedFile:
    name, status = data["filename"], data["status"]
    old_path = None if status in ("added", "copied") else data.get("previous_filename") or name
    patch = None if status == "copied" else data.get("patch")
    return ChangedFile(None if status == "removed" else name, old_path, patch)
