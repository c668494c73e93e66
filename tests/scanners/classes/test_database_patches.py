"""What the patches look like, and when they are held back. `tests/judge` runs them on the real ORMs."""

import pytest

from scanners.report import spec
from tests.scanners.classes.database_apps import DJANGO_MODELS, SQLALCHEMY_MODELS
from tests.snippets import DATABASE_CLASSES, report_of

DJANGO = "from django.shortcuts import render\n\nfrom shop.models import Line, Order, Shop\n\n\n"
SQLALCHEMY = "from sqlalchemy import select\n\nfrom shop.models import Order, Shop\n\n\n"


def rows_of(head, body, others=None):
    is_django = head is DJANGO
    files = {
        "requirements.txt": "django\ndjangorestframework\n" if is_django else "sqlalchemy\n",
        "shop/models.py": DJANGO_MODELS if is_django else SQLALCHEMY_MODELS,
        "shop/views.py": head + body,
        **(others or {}),
    }
    return report_of(files, proof=True, assume_reachable=True, classes=DATABASE_CLASSES).shown


def fix_of(head, *lines, others=None):
    (row,) = rows_of(head, "def view(request, db):\n" + "".join(f"    {each}\n" for each in lines), others)
    return row.fix


def added(fix):
    assert fix.patch, fix.reason
    return [line[1:].strip() for line in fix.patch.splitlines()[2:] if line.startswith("+")]


@pytest.mark.parametrize(
    ("query", "read", "patched"),
    [
        ("Order.objects.all()", "o.shop.name", 'Order.objects.select_related("shop")'),
        ("Order.objects.unpaid()", "o.shop", 'Order.objects.unpaid().select_related("shop")'),
        ("list(Order.objects.all())", "list(o.tags.all())", 'list(Order.objects.prefetch_related("tags"))'),
        ("Order.objects.iterator()", "o.shop", 'Order.objects.select_related("shop").iterator()'),
        ("Order.objects.all()[:50]", "o.shop", 'Order.objects.select_related("shop")[:50]'),
        ('Line.objects.select_related("tag")', "o.order", 'Line.objects.select_related("tag", "order")'),
        ('Order.objects.only("paid")', "o.cents", 'Order.objects.only("paid", "cents")'),
        ("Order.objects.select_for_update()", "o.shop", 'Order.objects.select_for_update().prefetch_related("shop")'),
        (
            "list(Shop.objects.get().orders.all())",
            "[*o.tags.all()]",
            'list(Shop.objects.get().orders.prefetch_related("tags"))',
        ),
    ],
)
def test_django_loads_on_the_query(query, read, patched):
    fix = fix_of(DJANGO, f"rows = {query}", f"return [{read} for o in rows]")
    assert (added(fix), fix.verified) == ([f"rows = {patched}"], True)


def test_a_chain_keeps_its_layout():
    query = ["rows = (", "    Order.objects.filter(paid=True)", '    .order_by("cents")', ")"]
    fix = fix_of(DJANGO, *query, "return [o.shop for o in rows]")
    assert added(fix) == ['.select_related("shop")']


def test_a_chain_that_grows_too_long_gets_a_line_for_each_call():
    query = 'Order.objects.filter(paid=True, cents__gt=1000).order_by("-cents", "id")'
    assert added(fix_of(DJANGO, f"rows = {query}", "return [o.shop.town for o in rows]")) == [
        "rows = (",
        "Order.objects.filter(paid=True, cents__gt=1000)",
        '.order_by("-cents", "id")',
        '.select_related("shop__town")',
        ")",
    ]


def test_the_load_goes_on_every_path():
    branch = ["rows = Order.objects.all()", "if request.GET:", "    rows = rows.filter(paid=True)"]
    assert added(fix_of(DJANGO, *branch, "return [o.shop for o in rows]")) == [
        'rows = Order.objects.select_related("shop")'
    ]
    either = ["if request.GET:", "    rows = Order.objects.all()", "else:", "    rows = Order.objects.unpaid()"]
    assert len(added(fix_of(DJANGO, *either, "return [o.shop for o in rows]"))) == 2


