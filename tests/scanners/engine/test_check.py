from textwrap import dedent

from scanners.change import FileChange, parse_patch
from scanners.engine import check
from scanners.model import CLASSES
from scanners.options import Options
from tests.snippets import snapshot_of

VIEW = """\
from .lists import missing
from .limits import MOST

@app.get("/x")
def view():
    orders = list(Order.objects.all())
    wanted = list(Wish.objects.all()[:MOST])
    return missing(orders, wanted)
"""
LISTS = """\
def missing(rows, keys):
    return [row for row in rows if row not in keys]
"""
BASE = {"shop/views.py": "\n" + VIEW, "shop/lists.py": LISTS, "shop/limits.py": "MOST = 20\n"}
UNCAPPED = {**BASE, "shop/views.py": "\n" + VIEW.replace("[:MOST]", "")}


def checked(base, head, renames=None):
    renames = renames or {}
    changed = [
        path for path in sorted({*base, *head}) if base.get(path) != head.get(path) and path not in renames.values()
    ]
    changes = [
        FileChange(path if path in head else None, renames.get(path) or (path if path in base else None), None)
        for path in changed
    ]
    return check(snapshot_of(head), snapshot_of(base), changes, Options(proof=False))


def places(report):
    return [(row.path, row.line, row.defect, row.status) for row in report.shown]


def cites_the_loop(report):
    return ("loop", "shop/lists.py", 2) in [(each.role, each.path, each.line) for each in report.shown[0].related]


def test_a_new_loop_is_reported_where_it_stands():
    report = checked({**UNCAPPED, "shop/lists.py": "def missing(rows, keys):\n    return rows\n"}, UNCAPPED)
    assert places(report) == [("shop/lists.py", 2, "CX-1", "finding")]
    assert report.fails("low") and report.triggered


def test_a_removed_cap_is_reported_on_the_changed_line():
    report = checked(BASE, UNCAPPED)
    assert places(report) == [("shop/views.py", 8, "CX-1", "finding")]
    assert cites_the_loop(report)


def test_a_raised_constant():
    report = checked(BASE, {**BASE, "shop/limits.py": "OTHER = 1\nMOST = 20_000\n"})
    assert places(report) == [("shop/limits.py", 2, "CX-1", "finding")]
    assert cites_the_loop(report)


def test_a_deleted_guard_clause():
    guarded = UNCAPPED["shop/views.py"].replace(
        "    return", "    if len(wanted) > MOST:\n        raise ValueError\n    return"
    )
    assert places(checked({**BASE, "shop/views.py": guarded}, UNCAPPED)) == [("shop/views.py", 9, "CX-1", "finding")]


def test_a_row_names_the_place_of_the_defect_only_when_it_stands_elsewhere():
    assert checked(BASE, UNCAPPED).shown[0].message.startswith("This change makes shop/lists.py:2 a defect: ")
    guarded = LISTS.replace("    return", "    if len(keys) > 20:\n        raise ValueError\n    return")
    (row,) = checked({**UNCAPPED, "shop/lists.py": guarded}, UNCAPPED).shown
    assert (row.path, row.line) == ("shop/lists.py", 2) and "This change" not in row.message


def test_a_set_that_becomes_a_list_in_a_helper():
    views = "from .keys import keys\n" + VIEW.replace("list(Wish.objects.all()[:MOST])", "keys()")
    base = {**BASE, "shop/views.py": views, "shop/keys.py": "def keys():\n    return set(Wish.objects.all())\n"}
    report = checked(base, {**base, "shop/keys.py": base["shop/keys.py"].replace("set(", "list(")})
    assert places(report) == [("shop/keys.py", 2, "CX-1", "finding")]
    assert cites_the_loop(report)


def test_a_validator_taken_off_a_schema():
    views = VIEW.replace("def view():", "def view(body: Body):").replace("list(Wish.objects.all()[:MOST])", "body.keys")
    schema = "class Body(BaseModel):\n    keys: list[str]{}\n"
    base = {
        **BASE,
        "shop/views.py": "from .schema import Body\n" + views,
        "shop/schema.py": schema.format(" = Field(max_length=9)"),
    }
    assert places(checked(base, {**base, "shop/schema.py": schema.format("")})) == [
        ("shop/schema.py", 2, "CX-1", "finding")
    ]


def test_an_added_uncapped_caller():
    export = "from .lists import missing\n@app.get('/all')\ndef export():\n"
    export += "    return missing(Order.objects.all(), Wish.objects.all())\n"
    report = checked(BASE, {**BASE, "shop/export.py": export})
    assert places(report) == [("shop/export.py", 4, "CX-1", "finding")]
    assert "GET /all" in report.shown[0].entry


def test_an_old_finding_is_not_new_when_moved_renamed_or_edited():
    moved = {**UNCAPPED, "shop/lists.py": "import os\n\n\n" + LISTS.replace("row for", "row.id for")}
    (row,) = [row for row in checked(UNCAPPED, moved).rows if row.status == "finding"]
    assert (row.new, row.edited) == (False, True)

    renamed = {**UNCAPPED, "shop/sets.py": LISTS, "shop/views.py": UNCAPPED["shop/views.py"].replace(".lists", ".sets")}
    del renamed["shop/lists.py"]
    assert not checked(UNCAPPED, renamed, {"shop/sets.py": "shop/lists.py"}).shown
    assert not checked(UNCAPPED, renamed).shown

    reworded = {**UNCAPPED, "shop/lists.py": LISTS.replace("row ", "each ")}
    assert not checked(UNCAPPED, reworded).shown


