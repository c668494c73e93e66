"""GitHub's API can lag behind its webhooks. A job waits until the API shows what its event announced."""

from handlers.pulls import read_pull
from handlers.repository import Json, Repository, TryLater

_TRIES_IN_ONE_SECOND = 3


def announced_by(action: str, pull: Json) -> Json:
    """What the event says has changed, as fields of `Pull`."""
    match action:
        case "reopened":
            return {"open": True}
        case "ready_for_review":
            return {"draft": False}
        case "edited":
            return {"base_ref": pull["base"]["ref"]}
    return {}


async def require_shown(repository: Repository, number: int, announced: Json, sent_at: str, failures: int) -> None:
    pull = await read_pull(repository, number)
    if all(getattr(pull, name, value) == value for name, value in announced.items()):
        return
    # Times are whole seconds, so an equal one may be that of the change before the event or of the one after.
    if pull.updated_at < sent_at or (pull.updated_at == sent_at and failures < _TRIES_IN_ONE_SECOND):
        raise TryLater("GitHub's API does not show the change yet")