def test_no_step_is_added_to_a_page_or_to_what_may_be_a_list():
    paging = [
        "from django.core.paginator import Paginator",
        "if request.GET:",
        "    rows = Order.objects.all()",
        "else:",
    ]
    paging += ["    rows = Order.objects.unpaid()", "page = Paginator(rows, 50).get_page(1)"]
    assert all(each.startswith("rows = ") for each in added(fix_of(DJANGO, *paging, "return [o.shop for o in page]")))
    search = {
        "shop/search.py": "from shop.models import Order\ndef search(q):\n    return Order.objects.all() if q else []\n"
    }
    fix = fix_of(DJANGO, "from shop.search import search", "return [o.shop for o in search(request.q)]", others=search)
    assert "+++ b/shop/search.py" in fix.patch and fix.verified


def test_no_step_is_added_where_a_caller_may_hand_in_another_query():
    view = (
        "def view(rows=None):\n    rows = rows or Order.objects\n    return [o.shop for o in rows.filter(paid=True)]\n"
    )
    (row,) = rows_of(DJANGO, view)
    assert "rows.filter(paid=True).select_related" not in (row.fix.patch or "") and row.defect == "DB-2"


def test_a_template_is_fixed_in_the_view_that_fills_it():
    page = {"shop/templates/list.html": "{% for o in orders %}\n{{ o.shop.name }}\n{% endfor %}\n"}
    view = 'def view(request):\n    return render(request, "list.html", {"orders": Order.objects.all()})\n'
    (row,) = rows_of(DJANGO, view, page)
    assert row.path == "shop/templates/list.html" and "+++ b/shop/views.py" in row.fix.patch
    assert (row.fix.verified, row.fix.text) == (True, 'Add `.select_related("shop")` at shop/views.py:7.')
    assert (row.proof.text, spec.tag(row)) == ("read from the model of the data, not run", "[report-flagged]")


def test_the_children_that_a_template_lists_are_loaded_with_their_parent():
    page = {
        "shop/templates/shop.html": "{% for o in shop.orders.all %}{% for t in o.tags.all %}{% endfor %}{% endfor %}"
    }
    fix = fix_of(
        DJANGO, "shop = Shop.objects.get(pk=1)", 'return render(request, "shop.html", {"shop": shop})', others=page
    )
    assert (added(fix), fix.verified) == (['shop = Shop.objects.prefetch_related("orders__tags").get(pk=1)'], True)


def test_a_query_is_given_only_the_loads_of_its_own_rows():
    pairs = ["lines = list(Line.objects.all())", "orders = list(Order.objects.all())"]
    fix = fix_of(DJANGO, *pairs, "return [(o.shop, line.order.shop) for o, line in zip(orders, lines)]")
    assert len(added(fix)) == 1 and ("Order.objects" in added(fix)[0]) != ("order__shop" in added(fix)[0])


def test_a_class_whose_framework_makes_the_query_is_given_a_method():
    view = "from django.views.generic import ListView\nclass Orders(ListView):\n    model = Order  # All of them.\n"
    page = {"shop/templates/shop/order_list.html": "{% for o in object_list %}{{ o.shop.name }}{% endfor %}"}
    (row,) = rows_of(DJANGO, view, page)
    assert row.fix.verified and row.fix.patch.endswith(
        "     model = Order  # All of them.\n+\n+    def get_queryset(self):\n"
        '+        return super().get_queryset().select_related("shop")\n'
    )


def test_sqlalchemy_imports_what_its_option_needs():
    fix = fix_of(SQLALCHEMY, "rows = db.scalars(select(Order)).all()", "return [list(o.lines) for o in rows]")
    assert fix.verified and added(fix) == [
        "from sqlalchemy.orm import selectinload",
        "rows = db.scalars(select(Order).options(selectinload(Order.lines))).all()",
    ]


