from tests.scanners.classes.database_apps import assert_django, assert_sqlalchemy


def test_rows_fetched_for_one_answer():
    report = assert_django("""
        def work(request):
            print(len(Order.objects.unpaid()))  # want DB-3
            shops = Shop.objects.all()  # want DB-3
            if shops:
                print(sum(order.cents for order in Order.objects.all()))  # want DB-3
            print(list(Order.objects.order_by("cents"))[:3])  # want DB-3
            print([order for order in Order.objects.all() if order.cents > 5])  # want DB-3
    """)
    assert [row.target.shape for row in report.shown] == ["count", "exists", "aggregate", "limit", "filter"]


def test_rows_that_are_needed_or_few():
    assert_django("""
        def work(request):
            orders = Order.objects.all()
            print(len(orders), [order.cents for order in orders])
            print(Order.objects.all()[:3], Order.objects.count(), len(Order.objects.all()[:10]))
            print(len(Order.objects.filter(pk=1)))
            print([order for order in Order.objects.all() if str(order.cents).isdigit()])
    """)


def test_the_first_of_a_result_fetches_them_all():
    assert_sqlalchemy("""
        @app.get("/orders")
        def work(db):
            print(db.scalars(select(Order)).first())  # want DB-3
            print(db.scalars(select(Order).limit(1)).first(), db.query(Order).first())
            print(db.scalars(select(Order).where(Order.id == 1)).first())
    """)


def test_a_range_does_not_narrow_the_rows_as_a_key_does():
    assert_django("""
        def dear(request):
            return list(Order.objects.filter(cents__gt=0))[:3]  # want DB-3
        def of_shop(request):
            return list(Order.objects.filter(shop_id=request.shop))[:3]
    """)


def test_distinct_values_are_not_the_rows():
    assert_django("""
        def work(request):
            print(len(Order.objects.values_list("paid").distinct()))
            print(len(Order.objects.distinct()))  # want DB-3
    """)


def test_rows_that_a_helper_converts_and_its_caller_only_counts():
    report = assert_django("""
        def summaries():
            orders = Order.objects.all()
            return [{"cents": order.cents} for order in orders]
        def listed():
            return summaries()
        def odd():
            return [order.cents for order in Order.objects.all() if str(order.cents).endswith("1")]
        def amounts():
            return {order.cents for order in Order.objects.all()}
        def work(request):
            print(len(listed()))  # want DB-3
            print(summaries(), len(odd()), len(amounts()), summaries()[0])
    """)
    assert report.shown[0].message.endswith("fetches every `Order` row only to count them: `len(listed())`.")


def test_an_unknown_method_of_a_query_may_be_the_test_itself():
    assert_django("""
        def work(request):
            if Order.objects.filter(paid=False).is_inhabited():
                print(len(Order.objects.filter(paid=False).recent()))  # want DB-3
            if Order.objects.filter(paid=False):  # want DB-3
                print("some")
    """)
