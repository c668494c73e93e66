"""A repository's settings, read from a branch that the pull request cannot change."""

import base64
from dataclasses import dataclass, replace

from gidgethub import BadRequest

from handlers.repository import AnalysisFailed, Repository
from scanners.settings import SETTINGS_PATH, Post, Settings, parse_settings

_ATTEMPTS = 3


@dataclass(frozen=True)
class UnreadSettings(Settings):
    """Stands in for a file that could not be parsed at all. It may hold a gate, so a check with these fails."""

    cause: str = ""


async def read_settings(repository: Repository, ref: str) -> Settings:
    url = "/repos/{owner}/{repo}/contents/" + SETTINGS_PATH + "{?ref}"
    try:
        file = await repository.github.getitem(url, {"ref": ref})
    except BadRequest as error:
        if error.status_code != 404:
            raise
        return parse_settings(None)
    if not isinstance(file, dict) or file.get("encoding") != "base64":
        return _defaults("it is not a file of less than 1 MB")
    for _ in range(_ATTEMPTS):
        try:
            # The YAML is a stranger's, so it is parsed away from the credentials.
            return await repository.analyst.run(parse_settings, base64.b64decode(file["content"]))
        except AnalysisFailed as failure:
            cause = f"`{SETTINGS_PATH}` was not read: {failure}"
    return UnreadSettings(fail_on="low", post=Post(suggestions=False), mistakes=(f"{cause}.",), cause=cause)


def _defaults(cause: str) -> Settings:
    return replace(parse_settings(None), mistakes=(f"`{SETTINGS_PATH}` was not read, so the defaults apply: {cause}.",))
