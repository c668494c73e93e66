from tests.scanners.classes.database_apps import DJANGO_MODELS, SQLALCHEMY_MODELS, assert_django, assert_sqlalchemy


def test_relations_that_the_query_did_not_load():
    report = assert_django("""
        def towns(request):
            return [order.shop.town.name for order in Order.objects.unpaid()]  # want DB-2
        def deeper(request):
            return [order.shop.town.name for order in Order.objects.with_shops()]  # want DB-2
        def many(request):
            return [order.line_set.count() for order in Order.objects.all()]  # want DB-2
        def loaded(request):
            orders = Order.objects.select_related("shop__town").prefetch_related("tags")
            return [(order.shop.town.name, order.shop_id, list(order.tags.all())) for order in orders]
    """)
    first, _, many = report.shown
    assert first.message.endswith("runs 2 queries for each order: `order.shop.town` is not loaded.")
    assert first.fix.text == 'Add `.select_related("shop__town")` at shop/views.py:3.'
    assert many.target.loads == ("load-many:line_set",)


def test_prefetch_objects_and_loads_in_place():
    assert_django("""
        def work(request):
            recent = Prefetch("orders", queryset=Order.objects.prefetch_related("tags"), to_attr="recent")
            for shop in Shop.objects.prefetch_related(recent):
                print([list(order.tags.all()) for order in shop.recent])
                print(shop.orders.count())  # want DB-2
            lines = list(Line.objects.all())
            prefetch_related_objects(lines, "tag")
            print([line.tag.name for line in lines])
    """)


def test_the_parent_is_known_only_through_its_own_manager():
    assert_django("""
        def work(request, key):
            shop = Shop.objects.get(pk=key)
            print([order.shop.name for order in shop.orders.filter(paid=True)])
            for line in Line.objects.all():
                print(shop.town.name)
            print([order.shop.name for order in Order.objects.filter(shop=shop)])  # want DB-2
    """)


def test_deferred_columns():
    assert_django("""
        def work(request):
            print([(shop.id, shop.name) for shop in Shop.objects.only("name")])
            print([shop.town_id for shop in Shop.objects.only("name")])  # want DB-2
            print([shop.story for shop in Shop.objects.defer("story")])  # want DB-2
    """)


def test_rows_are_followed_into_helpers_pages_and_objects():
    assert_django("""
        def names(orders):
            return [order.shop.name for order in orders]  # want DB-2 medium
        def loaded_names(orders):
            return [order.shop.name for order in orders]
        class Sheet:
            def __init__(self, lines):
                self.lines = lines
            def write_out(self):
                return [line.tag.name for line in self.lines]  # want DB-2
        def work(request):
            page = Paginator(Order.objects.all(), 25).page(1)
            print(names(page.object_list), loaded_names(Order.objects.with_shops()))
            return Sheet(Line.objects.all()).write_out()
    """)


def test_properties_and_printing():
    models = DJANGO_MODELS + (
        "    @property\n    def label(self):\n        return self.tag.name  # want DB-2\n"
        "    def __str__(self):\n        return str(self.order.cents)  # want DB-2\n"
    )
    views = """
        def labels(request):
            return [line.label for line in Line.objects.all()]
        def texts(request):
            return [f"{line}" for line in Line.objects.select_related("tag")]
    """
    assert_django(views, {"shop/models.py": models})


def test_loads_that_depend_on_the_run():
    assert_django("""
        def some_paths(request):
            orders = Order.objects.all()
            if request.GET:
                orders = orders.with_shops()
            return [order.shop.name for order in orders]  # want DB-2 unconfirmed
        def unread(request):
            orders = Order.objects.prefetch_related(*request.GET)
            return [order.shop.name for order in orders]  # want DB-2 unreviewed
    """)


def test_sqlalchemy_loader_options():
    report = assert_sqlalchemy("""
        @app.get("/shops")
        def shops(db):
            query = select(Shop).options(selectinload(Shop.orders))
            return [[order.lines for order in shop.orders] for shop in db.scalars(query).all()]  # want DB-2
        @app.get("/loaded")
        def loaded(db):
            query = db.query(Shop).options(selectinload(Shop.orders).joinedload(Order.lines))
            return [[(order.lines, order.shop) for order in shop.orders] for shop in query]
        @app.get("/stories")
        def stories(db):
            print([shop.story for shop in db.query(Shop).all()])  # want DB-2
            print([order.cents for order in db.query(Order).options(load_only(Order.shop_id))])  # want DB-2
        @app.get("/held")
        def held(db):
            shops = db.query(Shop).all()
            return shops, [order.shop.name for order in db.query(Order).join(Shop)]
    """)
    assert "selectinload(Shop.orders).selectinload(Order.lines)" in report.shown[0].fix.text


def test_a_manager_whose_base_is_made_by_a_call():
    models = DJANGO_MODELS.replace(
        "class Order(", "class Orders(models.Manager.from_queryset(OrderQuerySet)):\n    pass\n\nclass Order("
    ).replace("OrderQuerySet.as_manager()", "Orders()")
    views = """
        def names(request):
            print([order.shop.name for order in Order.objects.with_shops()])
            print([order.shop.name for order in Order.objects.unpaid()])  # want DB-2
    """
    assert_django(views, {"shop/models.py": models})


