"""The sandbox's count of a query per element."""

import pytest

from scanners.proof import engines
from tests.scanners.classes.database_apps import django_files
from tests.snippets import DATABASE_CLASSES, report_of

PRISMA = {
    "package.json": '{"dependencies": {"@prisma/client": "6"}}',
    "prisma/schema.prisma": "model Order {\n  id Int @id\n  shopId Int\n}\nmodel Shop {\n  id Int @id\n}\n",
}
CLIENT = 'import { PrismaClient } from "@prisma/client";\nconst prisma = new PrismaClient();\n'


def row_of(files):
    engines.build()
    (row,) = report_of(files, proof=True, assume_reachable=True, classes=DATABASE_CLASSES).shown
    assert row.defect == "DB-1" and row.fix.patch is None and "batching" in row.fix.reason
    return row


def in_django(body, query="Order.objects.all()", helper=""):
    return row_of(django_files(f"\n{helper}\ndef view(request):\n    for order in {query}:\n        {body}\n"))


def counts(row):
    return [(each.n, each.count) for each in row.proof.runs]


def test_a_query_in_the_loop_is_counted_at_two_sizes():
    row = in_django("print(Line.objects.filter(order=order).count())")
    assert (counts(row), row.proof.conditional) == ([(10, 10), (40, 40)], False)
    assert row.proof.text.startswith("10 queries at N=10, 40 at N=40 (4.0×). Ran `view` on made-up input, with stubs")


def test_a_helper_runs_with_the_loop():
    helper = "def total(order):\n    return Line.objects.filter(order=order).count()\n"
    row = in_django("print(total(order))", helper=helper)
    assert (counts(row), row.proof.conditional) == ([(10, 10), (40, 40)], False)


def test_the_sizes_stay_under_a_cap():
    assert counts(in_django("Line.objects.filter(order=order).delete()", "Order.objects.all()[:20]")) == [
        (5, 5),
        (20, 20),
    ]


def test_a_count_that_a_stub_lets_through_says_so():
    row = in_django("if request.rules.allow(order): Line.objects.filter(order=order).delete()")
    assert row.proof.conditions == ("`request.rules.allow` answers as its stub did",)


def test_a_loop_that_a_framework_runs_is_not_counted():
    views = """
        from rest_framework import generics, serializers
        class OrderSerializer(serializers.Serializer):
            lines = serializers.SerializerMethodField()
            def get_lines(self, order):
                return Line.objects.filter(order=order).count()
        class Orders(generics.ListAPIView):
            queryset = Order.objects.all()
            serializer_class = OrderSerializer
    """
    assert row_of(django_files(views)).proof.text == (
        "Read from the model of the data. Not run: a framework runs the loop."
    )


@pytest.mark.parametrize(
    "body",
    [
        "for (const order of orders) await prisma.shop.findFirst({ where: { id: order.shopId } });",
        "return Promise.all(orders.map((order) => prisma.shop.findFirst({ where: { id: order.shopId } })));",
    ],
)
def test_typescript_is_counted_in_turn_and_in_a_fan_out(body):
    source = f"{CLIENT}export async function list() {{\n  const orders = await prisma.order.findMany();\n  {body}\n}}\n"
    row = row_of({**PRISMA, "src/orders.ts": source})
    assert (counts(row), row.proof.conditional) == ([(10, 10), (40, 40)], False)


def test_a_test_of_the_element_itself_rests_on_no_stub():
    views = "\ndef view():\n    orders = Order.objects.unpaid()\n    for order in orders:\n        if order.cents:\n"
    row = row_of(django_files(f"{views}            Line.objects.filter(order=order).delete()\n"))
    assert (row.proof.kind, row.proof.conditions) == ("counted", ())
