import pytest

from scanners import suppression
from scanners.change import FileChange
from scanners.model import Place
from scanners.snapshot import MemorySnapshot
from tests.reports import row

IGNORE = "complexity-bot: ignore[CX-1] five at most"


def judge(source, **fields):
    """The verdict on a row at the line that holds SITE."""
    line = next(number for number, text in enumerate(source.split("\n"), 1) if "SITE" in text)
    (judged,) = suppression.apply([row(path="a", line=line, end_line=line, **fields)], MemorySnapshot({"a": source}))
    return judged


@pytest.mark.parametrize(
    "source",
    [
        f"SITE  # {IGNORE}",
        f"SITE('it') // {IGNORE}\r\n",
        f"fn f<'a>(x: &'a T) {{ SITE }} // {IGNORE}",
        f"# {IGNORE}\nSITE",
        f"  /* {IGNORE} */\n\n  // more words\nSITE",
        f"{{/* {IGNORE} */}}\nSITE",
        f"/**\n * {IGNORE}\n */\nSITE",
        f"-- {IGNORE}\nSITE",
        f'run("""SITE -- {IGNORE}\n""")',
        "SITE # Complexity-Bot: ignore [cx-5, CX-1]: five at most",
    ],
)
def test_a_comment_on_or_above_the_line_silences_the_row(source):
    judged = judge(source)
    assert (judged.status, judged.reason) == ("suppressed", "five at most")


@pytest.mark.parametrize(
    "source",
    [
        f"other()  # {IGNORE}\nSITE",
        f"# {IGNORE}\nother()\nSITE",
        f"SITE\n# {IGNORE}",
        f'SITE("# {IGNORE}")',
        "SITE  # complexity-bot: ignore[CX-2] another class",
    ],
)
def test_other_comments_and_strings_do_not(source):
    assert judge(source).status == "finding"


def test_a_comment_on_the_loop_counts_and_one_on_the_entry_point_does_not():
    source = f"for x in y:  # {IGNORE}\n  pass\n  SITE"
    assert judge(source, related=(Place("loop", "a", 1),)).status == "suppressed"
    assert judge(source, related=(Place("entry", "a", 1),)).status == "finding"


@pytest.mark.parametrize(
    ("comment", "mistake"),
    [
        ("ignore[CX-1] */", "gives no reason"),
        ("ignore it is small", "names no class"),
        ("ignore[CX1] x", "`CX1` is not"),
        ("ignore[CX-5] x", "on line 1 has no effect: it names CX-5, and this row is CX-1."),
        ("ingore[CX-1] x", "on line 1 has no effect: `ingore` is neither `ignore` nor `size`."),
        ("disable-next-line", "`disable-next-line` is neither"),
        ("sise known <= 12", "`sise` is neither"),
        ("Size known <= 12", "must start with `complexity-bot: size`"),
    ],
)
def test_a_faulty_comment_silences_nothing_and_the_row_says_why(comment, mistake):
    judged = judge(f"SITE /* complexity-bot: {comment}")
    assert judged.status == "finding"
    assert mistake in judged.reason


@pytest.mark.parametrize("start", ["complexity-bot", "complexitybot:", "complexity_bot:", "complexity-bot :"])
def test_a_misspelt_address_is_pointed_out(start):
    assert "must start with `complexity-bot: ignore`" in judge(f"SITE # {start} ignore[CX-1] few").reason


@pytest.mark.parametrize("comment", ["complexity-bot: this is slow", "complexity-bot ignores this", "complexity-bot"])
def test_prose_about_the_bot_gets_no_remark(comment):
    assert judge(f"SITE # {comment}").reason == row().reason


def test_a_comment_for_another_row_on_the_line_gets_no_remark():
    rows = [row(path="a", line=1, end_line=1, defect=defect) for defect in ("CX-1", "CX-5")]
    silenced, other = suppression.apply(rows, MemorySnapshot({"a": f"SITE # {IGNORE}"}))
    assert (silenced.status, other) == ("suppressed", rows[1])


def test_a_closed_row_stays_closed():
    assert judge(f"SITE # {IGNORE}", status="refuted").status == "refuted"


def test_only_comments_that_the_change_adds_are_listed():
    base = MemorySnapshot({"old.py": f"a()  # {IGNORE}\n"})
    head = MemorySnapshot(
        {"new.py": f"\na()  # {IGNORE}\nb()  # complexity-bot: ignore[RC-1] trusted\n", "x.py": b"\0\0\1"}
    )
    changes = [FileChange("new.py", "old.py", None), FileChange("x.py", None, None), FileChange(None, "gone.py", None)]
    assert suppression.added(head, base, changes) == ["Suppression added at `new.py:3`, `ignore[RC-1]`: trusted"]
