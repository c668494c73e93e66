from scanners import baseline
from tests.scanners.classes.database_apps import DJANGO_MODELS, assert_django, assert_sqlalchemy, django_files
from tests.scanners.engine.test_check import checked
from tests.snippets import DATABASE_CLASSES, report_of

CROWD = """
def lines(request):
    for line in Line.objects.all():
        print(line.tag.name)
        print(line.order.cents)
        print(line.order.shop.name)
        print(line.order.shop.town.name)
"""


def test_writes_that_take_several_steps():
    assert_django("""
        def one_step(request):
            for name in request.data["names"]:
                Tag.objects.create(name=name)  # want DB-1
        def two_steps(request):
            order = Order.objects.first()
            for name in request.data["names"]:
                order.tags.add(Tag.objects.get_or_create(name=name)[0])  # want DB-1 unconfirmed
        def an_import(request):
            for name in request.data["names"]:
                town = Town.objects.create(name=name)  # want DB-1 hardening
                Order.objects.create(shop=Shop.objects.create(town=town))
    """)


def test_an_administrators_change_and_list():
    assert_django("""
        from django.contrib.admin.views.decorators import staff_member_required
        @staff_member_required
        def reset(request):
            for order in Order.objects.all():
                order.delete()  # want DB-1 hardening
        @staff_member_required
        def overview(request):
            return [order.shop.name for order in Order.objects.all()]  # want DB-2 low
    """)


def test_what_runs_once_at_the_start_and_what_is_scheduled_there():
    assert_sqlalchemy("""
        def mend(db):
            print([order.shop.name for order in db.query(Order)])  # want DB-2 hardening
        def remind(db):
            print([order.shop.name for order in db.query(Order)])  # want DB-2
        @app.get("/")
        def home():
            pass
        @app.on_event("startup")
        def start(db, clock):
            mend(db)
            clock.hourly(remind)
    """)


def test_a_statement_deep_in_the_work_for_one_element():
    helpers = "".join(
        f"        def {name}(key):\n            return {call}(int(key))\n" for name, call in ("ab", "bc", "cd")
    )
    assert_django(f"""
        def d(key):
            return Order.objects.filter(shop_id=key).count()\n{helpers}
        def work(request):
            print([b(shop.id) for shop in Shop.objects.all()])  # want DB-1
            print([a(town.id) for town in Town.objects.all()])  # want DB-1 unconfirmed
    """)


def test_rows_that_are_fetched_once_and_filtered_for_each_element():
    assert_django("""
        def work(request):
            orders = list(Order.objects.all())
            for key in request.data["keys"]:
                print([order for order in orders if order.shop_id == key])
    """)


def test_one_row_stands_for_a_crowd_and_a_baseline_holds_them_all():
    report = report_of(django_files(CROWD), classes=DATABASE_CLASSES)
    assert [each.line for each in report.shown] == [4]
    assert report.shown[0].message.endswith("repeats more statements at views.py:5, views.py:6, views.py:7.")
    fewer = report_of(django_files(CROWD.replace("line.tag.name", "line")), classes=DATABASE_CLASSES)
    assert len(fewer.shown) == 3
    assert not baseline.apply(fewer, baseline.load(baseline.record(report).encode())).shown


def test_a_crowd_hides_no_new_row_and_a_thinned_one_makes_none():
    fewer, all_four = django_files(CROWD.replace("line.order.shop.town.name", "line")), django_files(CROWD)
    assert [each.line for each in checked(fewer, all_four).shown] == [7]
    assert not checked(all_four, fewer).shown


def test_one_line_that_several_lists_repeat():
    report = assert_django("""
        def label(order):
            return order.shop.name  # want DB-2
        def unpaid(request):
            return [label(order) for order in Order.objects.unpaid()]
        def every(request):
            return [label(order) for order in Order.objects.all()]
    """)
    assert report.shown[0].message.endswith("is repeated for the lists at views.py:5.")


def test_a_models_own_save_is_one_write_with_a_hook():
    models = DJANGO_MODELS + "    def save(self):\n        print(Town.objects.count())\n        super().save()\n"
    views = """
        def work(request):
            for line in Line.objects.all():
                line.save()  # want DB-1 unconfirmed
    """
    row = assert_django(views, {"shop/models.py": models}).shown[0]
    assert row.message.endswith("runs 1 write for each line: `line.save()`.") and "skip the hook" in row.reason


def test_the_rows_that_two_parents_share():
    assert_django("""
        def work(request, order, tag):
            for line in Line.objects.filter(order=order, tag=tag):
                line.delete()  # want DB-1 unconfirmed
    """)


def test_a_lookup_behind_a_librarys_cache():
    assert_django("""
        from django.core.cache import cache
        def town_named(name):
            town = cache.get(name)
            if town:
                return town
            town = Town.objects.get(name=name)
            cache.set(name, town)
            return town
        def work(request):
            print([town_named(name) for name in request.data["names"]])  # want DB-1 hardening
            print([Tag.objects.get(name=name) for name in request.data["names"] if request.GET.get(name)])  # want DB-1
    """)
