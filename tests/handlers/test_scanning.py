import random
from itertools import chain

import pytest

from handlers import scanning
from handlers.pulls import ChangedFile, Comparison
from handlers.suggestions import within_one_hunk
from scanners.change import parse_patch
from scanners.options import Options
from scanners.snapshot import MemorySnapshot
from tests.samples import SLOW_FUNCTION
from tests.standin.comment_routes import hunk_lines
from tests.standin.git import Git

LINES = ["", "a", "b", "b\r", "\f", "x\u2028y", "lone\rreturn", "-- a/x", "++ b/x", "@@ -1 +1 @@", "\\ No", "é", " "]


def edited_pair(chance):
    old = [chance.choice(LINES) + chance.choice(["", str(number)]) for number in range(chance.randrange(40))]
    new = list(old)
    for _ in range(chance.randint(1, 4)):
        start = chance.randint(0, len(new))
        new[start : start + chance.randrange(4)] = chance.choices(LINES, k=chance.randrange(4))
    return ["\n".join(lines) + chance.choice(["", "\n"]) for lines in (old, new)]


def lines_of(text):
    return text.removesuffix("\n").split("\n") if text else []


@pytest.mark.parametrize("seed", range(3))
def test_the_edits_read_from_gits_patches_turn_the_old_lines_into_the_new(tmp_path, seed):
    chance, git = random.Random(seed), Git.create(tmp_path / "repo")
    pairs = {f"{number}.py": edited_pair(chance) for number in range(200)}
    base = git.commit(None, {path: old for path, (old, _) in pairs.items()})
    files = git.changed_files(base, git.commit(base, {path: new for path, (_, new) in pairs.items()}))
    assert len(files) > 150
    for file in files:
        old, new = map(lines_of, pairs[file["filename"]])
        for edit in parse_patch(file["patch"]):  # In order, so each finds the lines before it already as in `new`.
            at = edit.new_start - 1
            assert old[:at] == new[:at], file["patch"]
            old[at : at + edit.old_count] = new[at : at + edit.new_count]
        assert old == new, file["patch"]
        commentable = {line for line in range(60) if within_one_hunk(file["patch"], line, line)}
        assert commentable == set(chain.from_iterable(hunk_lines(file["patch"])))


def test_past_the_limit_of_changed_files_coverage_is_partial_and_says_so(monkeypatch):
    monkeypatch.setattr(scanning, "CHANGED_FILES", 2)
    head = MemorySnapshot(dict.fromkeys(["tests/a.py", "b.py", "c.py", "d.py"], SLOW_FUNCTION))
    comparison = Comparison("", "", (ChangedFile("tests/a.py", None, "not a patch"),), complete=False)
    outcome = scanning.check_change(head, MemorySnapshot({}), comparison, Options(assume_reachable=True, proof=False))
    assert sorted(row.path for row in outcome.report.shown) == ["b.py", "c.py"]
    assert {each.state for each in outcome.report.coverage} == {"unreviewed"}
    assert outcome.report.not_read == ["d.py"]
    assert outcome.warnings == ("Only 2 changed source files were checked; that leaves 1.",)