def test_a_second_copy_of_an_old_finding_is_new():
    twice = LISTS.replace("    return", "    spare = [key for key in keys if key not in rows]\n    return")
    assert places(checked(UNCAPPED, {**UNCAPPED, "shop/lists.py": twice})) == [("shop/lists.py", 2, "CX-1", "finding")]


def test_a_change_with_nothing_to_look_at():
    for path, text in [("README.md", "hi"), ("tests/test_x.py", LISTS), ("shop/names.py", "NAME = 'shop'\n")]:
        report = checked(UNCAPPED, {**UNCAPPED, path: text})
        assert not report.triggered and not report.rows
        assert [each.state for each in report.coverage] == ["n/a"] * len(CLASSES)


def test_a_recursive_query_in_a_new_migration():
    view = dedent("""\
        CREATE VIEW tree AS
        WITH RECURSIVE t AS (SELECT id FROM f WHERE id = 1 UNION ALL SELECT f.id FROM f JOIN t ON f.parent_id = t.id)
        SELECT * FROM t;
    """)
    user = BASE["shop/views.py"] + "    cursor.execute('SELECT * FROM tree')\n"
    base = {**BASE, "shop/views.py": user}
    report = checked(base, {**base, "migrations/2.sql": view})
    assert places(report) == [("migrations/2.sql", 2, "RC-2", "unconfirmed")]


def test_a_patch_gives_its_edits():
    edits = parse_patch("@@ -1,4 +1,4 @@\n a\n-b\n+B\n+C\n c\n-d\n@@ -9,0 +10 @@\n+z\n")
    assert [(e.old_start, e.old_count, e.new_start, e.new_count) for e in edits] == [
        (2, 1, 2, 2),
        (4, 1, 5, 0),
        (10, 0, 10, 1),
    ]


def test_a_pasted_copy_of_an_old_defect_is_new():
    pasted = LISTS.replace("    return", "    first = [row for row in rows if row not in keys]\n    return")
    report = checked(UNCAPPED, {**UNCAPPED, "shop/lists.py": pasted})
    assert [(row.line, row.new) for row in report.rows if row.status == "finding"] == [(2, True), (3, False)]


def test_removing_a_functions_last_line_or_its_only_decorator():
    source = """
        from functools import cache

        @app.get("/ways")
        def view(steps: int):
            return ways(steps), total(list(Order.objects.all()))

        @cache
        def ways(n):
            return 1 if n < 2 else ways(n - 1) + ways(n - 2)

        def total(orders):
            at = 0
            while at < len(orders):
                print(orders[at])
                at += 1

        def other():
            pass
    """
    base = {"shop/views.py": source}
    stalled = checked(base, {"shop/views.py": source.replace("                at += 1\n", "")})
    assert [row.defect for row in stalled.shown] == ["RC-4"]
    forgetful = checked(base, {"shop/views.py": source.replace("        @cache\n", "")})
    assert [row.defect for row in forgetful.shown] == ["RC-3"]


def test_a_change_reaches_through_getters_operators_and_string_keys():
    models = """
        class Sheet:
            def __init__(self, rows):
                self.rows = rows

            def __getitem__(self, key):
                return self.rows[0]

            @property
            def repeated(self):
                ids = [row.id for row in Order.objects.all()]
                return [each for each in ids if ids.count(each) > 1]

        class Filter(serializers.Serializer):
            codes = serializers.ListField(max_length=30)
    """
    views = """
        from .models import Filter, Sheet

        @app.get("/")
        def view():
            sheet, form = Sheet(list(Order.objects.all())), Filter(data=request.data)
            found = [sheet[user.id] for user in User.objects.all()]
            return [each for each in Order.objects.all() if each.code in form.validated_data["codes"]]
    """
    base = {"shop/models.py": models, "shop/views.py": views}
    for path, old, new in (
        ("shop/models.py", "self.rows[0]", "next(row for row in self.rows if row.id == key)"),
        ("shop/models.py", "max_length=30", ""),
        ("shop/views.py", "found = ", "found = sheet.repeated, "),
    ):
        report = checked(base, {**base, path: base[path].replace(old, new)})
        assert [(row.path, row.defect) for row in report.shown if row.new] == [(path, "CX-1")], new


def test_a_change_that_only_makes_code_reachable():
    jobs = '''
        def tidy():
            ids = [user.id for user in User.objects.all()]
            return [order for order in Order.objects.all() if order.user_id in ids]

        def family(part_id):
            Part.objects.filter(id=part_id).update(base_id=request.data["base"])
            return db.fetch("""
                WITH RECURSIVE family AS (
                  SELECT id FROM part WHERE id = $1 UNION ALL SELECT p.id FROM part p JOIN family f ON p.base_id = f.id
                ) SELECT id FROM family""")
    '''
    views = """
        from . import jobs

        @app.get("/")
        def view():
            return None

        def spare():
            return jobs.tidy()
    """
    for old, new, defect in (
        ("return None", "queue.enqueue(jobs.tidy)", "CX-1"),
        ("def spare", "@app.get('/spare')\n        def spare", "CX-1"),
        ("return None", "return jobs.family(1)", "RC-2"),
    ):
        base = {"shop/jobs.py": jobs, "shop/views.py": views}
        report = checked(base, {**base, "shop/views.py": views.replace(old, new)})
        assert [(row.path, row.defect) for row in report.shown] == [("shop/views.py", defect)], new