def test_a_field_that_is_read_by_name_or_probed():
    assert_django("""
        def work(request):
            print([getattr(order, "shop", None) for order in Order.objects.all()])  # want DB-2
            print([line.tag.name for line in Line.objects.all() if hasattr(line, "tag")])  # want DB-2
            for shop in Shop.objects.all():
                print(shop.known if hasattr(shop, "known") else shop.town.name)  # want DB-2 unreviewed
    """)


def test_rows_that_were_not_traced_are_excused_only_by_a_load_that_fits_them():
    views = """
        def work(request):
            return [line.tag.name for line in request.basket.line_set.all()]  # want DB-2 {}
        def other(request):
            return {}
    """
    assert_django(views.format("unconfirmed", 'Line.objects.select_related("tag")'))
    assert_django(views.format("unreviewed", 'Order.objects.prefetch_related("line_set__tag")'))


def test_a_slice_of_a_relation_is_loaded_for_each_row_unless_it_was_prefetched():
    assert_django("""
        def cut(request):
            return [[tag.name for tag in order.tags.all()[:1]] for order in Order.objects.all()]  # want DB-2
        def prefetched(request):
            return [[tag.name for tag in order.tags.all()[:1]] for order in Order.objects.prefetch_related("tags")]
    """)


def test_a_prefetch_needs_the_foreign_key():
    assert_django("""
        def keyless(request):
            return [order.shop.name for order in Order.objects.prefetch_related("shop").only("paid")]  # want DB-2
        def keyed(request):
            return [order.shop.name for order in Order.objects.prefetch_related("shop").only("paid", "shop")]
    """)


def test_a_commit_expires_the_rows_that_were_fetched_before_it():
    routes = """
        @app.get("/a")
        def after(db):
            orders = db.query(Order).all()
            db.commit()
            return [order.cents for order in orders]  # want DB-2
        @app.get("/b")
        def before(db):
            db.commit()
            orders = db.query(Order).all()
            cents = [order.cents for order in orders]
            db.commit()
            return cents
    """
    (row,) = assert_sqlalchemy(routes).shown
    assert row.fix.text.startswith("The commit at shop/routes.py:5 expires the rows.")
    kept = {"shop/db.py": "from sqlalchemy.orm import sessionmaker\nSession = sessionmaker(expire_on_commit=False)\n"}
    assert_sqlalchemy(routes.replace("# want DB-2", ""), kept)


def test_only_the_conditions_that_every_row_meets_can_make_it_one():
    assert_django("""
        from django.db.models import Exists, Q
        def work(request, key):
            print([order.shop.name for order in Order.objects.filter(Q(id=key) & Q(paid=True))])
            print([order.shop.name for order in Order.objects.filter(Q(id=key) | Q(paid=True))])  # want DB-2
            print([line.tag for line in Line.objects.filter(Exists(Tag.objects.filter(id=key)))])  # want DB-2
    """)


def test_the_row_that_a_signal_brings_and_a_new_row():
    assert_django("""
        from django.dispatch import receiver
        from django.db.models.signals import post_save
        @receiver(post_save, sender=Line)
        def changed(instance, **others):
            print([line.tag.name for line in Line.objects.all() if instance.order.paid])  # want DB-2
            for order in Order.objects.select_related("shop"):
                print(Line(order=order).order.cents)
    """)


def test_tuples_of_rows():
    assert_sqlalchemy("""
        @app.get("/orders")
        def orders(db):
            print([order.shop.name for order, shop in db.query(Order, Shop).join(Shop)])
            print([order.shop.name for order, number in db.query(Order, Line.id).join(Line)])  # want DB-2
            print([key.shop for key, line in db.query(Order.id, Line).join(Line)])
    """)


def test_a_relation_that_only_its_name_and_its_use_show():
    assert_sqlalchemy("""
        @app.get("/orders")
        def orders(seller, basket):
            print([(order.cents, order.lines) for order in seller.orders])  # want DB-2 unconfirmed
            print([(order.colour, order.lines) for order in basket.orders])
    """)


def test_an_unknown_owner_is_not_the_parent_that_its_children_are_asked_for():
    assert_django("""
        def tags(request):
            return [line.tag.name for line in request.thing.line_set.order_by("id")]  # want DB-2 unconfirmed
        def orders(request):
            return [line.order.cents for line in request.thing.line_set.order_by("id")]  # want DB-2 unconfirmed
        def own(request):
            thing = request.thing
            return thing.cents, [line.order.paid for line in thing.line_set.order_by("id")]
    """)


def test_a_dynamic_relation_of_an_unknown_object():
    models = SQLALCHEMY_MODELS.replace('back_populates="shop")', 'back_populates="shop", lazy="dynamic")')
    routes = """
        @app.get("/orders")
        def work(request):
            print([order.lines for order in request.shop.orders.filter_by(cents=1)])  # want DB-2
            print([order.lines for order in request.shop.orders.options(selectinload(Order.lines))])
            print([order.lines for order in request.shop.quotes.filter_by(cents=1)])
    """
    assert_sqlalchemy(routes, {"shop/models.py": models})
