"""A repository's settings, read from a branch that the pull request cannot change."""

import base64
from dataclasses import dataclass, replace

from gidgethub import BadRequest

from handlers.repository import AnalysisFailed, Repository
from scanners.measurements import SIZES_PATH
from scanners.settings import SETTINGS_PATH, Post, Settings, parse_settings, with_sizes, without_sizes

_ATTEMPTS = 3
_NO_SMALL_FILE = "is not a file of less than 1 MB"


@dataclass(frozen=True)
class UnreadSettings(Settings):
    """Stands in for a file that could not be parsed at all. It may hold a gate, so a check with these fails."""

    cause: str = ""


async def read_settings(repository: Repository, ref: str) -> Settings:
    """With the measured sizes on the same branch."""
    content, sizes = [await _content(repository, path, ref) for path in (SETTINGS_PATH, SIZES_PATH)]
    settings = _defaults(f"it {_NO_SMALL_FILE}") if content is None else await _parsed(repository, content)
    if not sizes:
        return without_sizes(_NO_SMALL_FILE, settings) if sizes is None else settings
    return with_sizes(sizes, settings)


async def _content(repository: Repository, path: str, ref: str) -> bytes | None:
    """Empty if there is no such file; None if it is a folder, or too large."""
    try:
        file = await repository.github.getitem("/repos/{owner}/{repo}/contents/" + path + "{?ref}", {"ref": ref})
    except BadRequest as error:
        if error.status_code != 404:
            raise
        return b""
    return base64.b64decode(file["content"]) if isinstance(file, dict) and file.get("encoding") == "base64" else None


async def _parsed(repository: Repository, content: bytes) -> Settings:
    if not content:
        return Settings()
    for _ in range(_ATTEMPTS):
        try:
            # The YAML is a stranger's, so it is parsed away from the credentials.
            return await repository.analyst.run(parse_settings, content)
        except AnalysisFailed as failure:
            cause = f"`{SETTINGS_PATH}` was not read: {failure}"
    return UnreadSettings(fail_on="low", post=Post(suggestions=False), mistakes=(f"{cause}.",), cause=cause)


def _defaults(cause: str) -> Settings:
    return replace(parse_settings(None), mistakes=(f"`{SETTINGS_PATH}` was not read, so the defaults apply: {cause}.",))
