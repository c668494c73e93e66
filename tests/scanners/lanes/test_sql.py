import subprocess
import sys

import pytest

from scanners.lanes.sql import recursive_queries, self_references

DOWN = "SELECT c.id FROM folders c JOIN t ON c.parent_id = t.id"
DOWN_COUNTING = "SELECT c.id, t.depth + 1 FROM folders c JOIN t ON c.parent_id = t.id"
DOWN_WITH_PATH = "SELECT c.id, t.path || c.id FROM folders c JOIN t ON c.parent_id = t.id"
START = "SELECT id FROM folders WHERE id = $1"
START_COUNTING = "SELECT id, 0 AS depth FROM folders WHERE id = $1"
START_WITH_PATH = "SELECT id, ARRAY[id] AS path FROM folders WHERE id = $1"
EDGES = (
    "SELECT to_id, 1 AS depth FROM edges WHERE from_id = ? {} "
    "SELECT e.to_id, t.depth + 1 FROM edges e JOIN t ON e.from_id = t.to_id WHERE t.depth < {}"
)


def only(text, embedded=False):
    (query,) = recursive_queries(text.encode(), embedded)
    return query


def walk(body, after="SELECT * FROM t"):
    return only(f"WITH RECURSIVE t AS ({body}) {after};")


@pytest.mark.parametrize(
    ("body", "defect"),
    [
        (f"{START} UNION ALL {DOWN}", "RC-2"),
        (f"{START_COUNTING} UNION {DOWN_COUNTING}", "RC-2"),
        (f"{START_COUNTING} UNION ALL {DOWN_COUNTING} WHERE t.depth >= 0", "RC-2"),
        (f"{START_WITH_PATH} UNION ALL {DOWN_WITH_PATH}", "RC-2"),
        ("SELECT * FROM folders WHERE id = 1 UNION ALL SELECT f.* FROM folders f, t WHERE f.id = t.parent_id", "RC-2"),
        (f"SELECT id FROM folders WHERE parent_id IS NOT NULL UNION ALL {DOWN}", "RC-2"),
        (f"SELECT id FROM folders WHERE deleted_at IS NULL UNION ALL {DOWN}", "RC-2"),
        (EDGES.format("UNION ALL", 50), "RC-3"),
        ("SELECT kids FROM n UNION ALL SELECT c.kids FROM n c, t, json_each(t.kids) k WHERE c.id = k.value", "RC-2"),
        (
            "SELECT name, base FROM roles WHERE name = ? AND org_id = ? UNION ALL "
            "SELECT r.name, r.base FROM roles r JOIN t ON r.name = t.base WHERE r.rank < t.rank",
            "RC-3",
        ),
        ("SELECT 1 AS n UNION ALL SELECT n + 1 FROM t", "RC-4"),
    ],
)
def test_defects(body, defect):
    query = walk(body)
    assert (query.defect, query.closed_by, query.unreadable) == (defect, None, "")


