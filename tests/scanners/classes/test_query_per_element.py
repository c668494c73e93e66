from tests.scanners.classes.database_apps import assert_django, assert_sqlalchemy, django_files
from tests.snippets import report_of


def test_reads_and_writes_in_the_loop_and_in_helpers():
    report = assert_django("""
        def total(shop):
            return count_for(shop.id)
        def count_for(key):
            return Order.objects.filter(shop_id=key).count()
        def totals(request):
            return [total(shop) for shop in Shop.objects.all()]  # want DB-1 high
        def pay(request):
            for order in Order.objects.unpaid()[:20]:
                order.paid = True
                order.save()  # want DB-1 medium
        def look_up(request):
            for key in request.data["keys"]:
                print(get_object_or_404(Order, pk=key).shop.name)  # want DB-1
    """)
    assert "runs 1 write for each order, up to 20: `order.save()`" in report.shown[-1].message


def test_a_step_after_a_prefetch_queries_again():
    assert_django("""
        def shops(request):
            for shop in Shop.objects.prefetch_related("orders"):
                print(shop.orders.count(), shop.orders.exists(), shop.orders.all()[:2])
                print(shop.orders.unpaid().first())  # want DB-1
    """)


def test_loops_that_do_not_run_per_element():
    assert_django("""
        from itertools import batched
        def work(request):
            keys = request.POST.getlist("keys")
            for start in range(0, len(keys), 100):
                Order.objects.filter(pk__in=keys[start : start + 100]).update(paid=True)
            for some in batched(keys, 100):
                Order.objects.filter(pk__in=some).delete()
            for state in (True, False):
                print(Order.objects.filter(paid=state).count())
            for key in keys:
                if key.isdigit():
                    return Order.objects.get(pk=key)
            while Order.objects.unpaid().exists():
                Order.objects.unpaid()[:100].update(paid=True)
    """)


def test_queries_that_are_not_run_again():
    assert_django("""
        def work(request):
            tags, chosen, known, waiting = Tag.objects.all(), Order.objects.all(), {}, []
            for key in request.data["keys"]:
                chosen = chosen.filter(tags__name=key)
                print([tag.name for tag in tags])
                if key[0] not in known:
                    known[key[0]] = Town.objects.get(name=key[0])
                waiting.append(Line(order_id=key))
                if len(waiting) >= 500:
                    Line.objects.bulk_create(waiting)
    """)


def test_a_write_with_a_hook_is_unconfirmed():
    signals = """
        from django.db.models.signals import post_save
        from shop.models import Order
        post_save.connect(print, sender=Order)
    """
    views = """
        def pay(request):
            for order in Order.objects.all():
                order.save()  # want DB-1 unconfirmed
    """
    assert "would skip the hook" in assert_django(views, {"shop/signals.py": signals}).shown[0].reason


def test_one_row_for_a_loop_and_table():
    report = assert_django("""
        def totals(request):
            for shop in Shop.objects.all():
                print(Order.objects.filter(shop=shop).count())  # want DB-1
                print(Order.objects.filter(shop=shop).first())
                print(Tag.objects.get(name=shop.name))  # want DB-1
    """)
    assert "up to 2 statements" in report.shown[0].message


def test_a_switch_that_the_caller_leaves_off():
    assert_django("""
        def describe(shop, with_count=False):
            return shop.orders.filter(paid=True).count() if with_count else shop.name
        def names(request):
            return [describe(shop) for shop in Shop.objects.all()]
        def counts(request):
            return [describe(shop, with_count=True) for shop in Shop.objects.all()]  # want DB-1
    """)


def test_a_session_is_known_by_what_it_is_given():
    assert_sqlalchemy("""
        @app.post("/orders")
        def work(keys: list[int], db):
            for key in keys:
                print(db.get(Order, key), {}.get(key))  # want DB-1
            for key in keys:
                db.execute(update(Shop).where(Shop.id == key).values(name=""))  # want DB-1
            for order in db.scalars(select(Order)):
                order.cents = 0
                db.add(Line(order_id=order.id))
            db.commit()
    """)


def test_sqlite_lowers_the_severity():
    settings = {"shop/settings.py": 'DATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3"}}'}
    views = """
        def pay(request):
            for order in Order.objects.all():
                order.save()  # want DB-1 medium
    """
    assert_django(views, settings)


