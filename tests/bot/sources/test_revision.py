import multiprocessing
from concurrent.futures import ThreadPoolExecutor

import pytest

from bot.sources import SourceError, blobs
from bot.sources.comparison import compare
from bot.sources.git import Git, GitHistory
from bot.sources.revision import GitSnapshot
from scanners.change import FileChange
from scanners.snapshot import Unreadable, blob_hash
from tests.repos import Repo

MANY = {f"src/{number}.py": f"x = {number}\n".encode() * 300 for number in range(150)}


def head_of(path):
    return GitSnapshot(Git.around(path), "HEAD")


def test_files_are_read_byte_for_byte_from_a_bare_repository(tmp_path):
    files = {"a b/é\t\n.py": b"\xff\r\n\0", "empty": b"", "z.py": b"no last line end"}
    repo = Repo(tmp_path / "work")
    repo.commit(files)
    repo.git("clone", "--quiet", "--bare", ".", tmp_path / "bare")
    snapshot = head_of(tmp_path / "bare")
    assert snapshot.paths() == sorted(files)
    assert {path: snapshot.read(path) for path in files} == files
    assert snapshot.digest("z.py") == blob_hash(files["z.py"])


def test_what_has_no_content_says_why(tmp_path, monkeypatch):
    monkeypatch.setattr(blobs, "MAX_FILE_BYTES", 100)
    repo = Repo(tmp_path)
    (tmp_path / "link.py").symlink_to("a.py")
    sha = repo.commit({"a.py": "a", "huge.py": "x" * 101, "z.py": "z"})
    repo.git("update-index", "--add", "--cacheinfo", f"160000,{sha},vendor")
    repo.git("commit", "--quiet", "--message", "Add a submodule")
    snapshot = head_of(tmp_path)
    snapshot.prefetch([*snapshot.paths(), "absent"])
    causes = {"link.py": "symbolic link", "vendor": "submodule", "huge.py": "larger than", "absent": "no such file"}
    for path, cause in causes.items():
        with pytest.raises(Unreadable, match=cause):
            snapshot.read(path)
    assert snapshot.read("z.py") == b"z"


def test_a_partial_clone_is_read_as_far_as_it_goes_and_fetches_nothing(tmp_path):
    origin = Repo(tmp_path / "origin")
    origin.git("config", "uploadpack.allowFilter", "true")
    origin.commit({"big.py": "x = 1\n" * 500, "old.py": "y = 1\n" * 500, "small.py": "a\n"})
    origin.commit({"big.py": "x = 2\n" * 500, "old.py": None, "new.py": "y = 1\n" * 501, "small.py": "b\n"})
    clone = tmp_path / "clone"
    origin.git("clone", "--quiet", "--bare", "--filter=blob:limit=1k", origin.path.as_uri(), clone)
    objects = sorted(clone.glob("objects/**/*"))
    sides = compare(Git.around(clone), "HEAD^..HEAD")
    sides.head.prefetch(sides.head.paths())
    assert FileChange("small.py", "small.py", None) in sides.changes
    assert (sides.base.read("small.py"), sides.head.read("small.py")) == (b"a\n", b"b\n")
    for snapshot in (sides.head, sides.base):
        with pytest.raises(Unreadable, match="missing git object"):
            snapshot.read("big.py")
    assert sorted(clone.glob("objects/**/*")) == objects


def test_threads_and_forks_do_not_mix_their_answers(tmp_path):
    Repo(tmp_path).commit(MANY)
    snapshot = head_of(tmp_path)
    snapshot.prefetch(list(MANY)[:70])

    def read_all(_=None):
        assert {path: snapshot.read(path) for path in MANY} == MANY

    children = [multiprocessing.get_context("fork").Process(target=read_all) for _ in range(2)]
    for child in children:
        child.start()
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(read_all, range(2)))
    for child in children:
        child.join()
    assert [child.exitcode for child in children] == [0, 0]
    read_all()


def test_history_lists_the_commits_of_one_file(tmp_path):
    repo = Repo(tmp_path)
    history = GitHistory(Git.around(tmp_path))
    assert history.recent_commits("*.py", 5) == []
    repo.commit({"*.py": "1"}, "First of two")
    repo.commit({"b.py": "1"})
    last = repo.commit({"*.py": "2"}, "Second")
    commits = history.recent_commits("*.py", 5)
    assert [commit.subject for commit in commits] == ["Second", "First of two"]
    assert commits[0].sha == last


def test_a_machine_without_git_is_told_so(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(SourceError, match="git could not be run"):
        Git.around(tmp_path)
