import pytest

from scanners import suppression
from scanners.change import FileChange
from scanners.engine import scan
from scanners.options import Options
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
        ("<= 2 million", 2_000_000),
        ("<= 1.5 Thousand rows", 1_500),
        ("<= 4.35k", 4_350),
        ("<= 2 M", 2_000_000),
        ("<= 10'000", 10_000),
        ("<= 10\u202f000", 10_000),
        ("<= 200, checked upstream", 200),
        ("<= 12 months */", 12),
        ("<= 12 */", 12),
        ("<= 12 -->", 12),
        ("<= 50 (2 a week)", 50),
        *((f"<= {each}", None) for each in ("10.000", "1.000.000", "1.500k", "1,5k", "10.5", "10, 000", "1,0000")),
        *((f"<= {each}", None) for each in ("2 mil", "2 m", "2 Millionen", "2 hundred thousand", "5 MB", "2 dozen")),
        *((f"<= {each}", None) for each in ("10**6", "10^6", "2 * LIMIT", "1 << 20", "12 x 30", "12 + extras")),
        *((f"<= {each}", None) for each in ("10-5000", "10 to 5000", "10 or more", "2 thousand million", "1e999")),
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


@pytest.mark.parametrize(
    ("comment", "mistake"),
    [
        ("knwon <= 12", "this function has no `knwon`, but it has `known`"),
        ("len(known) <= 12", "it should name `known` itself, not its length"),
        ("known <= 10.000", "it gives no plain limit such as `<= 10,000`"),
        ("<= 12", "it names no collection, as in `size members <= 200`"),
        ("known <= 2 million", None),
        ("extra <= 12", None),
    ],
)
def test_a_row_that_stays_says_what_is_wrong_with_the_comment(comment, mistake):
    source = f"""\
def unknown(used: list, known: list, extra: list):
    # complexity-bot: size {comment}
    return [code for code in used if code not in known] + extra

@app.post("/é")
def view(request):
    return unknown(request.json["used"], request.json["known"], [])
"""
    [row] = scan(MemorySnapshot({"app.py": source}), Options(proof=False)).rows
    assert row.status == "finding"
    assert row.reason == (f"The size comment on line 2 has no effect: {mistake}." if mistake else "")


@pytest.mark.parametrize(("limit", "enough"), [("1M", "1 item"), ("5M", "1 item"), ("500k", "2 items")])
def test_a_large_limit_passes_the_budget_from_one_item_at_the_least(limit, enough):
    source = f"""\
def unknown(used: list, known: list):  # complexity-bot: size known <= {limit}
    return [code for code in used if code not in known]
"""
    [row] = scan(MemorySnapshot({"app.py": source}), Options(proof=False, assume_reachable=True)).rows
    assert row.sizes.removesuffix(".").endswith(f"from {enough}")