@pytest.mark.parametrize(("tools", "is_safe"), [("", True), ("mypy\n", False)])
def test_a_type_checker_may_refuse_a_relation_that_is_declared_as_a_plain_value(tools, is_safe):
    models = SQLALCHEMY_MODELS.replace('lines = relationship("Line")', 'lines: list["Line"] = relationship("Line")')
    view = "def view(db) -> list:\n    return [list(o.lines) for o in db.query(Order)]\n"
    (row,) = rows_of(SQLALCHEMY, view, {"shop/models.py": models, "requirements.txt": f"sqlalchemy\n{tools}"})
    assert row.fix.patch and row.fix.verified == is_safe


def test_a_model_is_not_named_through_a_module_that_only_imports_it():
    head = "from shop import reports\n" + SQLALCHEMY
    others = {"shop/reports.py": "from shop.models import Line, Order\n"}
    fix = fix_of(head, "return [list(o.lines) for o in db.query(Order)]", others=others)
    assert added(fix)[-1].endswith("db.query(Order).options(selectinload(Order.lines))]")


@pytest.mark.parametrize(
    ("head", "lines", "patched"),
    [
        (DJANGO, ["return len(Order.objects.all())"], ["return Order.objects.count()"]),
        (DJANGO, ["return len(Order.objects.unpaid()) == 0"], ["return not Order.objects.unpaid().exists()"]),
        (DJANGO, ["rows = Order.objects.unpaid()", "return 1 if rows else 2"], ["return 1 if rows.exists() else 2"]),
        (
            DJANGO,
            ["rows = list(Order.objects.all())", "return len(rows) if rows else None"],
            ["row_count = Order.objects.count()", "return row_count if row_count else None"],
        ),
        (DJANGO, ["return list(Order.objects.all())[:5]"], ["return list(Order.objects.all()[:5])"]),
        (DJANGO, ["return list(Order.objects.all())[0]"], ["return Order.objects.all()[0]"]),
        (SQLALCHEMY, ["return len(db.query(Order).all())"], ["return db.query(Order).count()"]),
        (SQLALCHEMY, ["return not db.query(Order).all()"], ["return db.query(Order).first() is None"]),
        (
            SQLALCHEMY,
            ["return len(db.scalars(select(Order)).all())"],
            [
                "from sqlalchemy import func, select",
                "return db.execute(select(func.count()).select_from(Order)).scalar_one()",
            ],
        ),
        (
            SQLALCHEMY,
            ["return db.scalars(select(Order)).first()"],
            ["return db.scalars(select(Order).limit(1)).first()"],
        ),
    ],
)
def test_the_database_is_asked(head, lines, patched):
    fix = fix_of(head, *lines)
    assert (added(fix), fix.verified) == (patched, True)


@pytest.mark.parametrize(
    ("head", "lines", "check"),
    [
        (DJANGO, ["return [o.tags.count() for o in Order.objects.all()]"], "few enough `tags`"),
        (DJANGO, ["return [[*o.tags.all()] for o in Order.objects.iterator()]"], "goes with `iterator`"),
        (
            DJANGO,
            ["rows = list(Order.objects.all())", 'Shop.objects.update(name="")', "return [o.shop.name for o in rows]"],
            "before the write at shop/views.py:8",
        ),
        (DJANGO, ["return list(Order.objects.all())[: request.n]"], "`request.n` is never negative"),
        (SQLALCHEMY, ["return len(db.query(Order).join(Order.lines).all())"], "the same answer with `join`"),
    ],
)
def test_what_the_code_does_not_show_is_left_to_check(head, lines, check):
    fix = fix_of(head, *lines)
    assert fix.patch and not fix.verified and check in fix.check


@pytest.mark.parametrize(
    ("head", "lines", "reason"),
    [
        (DJANGO, ['return [o.cents for o in Order.objects.defer("cents")]'], "leaves `cents` out by name"),
        (DJANGO, ["return list(Order.objects.all())[-1]"], "not the query's first ones"),
        (DJANGO, ["return sum(o.cents for o in Order.objects.all())"], "only to count, to test or to keep"),
        (SQLALCHEMY, ["selectinload = 1", "return [list(o.lines) for o in db.query(Order)]"], "for something else"),
    ],
)
def test_a_row_with_no_patch_says_why(head, lines, reason):
    fix = fix_of(head, *lines)
    assert fix.patch is None and reason in fix.reason
