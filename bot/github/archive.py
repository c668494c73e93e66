"""Takes blobs from a tarball. The tree's hashes are the truth: an archive may omit or rewrite any file."""

import gzip
import tarfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import IO

from handlers.limits import EXPANDED_ARCHIVE_BYTES, FILE_BYTES
from scanners.snapshot import blob_hash


def blobs_in(
    archive: IO[bytes], wanted: Iterable[str], expanded_limit: int = EXPANDED_ARCHIVE_BYTES
) -> Iterator[tuple[str, bytes]]:
    """The wanted blobs that the archive holds, as far as it is whole and within the limit."""
    missing = set(wanted)
    with (
        suppress(tarfile.TarError, EOFError, zlib.error, gzip.BadGzipFile),
        tarfile.open(fileobj=archive, mode="r:gz") as tar,
    ):
        while missing and (member := tar.next()) and member.offset_data + member.size <= expanded_limit:
            tar.members.clear()  # type: ignore[attr-defined]  # It would keep every header.
            file = tar.extractfile(member) if member.isreg() and member.size <= 2 * FILE_BYTES else None
            for sha, content in _as_stored(file.read()) if file else ():
                if sha in missing:
                    missing.remove(sha)
                    yield sha, content


def _as_stored(content: bytes) -> Iterator[tuple[str, bytes]]:
    """The content, and what it was if `eol=crlf` rewrote it."""
    yield blob_hash(content), content
    if b"\r\n" in content:
        restored = content.replace(b"\r\n", b"\n")
        yield blob_hash(restored), restored