def test_a_loop_whose_caller_and_list_are_both_unknown():
    assert_django("""
        class Sheet:
            def totals(self, keys):
                return [Order.objects.filter(shop_id=key).count() for key in keys]  # want DB-1 unconfirmed
    """)


def test_the_tables_of_sqlalchemy_core():
    assert_sqlalchemy("""
        from sqlalchemy import Table
        notes = Table("notes", None)
        @app.post("/notes")
        def work(keys: list[int], db):
            for key in keys:
                db.execute(notes.update().where(notes.c.id == key).values(text=""))  # want DB-1
            for key in keys:
                print(notes.select().where(notes.c.id == key))
    """)


def test_a_get_is_free_while_a_variable_holds_the_rows():
    assert_sqlalchemy("""
        @app.get("/a")
        def held(db):
            shops = db.query(Shop).all()
            return [db.get(Shop, order.shop_id) for order in db.query(Order)], shops
        @app.get("/b")
        def fetched(db):
            return [db.get(Shop, order.shop_id) for order in db.query(Order)]  # want DB-1
    """)


def test_aggregates_and_tuples_of_one():
    assert_sqlalchemy("""
        from sqlalchemy import func
        @app.get("/orders")
        def work(db):
            for (order,) in db.execute(select(Order)):
                print(order.lines)  # want DB-2
            for shop in db.query(Shop):
                print(db.query(func.count(Order.id)).filter(Order.shop_id == shop.id).scalar())  # want DB-1
            for order in db.query(Order):
                print(db.query(Line.query.filter_by(order_id=order.id).exists()).scalar())  # want DB-1
    """)


def test_pages_filter_sets_and_functions_that_run_in_a_thread():
    assert_django("""
        import django_filters
        from asgiref.sync import sync_to_async
        class Search(django_filters.FilterSet):
            pass
        def find(key):
            return Order.objects.get(pk=key)
        async def work(request):
            pages = Paginator(Order.objects.with_shops(), 100)
            for number in pages.page_range:
                print([order.shop for order in pages.page(number)])
            print([line.tag for line in Search(request.GET, Line.objects.all()).qs])  # want DB-2
            for key in request.data["keys"]:
                await sync_to_async(find)(key)  # want DB-1
    """)


def test_a_store_that_is_known_only_by_its_methods_name():
    assert_django("""
        class Store:
            def count_open_orders(self, key):
                return Order.objects.filter(shop_id=key).count()
            def lookup(self, key):
                return Tag.objects.get(pk=key)
        def work(request):
            print([request.store.count_open_orders(key) for key in request.shops()])  # want DB-1 unconfirmed
            print([request.store.lookup(key) for key in request.tags()])  # want DB-1 unreviewed
    """)


def test_what_an_object_keeps_after_its_first_use():
    assert_django("""
        class Sheet:
            def tags(self):
                if not hasattr(self, "_tags"):
                    self._tags = Tag.objects.all()
                return self._tags
            def total(self):
                if not hasattr(self, "_total"):
                    self._total = Line.objects.count()
                return self._total
            def towns(self):
                self._towns = Town.objects.all()
                return self._towns
        def work(request):
            sheet = Sheet()
            for order in Order.objects.all():
                print(list(sheet.tags()), sheet.total())
                print(list(sheet.towns()))  # want DB-1
    """)


def test_the_summaries_of_a_tangled_recursion_settle():
    callees = ["071", "102", "312", "43", "520", "506", "073", "70"]
    source = "".join(
        f"\ndef f{at}(x):\n" + "".join(f"    f{each}(x)\n" for each in made) for at, made in enumerate(callees)
    )
    source += "    Tag.objects.count()\ndef page(request):\n    for order in Order.objects.all():\n        f0(1)\n"
    report = report_of(django_files(source), classes=("DB-1",))
    assert [row.function for row in report.shown] == ["page"]
    assert not report.unread


def test_a_function_that_calls_too_much_is_named_and_costs_no_other(monkeypatch):
    monkeypatch.setattr("scanners.engine.analysis.STEPS_FOR_QUERIES", 600)
    loop = "(request):\n    for order in Order.objects.all():\n        Tag.objects.count()\n"
    source = (
        f"\ndef large{loop}        helper(order)\ndef small{loop}def helper(order):\n" + "    print(order.id)\n" * 900
    )
    report = report_of(django_files(source), classes=("DB-1",))
    assert [(each.reason, each.fails) for each in report.unread] == [
        ("`large` calls too much code to find all its queries", False)
    ]
    assert [row.function for row in report.shown] == ["small"]
