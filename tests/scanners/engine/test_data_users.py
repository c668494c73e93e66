import pytest

from scanners.change import FileChange
from scanners.cost.facts import Project
from scanners.engine.data_users import DataUsers
from scanners.engine.touch import sides_of
from tests.scanners.classes.database_apps import DJANGO_MODELS, django_files
from tests.scanners.engine.test_check import checked, places
from tests.snippets import snapshot_of

VIEWS = """
from rest_framework import viewsets
from shop.serializers import OrderSerializer
from shop.totals import describe
class Orders(viewsets.ModelViewSet):
    queryset = (
        Order.objects.all()
        .select_related("shop")
    )
    serializer_class = OrderSerializer
def page(request):
    return render(request, "orders.html", {"orders": Order.objects.with_shops()})
def report(request):
    for shop in Shop.objects.all():
        print(describe(shop))
        print(Tag.objects.get(name=shop.name))
"""
HEAD = "from rest_framework import serializers as s\n"
BASE = django_files(
    VIEWS,
    {
        "shop/models.py": DJANGO_MODELS.replace(
            "    objects =", "    def label(self):\n        return 1\n    objects ="
        ),
        "shop/serializers.py": HEAD
        + "from shop.nested import *\nclass OrderSerializer(s.Serializer):\n    shop = Seller()\n",
        "shop/nested.py": HEAD + "class Seller(s.Serializer):\n    name = s.CharField()\n",
        "shop/totals.py": "from shop.models import *\n"
        + "".join(
            f"def {name}(shop):\n    {call}(shop)\n" for name, call in zip(["describe", *"abcd"], "abcde", strict=True)
        )
        + "def e(shop):\n    print(shop.name)\n",
        "templates/orders.html": "{% for order in orders %}\n{% include 'row.html' %}\n{% endfor %}\n",
        "templates/row.html": "{{ order.shop.name }}\n{{ order.label }}\n",
    },
)


def edited(path, old, new):
    assert old in BASE[path]
    return {**BASE, path: BASE[path].replace(old, new)}


@pytest.mark.parametrize(
    ("path", "old", "new", "line", "defect"),
    [
        ("shop/views.py", '        .select_related("shop")\n', "", 8, "DB-2"),
        ("shop/models.py", 'self.select_related("shop")', "self.all()", 17, "DB-2"),
        ("shop/nested.py", "s.CharField()\n", "s.CharField()\n    town = s.StringRelatedField()\n", 4, "DB-2"),
        ("templates/row.html", "label }}\n", "label }}\n{{ order.tags.count }}\n", 3, "DB-2"),
        ("shop/models.py", "return 1", "return self.line_set.first()", 25, "DB-1"),
        ("shop/totals.py", "shop.name", "Order.objects.filter(shop=shop).count()", 13, "DB-1"),
        ("shop/views.py", "shop.name))\n", "shop.name))\n        Tag.objects.filter(name='').exists()\n", 17, "DB-1"),
    ],
)
def test_a_new_row_stands_on_the_changed_line_and_undoing_it_is_quiet(path, old, new, line, defect):
    head = edited(path, old, new)
    assert [each[:3] for each in places(checked(BASE, head))] == [(path, line, defect)]
    assert not checked(head, BASE).shown


def test_an_old_row_is_not_new_when_its_loop_or_template_is_edited():
    assert not checked(BASE, edited("shop/views.py", "Shop.objects.all()", "Shop.objects.order_by('name')")).shown
    slow = edited("templates/row.html", "shop.name", "shop.town")
    assert not checked(slow, {**slow, "templates/row.html": "<p>\n" + slow["templates/row.html"]}).shown


@pytest.mark.parametrize(
    ("old", "new", "is_followed"),
    [
        ("    Tag.objects.count()\n", "    with lock:\n        Tag.objects.count()\n", False),
        ("    Tag.objects.count()\n", "    Tag.objects.count()\n    Tag.objects.count()\n", True),
        ("Tag.objects.count()", "Tag.objects.using('copy').count()", False),
        ("Tag.objects.count()", "Shop.objects.count()", True),
        ("order_by('id')", "order_by('name')", False),
        ("    return", "    print(1)\n    return", False),
        ("[:50]", "", True),
    ],
)
def test_users_are_followed_only_if_they_can_tell_the_difference(old, new, is_followed):
    helper = "from shop.models import *\ndef orders():\n    Tag.objects.count()\n"
    helper += "    return Order.objects.order_by('id')[:50]\n"
    base = django_files(
        "\nfrom shop.lists import orders\ndef page(request):\n    orders()\n", {"shop/lists.py": helper}
    )
    former, project = (
        Project.of(snapshot_of({**base, "shop/lists.py": each})) for each in (helper, helper.replace(old, new))
    )
    sides = sides_of([FileChange("shop/lists.py", "shop/lists.py", None)], project, former)
    users = DataUsers(project, former, sides, project.index.module("shop/lists.py").units)
    assert [each.name for each in users.units] == ["page"] * is_followed


def test_a_loop_is_not_new_because_its_list_can_now_be_traced():
    views = """
from shop.lists import shops
def report(request):
    for shop in shops():
        print(Tag.objects.get(name=shop.name))
"""
    lists = "from shop.models import *\nimport search\ndef shops():\n    return %s\n"
    base, head = (
        django_files(views, {"shop/lists.py": lists % each}) for each in ("search.all()", "Shop.objects.all()")
    )
    assert not checked(base, head).shown
