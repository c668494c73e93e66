"""A commit, read in the child process through the cache and the API."""

import pytest

from handlers import limits
from handlers.repository import AnalysisFailed, Revision
from tests.bot.isolation import analyses
from tests.standin.git import Link, Submodule

FILES = {f"src/part{number % 4}/m{number}.py": f"value = {number}\n" for number in range(20)}


async def read(bot, repo, function=analyses.read_all, *more):
    return await bot.repository(repo).analyst.run(function, Revision(repo.branches["main"]), *more)


async def test_one_tarball_fills_a_cold_cache_and_later_commits_fetch_only_what_is_new(github, bot):
    repo = github.repository(FILES)
    assert await read(bot, repo) == FILES
    assert (len(github.calls("tarball")), github.calls("blobs|graphql")) == (1, [])

    github.requests.clear()
    changed = {path: "changed = True\n" + FILES[path] for path in list(FILES)[:15]}
    repo.commit(changed)
    assert await read(bot, repo) == FILES | changed
    assert [each.template.rpartition("}/")[2] for each in github.requests] == ["git/trees/{tree_sha}", "/graphql"]


async def test_listing_paths_downloads_nothing(github, bot):
    assert await read(bot, github.repository(FILES), analyses.list_paths) == sorted(FILES)
    assert github.calls("tarball|blobs|graphql") == []


async def test_the_tree_is_the_truth_where_the_tarball_hides_or_rewrites_files(github, bot):
    attributes = "hidden* export-ignore\ncrlf.py eol=crlf\nstamped.py export-subst\n"
    texts = {"hidden.py": "a = 1\n", "crlf.py": "b = 2\n", "stamped.py": "c = '$Format:%H$'\n", "é ü.py": "d = 4\n"}
    repo = github.repository({".gitattributes": attributes, "hidden-latin.py": b"# caf\xe9\n", **texts})
    assert await read(bot, repo) == {".gitattributes": attributes, "hidden-latin.py": "# café\n", **texts}


async def test_entries_without_content_say_why(github, bot):
    entries = {"link.py": Link("a.py"), "vendor": Submodule("1" * 40), "big.py": "#" * (limits.FILE_BYTES + 1)}
    assert await read(bot, github.repository({"a.py": "", **entries})) == {
        "a.py": "",
        "big.py": "unreadable: larger than 2 MB",
        "link.py": "unreadable: symbolic link",
        "vendor": "unreadable: submodule",
    }


async def test_a_blob_that_github_lacks_costs_only_its_file(github, bot):
    repo = github.repository({"a.py": "a = 1\n"})
    github.fault("git/blobs", 404, times=9)
    assert await read(bot, repo) == {"a.py": "unreadable: missing git object"}
    assert len(github.calls("git/blobs")) == 1


async def test_a_failed_download_falls_back_on_blobs(github, bot):
    github.fault("codeload", 500)
    assert await read(bot, github.repository(FILES)) == FILES


async def test_files_that_no_scan_reads_come_in_bulk_when_prefetched(github, bot):
    files = {f"static/{number}.unknown": str(number) for number in range(30)}
    assert await read(bot, github.repository(files), analyses.read_in_bulk) == files
    assert github.calls("blobs|graphql") == []


async def test_a_truncated_tree_is_walked(github, bot):
    github.tree_limit = 6
    assert await read(bot, github.repository(FILES)) == FILES


@pytest.mark.parametrize(("limit", "cause"), [("TREE_ENTRIES", "more than 10 files"), ("SOURCE_BYTES", "MB of source")])
async def test_a_repository_past_a_limit_is_refused_before_any_download(github, bot, monkeypatch, limit, cause):
    monkeypatch.setattr(limits, limit, 10)
    with pytest.raises(AnalysisFailed, match=cause):
        await read(bot, github.repository(FILES))
    assert github.calls("tarball") == []


async def test_a_damaged_cache_is_mended(github, bot, tmp_path):
    repo = github.repository(FILES)
    await read(bot, repo)
    for file in [*tmp_path.glob("data/cache/*/*/*/trees/*"), *list(tmp_path.glob("data/cache/*/*/*/blobs/*"))[:3]]:
        file.write_bytes(b"torn")
    assert await read(bot, repo) == FILES


async def test_one_installations_cache_never_serves_another(github, bot):
    private = github.repository(FILES)
    await read(bot, private)
    stranger = github.repository({"other.py": ""}, name="stranger/shop", installation=2)
    with pytest.raises(AnalysisFailed, match="did not list the files"):
        await bot.repository(stranger).analyst.run(analyses.read_all, Revision(private.branches["main"]))


async def test_a_snapshot_works_in_forked_processes(github, bot):
    repo = github.repository({f"{size}.unknown": "x" * size for size in range(1, 6)})
    assert await read(bot, repo, analyses.read_from_forks) == [1, 2, 3, 4, 5]


async def test_history_lists_a_files_latest_commits(github, bot):
    repo = github.repository({"a b.py": "0"})
    shas = [
        repo.commit({path: text}, message=f"Set {text}\n\nBody")
        for path, text in zip(["a b.py", "c.py", "a b.py"], "123", strict=True)
    ]
    commits = await read(bot, repo, analyses.history_of, "a b.py")
    assert [(each.sha, each.subject) for each in commits] == [(shas[2], "Set 3"), (shas[0], "Set 1")]
