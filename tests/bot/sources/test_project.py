import os

import pytest

from bot.sources import SourceError
from bot.sources.project import locate
from scanners.settings import SETTINGS_PATH
from scanners.snapshot import Unreadable
from tests.repos import Repo, write

IGNORING = {
    ".gitignore": "*.log\n/out/\n!\n",
    "a.py": "a",
    "a.log": "",
    "out/b.py": "",
    "src/.gitignore": "!keep.log\r\nlocal.py\r\n",
    "src/keep.log": "",
    "src/local.py": "",
    "src/out/c.py": "",
}
MONOREPO = {"app/views.py": "", "app/lib.py": "", "web/package.json": "{}", "web/src/a.ts": ""}


@pytest.mark.parametrize("in_git", [True, False])
def test_ignored_files_are_left_out_with_or_without_git(tmp_path, in_git):
    if in_git:
        Repo(tmp_path)
    write(tmp_path, IGNORING)
    assert locate(tmp_path).snapshot.paths() == [".gitignore", "a.py", "src/.gitignore", "src/keep.log", "src/out/c.py"]


def test_a_deleted_file_is_not_listed(tmp_path):
    repo = Repo(tmp_path)
    repo.commit({"a.py": "", "b.py": ""})
    repo.write({"a.py": None})
    assert locate(tmp_path).snapshot.paths() == ["b.py"]


def test_links_pipes_and_paths_outside_are_never_read(tmp_path):
    write(tmp_path, {"outside/a.py": "", "project/a.py": ""})
    (tmp_path / "project/link.py").symlink_to("../outside/a.py")
    (tmp_path / "project/folder").symlink_to("../outside")
    os.mkfifo(tmp_path / "project/pipe.py")
    snapshot = locate(tmp_path / "project").snapshot
    assert snapshot.paths() == ["a.py", "folder", "link.py", "pipe.py"]
    causes = {"link.py": "symbolic link", "pipe.py": "not a regular file", "../outside/a.py": "no such file"}
    for path, cause in causes.items():
        with pytest.raises(Unreadable, match=cause):
            snapshot.read(path)


@pytest.mark.parametrize("part", ["app", "app/lib.py", "web/src"])
def test_a_part_of_a_repository_still_sees_the_whole(tmp_path, part):
    Repo(tmp_path).commit(MONOREPO)
    source = locate(tmp_path / part)
    assert (source.snapshot.paths(), source.only) == (sorted(MONOREPO), (part,))


def test_a_folder_with_a_manifest_is_its_own_root(tmp_path):
    Repo(tmp_path).commit(MONOREPO, "Start")
    source = locate(tmp_path / "web")
    assert (source.snapshot.paths(), source.only, source.prefix) == (["package.json", "src/a.ts"], (), "web/")
    assert [commit.subject for commit in source.history.recent_commits("src/a.ts", 1)] == ["Start"]


def test_unless_the_repository_has_settings_for_the_whole(tmp_path):
    Repo(tmp_path).commit(MONOREPO | {SETTINGS_PATH: ""})
    assert locate(tmp_path / "web").only == ("web",)


def test_an_ignored_folder_is_scanned_when_it_is_named(tmp_path):
    Repo(tmp_path).commit(IGNORING)
    assert locate(tmp_path / "out").snapshot.paths() == ["b.py"]


def test_outside_git_a_file_belongs_to_the_nearest_manifest_or_stands_alone(tmp_path):
    write(tmp_path, MONOREPO)
    assert locate(tmp_path / "web/src/a.ts").only == ("src/a.ts",)
    assert locate(tmp_path / "app/lib.py").snapshot.paths() == ["lib.py"]


def test_a_missing_path_is_named(tmp_path):
    with pytest.raises(SourceError, match="absent: no such file or folder"):
        locate(tmp_path / "absent")
