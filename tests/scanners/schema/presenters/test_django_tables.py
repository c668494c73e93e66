from tests.scanners.classes.database_apps import assert_django


def test_columns_accessors_and_render_methods():
    assert_django("""
        import django_tables2 as tables
        class Orders(tables.Table):
            cents = tables.Column()
            town = tables.Column(accessor="shop__town__name")  # want DB-2 medium
            def render_cents(self, record):
                return record.tags.count()  # want DB-2
        class Lines(tables.Table):
            class Meta:
                fields = ("id", "order", "tag")  # want DB-2
        class LineList(tables.SingleTableView):
            queryset = Line.objects.select_related("order")
            table_class = Lines
        def orders(request):
            return Orders(Order.objects.with_shops())
        def loaded(request):
            return Orders(Order.objects.select_related("shop__town").prefetch_related("tags"))
    """)
