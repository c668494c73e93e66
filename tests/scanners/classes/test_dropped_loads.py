import pytest

from tests.scanners.classes.database_apps import SQLALCHEMY_HEAD, SQLALCHEMY_MODELS, django_files
from tests.scanners.engine.test_check import checked, places

VIEWS = """
from grids import Column, Grid
class Orders(Grid):
    columns = [Column("cents"), Column("shop.name")]
    rows = Order.objects.filter(paid=True).select_related("shop")
class Lines(Grid):
    columns = [Column("tag")]
    def query(self):
        return super().query().prefetch_related("tag")
class Shops(Grid):
    columns = [Column("name")]
    rows = Shop.objects.all().select_related("town")
def one(request, key):
    return describe(Order.objects.filter(pk=key).prefetch_related("tags").first())
def describe(order):
    return order.tags.all()
"""
LOAD = '.select_related("shop")'


def after(*edits):
    views = VIEWS
    for old, new in edits:
        assert old in views
        views = views.replace(old, new)
    return checked(django_files(VIEWS), django_files(views))


def test_a_load_is_dropped_and_its_reader_stays():
    report = after((LOAD, ""))
    assert places(report) == [("shop/views.py", 5, "DB-2", "unconfirmed")]
    assert report.shown[0].message.endswith(
        'may now run a query for each order: this change stops loading `shop`, and `"shop.name"` is still read at '
        "shop/views.py:4."
    )


def test_the_method_that_added_the_load_is_deleted():
    method = '    def query(self):\n        return super().query().prefetch_related("tag")\n'
    assert places(after((method, ""))) == [("shop/views.py", 8, "DB-2", "unconfirmed")]


@pytest.mark.parametrize(
    "edits",
    [
        pytest.param([('.select_related("town")', "")], id="nothing reads it"),
        pytest.param([(LOAD, ""), (', Column("shop.name")', "")], id="its reader goes too"),
        pytest.param([(LOAD, ".with_shops()")], id="a scope loads it"),
        pytest.param([(LOAD, '.prefetch_related("shop__town")')], id="another load covers it"),
        pytest.param([(LOAD, ".select_related(*JOINS)")], id="the loads are computed"),
        pytest.param([(LOAD, '.values("shop__name")')], id="the rows become values"),
        pytest.param([('.prefetch_related("tags")', "")], id="one row"),
    ],
)
def test_a_load_that_is_not_missed(edits):
    assert not after(*edits).shown


def test_a_load_that_moves_to_another_function_or_is_only_reformatted():
    moved = "class Lines(", f"def refined(rows):\n    return rows{LOAD}\nclass Lines("
    assert not after((LOAD, ""), moved).shown
    assert not after((LOAD, ".select_related(\n        'shop',\n    )")).shown


def test_a_load_is_dropped_from_one_of_the_queries_that_feed_a_loop():
    views = """
        def work(request):
            lines = list(Line.objects.filter(order=1){})
            lines += list(Line.objects.filter(order=2))
            return [line.tag.name for line in lines]
    """
    unloaded = django_files(views.format(""))
    report = checked(django_files(views.format('.select_related("tag")')), unloaded)
    assert [each[:3] for each in places(report)] == [("shop/views.py", 3, "DB-2")]
    assert not checked(django_files(views.format('.select_related("order")')), unloaded).shown


def test_an_option_is_dropped_from_a_query_of_unknown_origin():
    def files(step):
        routes = f"""
@app.get("/orders")
def work(request):
    rows = request.search("orders"){step}.order_by("id")
    return [order.lines for order in rows]
"""
        return {
            "requirements.txt": "fastapi\nsqlalchemy\n",
            "shop/models.py": SQLALCHEMY_MODELS,
            "shop/routes.py": SQLALCHEMY_HEAD + routes,
        }

    assert [row.defect for row in checked(files(".options(selectinload(Order.lines))"), files("")).shown] == ["DB-2"]
    assert not checked(files('.options("lines")'), files("")).shown
