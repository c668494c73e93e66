"""What a handler is given: one repository, and the means to act on it. `bot` supplies the implementations."""

from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass, field, fields
from typing import Any, Protocol, TypeVar

T = TypeVar("T")
Json = dict[str, Any]
UrlVars = Mapping[str, str | int]


def known_fields(kind: Any, stored: Json) -> Json:
    """The part of a stored value that this version's dataclass has. A newer worker may have stored more."""
    return {each.name: stored[each.name] for each in fields(kind) if each.name in stored}


class TryLater(Exception):
    """The job cannot go on now, and will be run again from its start. Handlers let this pass."""


class AnalysisFailed(Exception):
    """An analysis crashed or met a limit. The message says which, and may be shown to the author."""


class GitHub(Protocol):
    """The part of gidgethub's client that handlers use. `{owner}` and `{repo}` are filled in every URL.

    A refusal that waiting will not mend raises `gidgethub.BadRequest`, or `gidgethub.QueryError` from GraphQL.
    Outages and rate limits raise `TryLater`, perhaps after GitHub applied a write, so look before each write.
    """

    async def getitem(self, url: str, url_vars: UrlVars = ...) -> Any: ...

    def getiter(self, url: str, url_vars: UrlVars = ..., *, iterable_key: str = ...) -> AsyncIterator[Any]: ...

    async def post(self, url: str, url_vars: UrlVars = ..., *, data: Any) -> Any: ...

    async def patch(self, url: str, url_vars: UrlVars = ..., *, data: Any) -> Any: ...

    async def put(self, url: str, url_vars: UrlVars = ..., *, data: Any) -> Any: ...

    async def delete(self, url: str, url_vars: UrlVars = ...) -> None: ...

    async def graphql(self, query: str, **variables: Any) -> Any: ...

    async def login(self) -> str:
        """The name under which the App writes, such as "complexity-bot[bot]"."""


@dataclass(frozen=True)
class Revision:
    """As an argument of an analysis, stands for the `Snapshot` and the `History` of one commit."""

    sha: str


class Analyst(Protocol):
    async def run(self, function: Callable[..., T], *arguments: object) -> T:
        """Calls a module-level function in a child process that holds no credentials. Raises `AnalysisFailed`.

        The result comes back as JSON and is rebuilt from the function's return annotation.
        """


class Notes(Protocol):
    """Small JSON values that all workers share, kept per repository."""

    async def get(self, key: str) -> Any:
        """The value, or None."""

    async def put(self, key: str, value: Any) -> None: ...

    def lock(self, key: str) -> AbstractAsyncContextManager[None]:
        """Excludes every other job, on any worker, that asks for this key."""


class Ledger(Protocol):
    async def enter(self, subject: Json) -> None:
        """Comes before a write that creates something. Unless this attempt ends well, `reconcile` gets the subject."""


@dataclass(frozen=True)
class Repository:
    full_name: str
    html_url: str
    default_branch: str
    github: GitHub
    analyst: Analyst
    notes: Notes
    ledger: Ledger
    rechecks: dict[int, str] = field(default_factory=dict)  # Pull request to head; each is checked after this job.

    def blob_url(self, sha: str) -> str:
        """What a permalink at this commit starts with; a slash and the quoted path follow."""
        return f"{self.html_url}/blob/{sha}"
