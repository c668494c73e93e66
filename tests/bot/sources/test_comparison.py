import pytest

from bot.sources import SourceError
from bot.sources.comparison import compare, staged
from bot.sources.git import Git
from scanners.change import Edit, FileChange
from tests.repos import Repo

LINES = "".join(f"line_{number} = {number}\n" for number in range(1, 21))
EDITED = LINES.replace("line_5 = 5\n", "a = 1\nb = 2\n").replace("line_15 = 15\n", "")
EDITS = (Edit(5, 1, 5, 2), Edit(15, 1, 16, 0))


@pytest.fixture
def repo(tmp_path):
    return Repo(tmp_path / "repo")


def changes(repo, revisions=None):
    return set(compare(Git.around(repo.path), revisions).changes)


def test_edits_renames_additions_and_deletions(repo):
    repo.commit({"a.py": LINES, "from.py": LINES.upper(), "same.py": "same\n", "gone.py": "gone\n"})
    moved = {"from.py": None, "to.py": LINES.upper() + "end\n", "same.py": None, "moved.py": "same\n"}
    repo.commit({"a.py": EDITED, "gone.py": None, "new.py": "new"} | moved)
    assert changes(repo, "HEAD^!") == {
        FileChange("a.py", "a.py", EDITS),
        FileChange("to.py", "from.py", (Edit(21, 0, 21, 1),)),
        FileChange("moved.py", "same.py", ()),
        FileChange(None, "gone.py", (Edit(1, 1, 1, 0),)),
        FileChange("new.py", None, (Edit(1, 0, 1, 1),)),
    }


@pytest.mark.parametrize("path", ["é.py", "x b/y.py", "-p.py", ":(glob).py"])
def test_odd_paths_keep_their_edits(repo, path):
    repo.commit({path: LINES})
    repo.commit({path: EDITED})
    assert changes(repo, "HEAD^..") == {FileChange(path, path, EDITS)}


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.replace(" = ", "\x0c\r\u2028").encode(),
        lambda text: text.replace("=", "é").encode("latin-1"),
        lambda text: text.replace("a = 1", "diff --git a/a.py b/a.py").replace("b = 2", "++ b/x").encode(),
    ],
    ids=["crlf", "other line breaks", "latin-1", "a diff in the file"],
)
def test_line_numbers_stay_gits(repo, save):
    repo.commit({"a.py": save(LINES)})
    repo.commit({"a.py": save(EDITED)})
    assert changes(repo, "HEAD^..HEAD") == {FileChange("a.py", "a.py", EDITS)}


def test_without_a_usable_patch_the_file_is_still_listed(repo):
    repo.commit({"wide.py": LINES.encode("utf-16"), 'quo"te.py': LINES, "link.py": "x\n"})
    repo.write({"link.py": None})
    (repo.path / "link.py").symlink_to("wide.py")
    repo.commit({"wide.py": EDITED.encode("utf-16"), 'quo"te.py': EDITED})
    assert changes(repo, "HEAD^..HEAD") == {
        FileChange(path, path, None) for path in ("wide.py", 'quo"te.py', "link.py")
    }


def test_the_users_diff_configuration_changes_nothing(repo):
    for key, value in {"diff.noprefix": "true", "color.ui": "always", "diff.external": "false"}.items():
        repo.git("config", key, value)
    repo.commit({"a.py": LINES})
    repo.commit({"a.py": EDITED})
    assert changes(repo, "HEAD^..HEAD") == {FileChange("a.py", "a.py", EDITS)}


def test_three_dots_start_at_the_merge_base_and_two_at_the_left_side(repo):
    repo.commit({"a.py": "1"})
    repo.git("switch", "--quiet", "--create", "feature")
    repo.commit({"feature.py": "feature"})
    repo.git("switch", "--quiet", "main")
    repo.commit({"main.py": "main"})
    assert {change.path for change in changes(repo, "main...feature")} == {"feature.py"}
    assert {change.path for change in changes(repo, "main..feature")} == {"feature.py", None}
    assert "main.py" in compare(Git.around(repo.path), "main...feature").authority.paths()


def test_the_default_is_all_work_since_the_default_branch(repo):
    repo.commit({"a.py": LINES, "src/moved.py": "m", ".gitignore": "ignored.py"})
    repo.git("switch", "--quiet", "--create", "feature")
    repo.commit({"committed.py": "c"})
    repo.write({"a.py": EDITED, "untracked.py": "u", "ignored.py": "i", "src/moved.py": None, "lib/moved.py": "m"})
    sides = compare(Git.around(repo.path / "lib"), None)
    assert {(change.path, change.old_path) for change in sides.changes} == {
        ("a.py", "a.py"),
        ("committed.py", None),
        ("untracked.py", None),
        ("lib/moved.py", "src/moved.py"),
    }
    assert sides.head.read("a.py").decode() == EDITED


def test_staged_reads_the_index_even_before_the_first_commit(repo):
    repo.write({"a.py": "staged\n", "b.py": "untracked\n"})
    repo.git("add", "a.py")
    repo.write({"a.py": "edited since\n"})
    sides = staged(Git.around(repo.path))
    assert [change.path for change in sides.changes] == ["a.py"]
    assert (sides.head.read("a.py"), sides.base.paths()) == (b"staged\n", [])


def test_a_staged_merge_is_not_blamed_for_the_other_branch(repo):
    repo.commit({"a.py": "1"})
    repo.git("switch", "--quiet", "--create", "other")
    repo.commit({"theirs.py": "theirs"})
    repo.git("switch", "--quiet", "main")
    repo.git("merge", "--quiet", "--no-ff", "--no-commit", "other")
    repo.write({"a.py": "2"})
    repo.git("add", "a.py")
    assert [change.path for change in staged(Git.around(repo.path)).changes] == ["a.py"]


@pytest.mark.parametrize("revisions", ["nope", "nope..HEAD", "HEAD...nope", "--output=x..HEAD", "HEAD:a.py", "^HEAD"])
def test_a_bad_revision_is_named(repo, revisions):
    repo.commit({"a.py": "1"})
    with pytest.raises(SourceError, match="no such commit"):
        changes(repo, revisions)


def test_shallow_and_bare_clones_say_what_is_missing(repo, tmp_path):
    repo.commit({"a.py": "1"})
    repo.commit({"a.py": "2"})
    repo.git("clone", "--quiet", "--bare", "--depth=1", repo.path.as_uri(), tmp_path / "clone")
    git = Git.around(tmp_path / "clone")
    with pytest.raises(SourceError, match="shallow"):
        compare(git, "HEAD^..HEAD")
    with pytest.raises(SourceError, match="give a range"):
        compare(git, None)
