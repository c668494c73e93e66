from tests.scanners.classes.database_apps import assert_django, assert_sqlalchemy


def test_admin_lists():
    assert_django("""
        from django.contrib import admin
        @admin.register(Order)
        class Orders(admin.ModelAdmin):
            list_display = ["shop", "cents", "labels"]
            def labels(self, order):
                return ", ".join(tag.name for tag in order.tags.all())  # want DB-2 low
        class Lines(admin.ModelAdmin):
            list_display = ["label"]
            def get_queryset(self, request):
                return super().get_queryset(request).select_related("tag")
            def label(self, line):
                return line.tag.name
        admin.site.register(Line, Lines)
    """)


def test_response_models():
    assert_sqlalchemy("""
        from pydantic import BaseModel
        class LineOut(BaseModel):
            id: int
        class OrderOut(BaseModel):
            shop_id: int
            lines: list[LineOut]  # want DB-2
        class ShopOut(BaseModel):
            story: str  # want DB-2
        @app.get("/orders", response_model=list[OrderOut])
        def orders(db):
            return db.scalars(select(Order)).all()
        @app.get("/loaded")
        def loaded(db) -> list[OrderOut]:
            return db.scalars(select(Order).options(selectinload(Order.lines))).all()
        @app.get("/shops")
        def shops(db):
            return [ShopOut.model_validate(shop) for shop in db.query(Shop)]
    """)


def test_resolvers_under_a_list():
    assert_django("""
        import graphene
        class OrderType(graphene.ObjectType):
            def resolve_seller(order, info):
                return order.shop.name  # want DB-2
            def resolve_labels(order, info):
                return order.tags.all()
        class TownType(graphene.ObjectType):
            def resolve_shops(town, info):
                return Shop.objects.filter(town=town)
        class Query(graphene.ObjectType):
            orders = graphene.List(OrderType)
            town = graphene.Field(TownType)
            def resolve_orders(root, info):
                return Order.objects.prefetch_related("tags")
    """)
