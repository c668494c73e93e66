from textwrap import dedent

from tests.scanners.classes.database_apps import assert_django

HEAD = "from rest_framework import serializers as s, viewsets; from shop.models import Line, Order, Shop, Town"
IMPORTS = """
from rest_framework import generics, pagination, viewsets
from shop.serializers import *
"""


def assert_api(serializers, views, others=None):
    return assert_django(IMPORTS + dedent(views), {"shop/serializers.py": HEAD + dedent(serializers), **(others or {})})


def test_each_kind_of_field_in_a_list_view():
    serializers = """
        class TagSerializer(s.Serializer):
            name = s.CharField()
        class OrderSerializer(s.ModelSerializer):
            town = s.CharField(source="shop.town.name")  # want DB-2 medium
            lines = s.SerializerMethodField()  # want DB-1 medium
            tags = TagSerializer(many=True)  # want DB-2 medium
            key = s.PrimaryKeyRelatedField(source="shop")
            unlisted = s.CharField(source="line_set.first")
            class Meta:
                fields = ["id", "shop", "town", "lines", "tags", "key"]
            def get_lines(self, order):
                return Line.objects.filter(order=order).count()
    """
    views = """
        class Pages(pagination.PageNumberPagination):
            page_size = 50
        class Orders(viewsets.ModelViewSet):
            queryset = Order.objects.select_related("shop")
            serializer_class = OrderSerializer
            pagination_class = Pages
    """
    report = assert_api(serializers, views)
    assert report.shown[0].message.endswith("runs 1 query for each order, 50 a page: `order.shop.town` is not loaded.")
    assert report.shown[0].fix.text == 'Add `.select_related("shop__town")` at shop/views.py:8.'


def test_the_action_picks_the_query_and_the_serializer():
    serializers = """
        class Brief(s.ModelSerializer):
            town = s.StringRelatedField()
            class Meta:
                fields = ["town"]
        class OrderSerializer(s.ModelSerializer):
            class Meta:
                fields = "__all__"  # want DB-2
        class Full(Brief):
            orders = OrderSerializer(many=True)
            class Meta:
                fields = ["town", "orders"]
    """
    views = """
        class Shops(viewsets.ReadOnlyModelViewSet):
            def get_queryset(self):
                shops = Shop.objects.all()
                if self.action == "list":
                    shops = shops.select_related("town")
                return shops
            def get_serializer_class(self):
                return Brief if self.action == "list" else Full
    """
    assert_api(serializers, views)


def test_serializers_that_a_handler_builds():
    serializers = """
        class LineSerializer(s.Serializer):
            tag = s.SlugRelatedField(slug_field="name")  # want DB-2 high
    """
    views = """
        class Lines(generics.ListAPIView):
            serializer_class = LineSerializer
            queryset = Line.objects.all()
            def list(self, request):
                return self.get_serializer(self.get_queryset().select_related("tag"), many=True).data
        def one(request):
            return LineSerializer(Line.objects.first()).data
        def every(request):
            return LineSerializer(Line.objects.all(), many=True).data
    """
    assert_api(serializers, views)


def test_a_list_whose_rows_were_not_traced():
    assert_django("""
        from rest_framework import serializers, viewsets
        class Lines(serializers.ModelSerializer):
            label = serializers.CharField(source="tag.name")  # want DB-2 unconfirmed
            cents = serializers.CharField(source="order.cents")  # want DB-2 unreviewed
            class Meta:
                model = Line
                fields = ["label", "cents"]
        class Counts(serializers.Serializer):
            lines = serializers.SerializerMethodField()  # want DB-1 unconfirmed
            def get_lines(self, order):
                return Line.objects.select_related("order").filter(order=order).count()
        class Search(viewsets.ModelViewSet):
            serializer_class = Lines
            def get_queryset(self):
                return self.request.index.search()
        def counts(request):
            return Counts(request.index.search(), many=True).data
    """)