@pytest.mark.parametrize(
    ("body", "guard"),
    [
        (f"{START} UNION {DOWN}", "UNION"),
        (f"{START_COUNTING} UNION ALL {DOWN_COUNTING} WHERE depth < :most", "depth bound"),
        (f"{START_COUNTING} UNION ALL {DOWN_COUNTING} AND 20 > t.depth", "depth bound"),
        (f"{START_WITH_PATH} UNION ALL {DOWN_WITH_PATH} WHERE NOT c.id = ANY(t.path)", "path"),
        (f"{START_WITH_PATH} UNION ALL {DOWN_WITH_PATH} WHERE c.id <> ALL(path)", "path"),
        (f"{START_WITH_PATH} UNION ALL {DOWN_WITH_PATH} WHERE cardinality(t.path) < 9", "depth bound"),
        (
            "SELECT id, ARRAY[id] AS path, false AS looped FROM folders UNION ALL SELECT c.id, path || c.id, "
            "c.id = ANY(path) FROM folders c JOIN t ON c.parent_id = t.id WHERE NOT looped",
            "looped",
        ),
        (
            "SELECT f.*, 0 AS depth FROM `folders` f UNION ALL "
            "SELECT c.*, t.depth + 1 FROM `folders` c JOIN t ON c.parent_id = t.id WHERE t.depth < 9",
            "depth bound",
        ),
        (f"SELECT id FROM folders WHERE parent_id IS NULL AND team = %s UNION ALL {DOWN}", "rows with no"),
        (f"{START} UNION ALL {DOWN} AND c.id > t.id", "strictly"),
        (f"{START} UNION ALL {DOWN} WHERE c.id <> $1", "first row"),
        (f"{START} UNION ALL {DOWN} LIMIT 1000", "LIMIT"),
        ("SELECT 1 AS n UNION ALL SELECT n + 1 FROM t WHERE n < 10", "stop condition"),
        (EDGES.format("UNION", 50), "depth bound"),
        (EDGES.format("UNION ALL", 3), "depth bound"),
        (EDGES.format("UNION ALL", "50 AND e.kind = 'parent'"), "depth bound"),
    ],
)
def test_guards(body, guard):
    query = walk(body)
    assert query.defect is None
    assert guard in query.closed_by.words


def test_clauses_after_the_body():
    body = f"{START} UNION ALL {DOWN}"
    assert "CYCLE" in walk(body, "CYCLE id, kind SET looped USING path SELECT * FROM t").closed_by.words
    assert "LIMIT" in walk(body, "SELECT * FROM t LIMIT 10").closed_by.words
    assert walk(body, "SELECT * FROM t ORDER BY id LIMIT 10").defect == "RC-2"


def test_a_dialect_without_the_word_stops_by_itself_unless_told_not_to():
    query = f"WITH t AS ({START} UNION ALL {DOWN}) SELECT * FROM t".replace("folders", "[dbo].[Folders]")
    assert "100 levels" in only(query).closed_by.words
    assert only(f"{query} OPTION (MAXRECURSION 0)").defect == "RC-2"


def test_names_the_place_the_routine_and_the_edge():
    text = f"""-- It's é: WITH RECURSIVE t AS ({START} UNION ALL {DOWN})
    CREATE VIEW other AS SELECT 1;
    CREATE OR REPLACE FUNCTION app.above(start int) RETURNS SETOF int AS $$ BEGIN PERFORM 1; RETURN QUERY
      WITH RECURSIVE seed AS (SELECT 1 UNION SELECT 2), up(id, parent) AS (
        SELECT id, "parentId" FROM "Team" UNION ALL SELECT p.id, p."parentId" FROM "Team" p JOIN up ON p.id = up.parent
      ) SELECT id FROM up; END $$;"""
    query = only(text)
    assert (query.name, query.routine, query.table, query.column) == ("up", "above", "Team", "parentId")
    assert text.encode()[query.start : query.end].startswith(b"WITH RECURSIVE seed")
    assert text.encode()[query.start : query.end].endswith(b"up.parent\n      )")


