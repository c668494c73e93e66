import os
import time

import pytest

from bot.cache import Cache
from scanners.snapshot import blob_hash

CONTENT = bytes(100_000)
SHA = blob_hash(CONTENT)


@pytest.fixture
def cache(tmp_path):
    """Repository N was last used N days ago."""
    cache = Cache(tmp_path)
    for repository in (1, 2, 3):
        cache.of(7, repository).write_blob(SHA, CONTENT)
        os.utime(cache.of(7, repository).folder, (0, time.time() - repository * 86_400))
    return cache


def kept(cache):
    return [repository for repository in (1, 2, 3) if cache.of(7, repository).read_blob(SHA)]


def test_pruning_keeps_the_latest_within_the_size(cache):
    cache.of(7, 3).touch()
    cache.prune(250_000, 30 * 86_400)
    assert kept(cache) == [1, 3]


def test_pruning_drops_what_is_idle(cache):
    cache.prune(10**9, 1.5 * 86_400)
    assert kept(cache) == [1]


def test_only_a_hash_can_name_a_file(cache):
    with pytest.raises(ValueError, match="not a git hash"):
        cache.of(7, 1).read_blob(f"../../2/blobs/{SHA}")
