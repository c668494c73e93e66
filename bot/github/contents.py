"""Brings a commit's tree and blobs from the API into the cache, in as few requests as it can."""

import asyncio
import base64
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from typing import IO

from gidgethub import BadRequest, GraphQLException

from bot import logs
from bot.cache import Entry, RepositoryCache, Tree
from bot.github.archive import blobs_in
from bot.github.client import Client
from bot.github.transport import Unavailable
from handlers import limits
from handlers.repository import AnalysisFailed, Json
from scanners.snapshot import Commit, blob_hash

_BLOBS_PER_QUERY = 50
_BLOBS_WORTH_AN_ARCHIVE = 200
_SINGLE_BLOBS = 500  # Each costs one of an installation's 5,000 requests an hour.


class Contents:
    """Serves one analysis."""

    def __init__(self, client: Client, cache: RepositoryCache) -> None:
        self.cache = cache
        self._client = client
        self._archived: set[str] = set()
        self._batched_left = limits.BLOBS_OUTSIDE_ARCHIVE
        self._singles_left = _SINGLE_BLOBS

    async def fetch_tree(self, commit: str) -> None:
        tree: Tree = {}
        folders = [("", commit)]
        while folders:
            prefix, sha = folders.pop()
            listing = await self._listing(sha, "?recursive=1")
            if listing.get("truncated"):
                listing = await self._listing(sha, "")
                if listing.get("truncated"):
                    raise AnalysisFailed("a folder has more entries than GitHub will list")
                folders += [(f"{prefix}{e['path']}/", e["sha"]) for e in listing["tree"] if e["type"] == "tree"]
            files = (each for each in listing["tree"] if each["type"] != "tree")
            tree.update({prefix + e["path"]: Entry(e["mode"], e["sha"], e.get("size", 0)) for e in files})
            if len(tree) > limits.TREE_ENTRIES:
                raise AnalysisFailed(f"the repository has more than {limits.TREE_ENTRIES:,} files")
        await asyncio.to_thread(self.cache.write_tree, commit, tree)

    async def fetch_blobs(self, commit: str, sizes: Mapping[str, int], cold: bool) -> dict[str, str]:
        """Caches these blobs, the earlier ones first. Returns why, for each that it could not."""
        if sum(sizes.values()) > limits.SOURCE_BYTES:
            raise AnalysisFailed(
                f"the repository has more than {limits.SOURCE_BYTES // limits.MEGABYTE:,} MB of source"
            )
        stored: set[str] = set()
        if len(sizes) > (1 if cold else _BLOBS_WORTH_AN_ARCHIVE):
            stored |= await self._from_archive(commit, sizes)
        missing = [sha for sha in sizes if sha not in stored]
        if len(missing) > 1:
            allowed = missing[: self._batched_left]
            self._batched_left -= len(allowed)
            try:
                for start in range(0, len(allowed), _BLOBS_PER_QUERY):
                    stored |= await self._from_query(allowed[start : start + _BLOBS_PER_QUERY])
            except Unavailable as error:  # A heavy query ends in 502, and would again.
                logs.warning("going on without GraphQL", cause=error)
                self._batched_left = 0
                stored |= await self._from_archive(commit, {sha: sizes[sha] for sha in missing if sha not in stored})
                if len(sizes) - len(stored) > self._singles_left:
                    raise
        return {sha: reason for sha in missing if sha not in stored and (reason := await self._from_blob_route(sha))}

    async def recent_commits(self, commit: str, path: str, limit: int) -> list[Commit]:
        url = "/repos/{owner}/{repo}/commits{?sha,path,per_page}"
        found = await self._client.getitem(url, {"sha": commit, "path": path, "per_page": min(max(limit, 1), 100)})
        return [_commit(each) for each in found[:limit]]

    async def _listing(self, sha: str, query: str) -> Json:
        try:
            return dict(await self._client.getitem("/repos/{owner}/{repo}/git/trees/{sha}" + query, {"sha": sha}))
        except BadRequest as error:
            raise AnalysisFailed(f"GitHub did not list the files of {sha[:7]} ({error})") from error

    async def _from_archive(self, commit: str, sizes: Mapping[str, int]) -> set[str]:
        if commit in self._archived:
            return set()
        self._archived.add(commit)
        with tempfile.TemporaryFile(dir=self.cache.folder) as archive:
            try:
                if link := await self._client.archive_link(commit):
                    await self._client.transport.download(link, archive, limits.ARCHIVE_BYTES)
            except Unavailable as error:
                if len(sizes) > self._batched_left + self._singles_left:
                    raise
                logs.warning("going on without the whole tarball", cause=error)
            archive.seek(0)
            return await asyncio.to_thread(self._store_archive, archive, sizes)

    def _store_archive(self, archive: IO[bytes], wanted: Iterable[str]) -> set[str]:
        stored = set()
        for sha, content in blobs_in(archive, wanted):
            self.cache.write_blob(sha, content)
            stored.add(sha)
        return stored

    async def _from_query(self, shas: Sequence[str]) -> set[str]:
        """GraphQL gives many blobs in one request, but only as UTF-8 text; the hash tells which came through."""
        oids = {f"b{index}": sha for index, sha in enumerate(shas)}
        declared = "".join(f", ${name}: GitObjectID!" for name in oids)
        fields = " ".join(f"{name}: object(oid: ${name}) {{ ... on Blob {{ text }} }}" for name in oids)
        body = f"repository(owner: $owner, name: $name) {{ {fields} }}"
        query = f"query($owner: String!, $name: String!{declared}) {{ {body} }}"
        try:
            data = await self._client.graphql(query, owner=self._client.owner, name=self._client.name, **oids)
        except GraphQLException:
            return set()
        stored = set()
        for name, sha in oids.items():
            content = (((data.get("repository") or {}).get(name) or {}).get("text") or "").encode(errors="replace")
            if blob_hash(content) == sha:
                self.cache.write_blob(sha, content)
                stored.add(sha)
        return stored

    async def _from_blob_route(self, sha: str) -> str | None:
        if self._singles_left == 0:
            return "not fetched: too many files are missing from the tarball"
        self._singles_left -= 1
        with suppress(BadRequest):
            blob = await self._client.getitem("/repos/{owner}/{repo}/git/blobs/{sha}", {"sha": sha})
            content = base64.b64decode(blob["content"])
            if blob_hash(content) == sha:
                self.cache.write_blob(sha, content)
                return None
        return "missing git object"


def _commit(data: Json) -> Commit:
    date = (data["commit"].get("committer") or {}).get("date", "")
    return Commit(data["sha"], date[:10], data["commit"]["message"].partition("\n")[0])