HOSTS = [
    'q = f"""\n  WITH RECURSIVE t AS (\n {start} {{x}} UNION ALL {step}) SELECT * FROM t"""',
    'q = ("WITH RECURSIVE t AS ("\n  "{start} %(id)s "  # the team\'s root\n  "UNION ALL {step}) SELECT * FROM t")',
    "db.query(`WITH RECURSIVE t AS ({start} ${{ids[`a`]}} UNION ALL {step}) SELECT * FROM t`)",
    'String q = "WITH RECURSIVE t AS (" +\n "{start} " + id("a") + " UNION ALL " +\n "{step}) SELECT * FROM t";',
    'b.append("WITH RECURSIVE t AS ({start} ").append(id).append(" UNION ALL");\nb.append(" {step}) SELECT 1");',
    "q := `\n WITH RECURSIVE t AS ({start} ` + id + ` UNION ALL {step}) SELECT * FROM t`\nreturn q",
    "sql = <<~SQL\n  WITH RECURSIVE t AS ({start} #{{id.to_i}} UNION ALL {step})\n  SELECT * FROM t\nSQL\nend",
    "$q = 'WITH RECURSIVE t AS ({start} ' . $this->id . ' AND a = \\'b\\' UNION ALL {step}) SELECT * FROM t';",
    '$q = "\n WITH RECURSIVE t AS ({start} $id UNION ALL {step}) SELECT * FROM t";',
    "fn f<'a>(x: &'a str) {{ query(r#\"WITH RECURSIVE t AS ({start} $1 UNION ALL {step}) SELECT * FROM t\"#) }}",
    'let q = "WITH RECURSIVE t AS (\\\n {start} ?1 \\\n UNION ALL {step})\\n SELECT * FROM t";',
    'var q = @"\n WITH RECURSIVE t AS ({start} @id AND ""Kind"" = 1 UNION ALL {step}) SELECT * FROM t";',
]


@pytest.mark.parametrize("host", HOSTS)
def test_sql_in_a_program(host):
    start = "SELECT id, 0 AS depth FROM folders WHERE id ="
    open_walk = host.format(start=start, step=DOWN_COUNTING)
    query = only(open_walk, embedded=True)
    assert (query.defect, query.start) == ("RC-2", open_walk.index("WITH"))
    assert "depth" in only(host.format(start=start, step=f"{DOWN_COUNTING} WHERE t.depth < 9"), True).closed_by.words


@pytest.mark.parametrize(
    "comment", ["// {}", "x = 1  # {}", "/*\n{}\n*/", "/**\n * {}\n */", 'def f():\n    """Runs\n    {}\n    """']
)
def test_comments_are_not_queries(comment):
    text = comment.format(f"WITH RECURSIVE t AS ({START} UNION ALL {DOWN}) SELECT 1")
    assert recursive_queries(text.encode(), embedded=True) == []


@pytest.mark.parametrize("hidden", ["${guard}", "WHERE ${guard}"])
def test_a_clause_filled_in_at_run_time_may_be_the_guard(hidden):
    query = only(f"q(`WITH RECURSIVE t AS ({START_COUNTING} UNION ALL {DOWN_COUNTING} {hidden}) SELECT 1`)", True)
    assert query.defect is None
    assert "run time" in query.unreadable


def test_broken_sql_is_unreadable():
    assert walk("SELECT FROM FROM UNION ALL t ) ((").unreadable
    assert only("WITH RECURSIVE t AS (SELECT 1 UNION ALL").unreadable


def test_a_flood_of_statements_is_cut_short_and_says_so():
    queries = recursive_queries(b"WITH RECURSIVE t AS (SELECT 1 UNION SELECT 2) SELECT 1;" * 600, embedded=False)
    assert [query.unreadable for query in queries] == ["the file has more than 500 WITH statements"]


def test_self_references():
    text = b"""CREATE TABLE IF NOT EXISTS app.folders (
        id int PRIMARY KEY, size numeric(8, 2), -- the owner's, REFERENCES folders
        team_id int REFERENCES teams (id),
        parent_id numeric(8, 0) NULL REFERENCES app.folders (id),
        CONSTRAINT fk FOREIGN KEY (team_id, "copyOf") REFERENCES "folders" (team_id, id));
    ALTER TABLE ONLY teams ADD COLUMN lead_id int REFERENCES teams;"""
    found = self_references(text)
    assert [(each.table, each.column) for each in found] == [
        ("folders", "parent_id"),
        ("folders", "copyOf"),
        ("teams", "lead_id"),
    ]
    assert text[found[0].offset :].startswith(b"parent_id")


def test_sqlglot_is_loaded_only_for_a_recursive_query():
    code = (
        "import sys; from scanners.lanes.sql import recursive_queries as find;"
        "find(b'WITH a AS (SELECT 1 UNION ALL SELECT 2) SELECT 1', False); print('sqlglot' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "False\n"
