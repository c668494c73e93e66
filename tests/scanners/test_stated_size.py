import pytest

from scanners import suppression
from scanners.change import FileChange
from scanners.snapshot import MemorySnapshot
from scanners.stated_size import stated_sizes
from tests.snippets import assert_marks


@pytest.mark.parametrize(
    ("written", "limit"),
    [
        ("<= 12", 12),
        ("< 12 one per month", 12),
        ("<= 200. Checked upstream", 200),
        ("<=10_000", 10_000),
        ("<= 10 000", 10_000),
        ("<= 10k", 10_000),
        ("<= 1e9", 10**9),
        ("<= 10x", None),
        ("<= 1,00", None),
        ("is small", None),
    ],
)
def test_a_limit_is_read_whole_or_not_at_all(written, limit):
    [stated] = stated_sizes(f"# complexity-bot: size known {written}\n".encode())
    assert (stated.name, stated.limit) == (b"known", limit)


def test_a_comment_holds_for_its_own_function_only():
    source = """
# complexity-bot: size known <= 12
def above(used: list, known: list):
    return [code for code in used if code not in known]  # want CX-1 refuted

def beside(used: list, known: list):
    return [code for code in used if code not in known]  # complexity-bot: size known <= 12 # want CX-1 refuted
def other(used: list, known: list):
    return [code for code in used if code not in known]  # want CX-1

@app.post("/x")
def view(request):
    used, known = request.json["used"], request.json["known"]
    return above(used, known), beside(used, known), other(used, known)
"""
    assert_marks({"app.py": source})


def test_one_that_a_change_adds_is_listed():
    head = MemorySnapshot({"a.py": "\n# complexity-bot: size known <= 5k\n"})
    added = suppression.added(head, MemorySnapshot({}), [FileChange("a.py", None, None)])
    assert added == ["Suppression added at `a.py:2`, `size known`: at most 5,000"]
