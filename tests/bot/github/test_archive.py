import io
import random
import tarfile

from bot.github.archive import blobs_in
from scanners.snapshot import blob_hash

FIRST, LAST = b"first\n", b"last\n"
WANTED = [blob_hash(FIRST), blob_hash(LAST)]


def tarball(*files):
    data = io.BytesIO()
    with tarfile.open(fileobj=data, mode="w:gz") as tar:
        for name, content in files:
            member = tarfile.TarInfo(name)
            member.size = len(content)
            tar.addfile(member, io.BytesIO(content))
    return data.getvalue()


def contents(data, **limits):
    return [content for _, content in blobs_in(io.BytesIO(data), WANTED, **limits)]


def test_only_wanted_content_is_taken_whatever_its_name():
    assert contents(tarball(("../../outside", FIRST), ("a", b"unwanted"), ("b", LAST), ("c", LAST))) == [FIRST, LAST]


def test_reading_stops_where_the_archive_expands_past_the_limit():
    data = tarball(("a", FIRST), ("zeros", bytes(1 << 20)), ("b", LAST))
    assert contents(data, expanded_limit=1 << 16) == [FIRST]


def test_a_cut_or_damaged_archive_gives_what_it_has():
    data = tarball(("a", FIRST), ("noise", random.Random(0).randbytes(1 << 18)), ("b", LAST))
    assert contents(data[: len(data) // 2]) == [FIRST]
    assert contents(b"<html>Not a tarball</html>") == contents(b"") == []
