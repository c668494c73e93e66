import pytest

from scanners.cost.facts import Project
from scanners.engine.remedies import remedy_of
from scanners.lanes.sql import recursive_queries
from scanners.model import Fix, Row, Span, Target
from scanners.proof import prove
from scanners.snapshot import MemorySnapshot

DOWN = "SELECT id FROM teams WHERE id = {start} UNION {all} SELECT t.id FROM teams t JOIN walk w ON t.parent_id = w.id"


def proof_of(body, path="query.sql", around="{}", defect="RC-2"):
    source = around.replace("{}", f"WITH RECURSIVE walk AS ({body}) SELECT * FROM walk")
    [query] = recursive_queries(source.encode(), embedded=not path.endswith(".sql"))
    target = Target("sql", "cte", None, None, Span(path, query.start, query.end))
    row = Row(defect, "finding", "high", path, 1, 1, "f", "m", Fix("Add a guard."), target=target)
    return prove([row], Project.of(MemorySnapshot({path: source})), remedy_of, lambda files, row: False)[0].proof


@pytest.mark.parametrize(
    ("body", "path", "around"),
    [
        (DOWN.format(start="start_id", all="ALL"), "query.sql", "{}"),
        (DOWN.format(start="${id}", all="ALL"), "app.ts", "const rows = sql`{}`;"),
        (DOWN.format(start="%(id)s", all="ALL"), "app.py", 'cursor.execute("""{}""")'),
        (
            "SELECT c.*, ARRAY[c.id] AS path FROM shop.categories c WHERE c.id = $1 AND c.state = 'live' UNION ALL "
            "SELECT p.*, w.path || p.id FROM shop.categories p JOIN walk w ON p.id = w.parent_id "
            "WHERE p.deleted_at IS NULL AND p.shop_id = w.shop_id",
            "query.sql",
            "{}",
        ),
        (
            "SELECT dst, 1 AS hops FROM edges WHERE src = ? UNION "
            "SELECT e.dst, hops + 1 FROM edges e JOIN walk ON e.src = walk.dst JOIN nodes n ON n.id = e.dst",
            "query.sql",
            "{}",
        ),
    ],
)
def test_an_unguarded_query_does_not_end_on_two_rows(body, path, around):
    proof = proof_of(body, path, around)
    assert proof.kind == "counted", proof.text
    assert "two-row cycle" in proof.text


def test_a_query_that_drops_duplicates_is_not_counted():
    assert proof_of(DOWN.format(start=1, all="")).text.startswith("Not counted: the query ran")


def test_shared_paths_multiply_the_rows():
    body = "SELECT dst FROM edges WHERE src = 1 UNION ALL SELECT e.dst FROM edges e JOIN walk w ON e.src = w.dst"
    assert [run.count for run in proof_of(body, defect="RC-3").runs] == [3, 53, 608]


@pytest.mark.parametrize("call", ["load_extension('x')", "zeroblob(1000000000)", "pg_sleep(9)"])
def test_only_plain_functions_may_run(call):
    proof = proof_of(DOWN.format(start=1, all="ALL") + f" WHERE {call} IS NOT NULL")
    assert proof.text == "Not run: the query does not translate to SQLite."
