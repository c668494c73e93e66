"""Builds a Django application whose endpoints mix parts that are free with parts that query for each row."""

from tests.judge.shop import LINKS, MODELS, ROOTS, SIZES, indented, listing, random_paths, reading, reducing

_MODELS = """\
from django.db import models


class Rows(models.QuerySet):
    def priced(self):
        return self.filter(cents__gt=0)


class Base(models.Model):
    name = models.CharField(max_length=50)
    note = models.TextField()
    cents = models.IntegerField()
    objects = Rows.as_manager()

    class Meta:
        abstract = True
        ordering = ["id"]


class Region(Base):
    pass


class Shop(Base):
    region = models.ForeignKey(Region, models.CASCADE, related_name="shops")


class Courier(Base):
    pass


class Coupon(Base):
    pass


class Order(Base):
    shop = models.ForeignKey(Shop, models.CASCADE, related_name="orders")
    courier = models.ForeignKey(Courier, models.SET_NULL, null=True)
    coupons = models.ManyToManyField(Coupon)

    @property
    def seller(self):
        return self.shop.name

    def __str__(self):
        return f"{self.name} at {self.seller}"


class Invoice(Base):
    order = models.OneToOneField(Order, models.CASCADE)


class Product(Base):
    pass


class Line(Base):
    order = models.ForeignKey(Order, models.CASCADE, related_name="lines")
    product = models.ForeignKey(Product, models.CASCADE)
"""
_HEAD = f"""\
import os

from django.contrib import admin
from django.core.paginator import Paginator
from django.db.models import Prefetch, prefetch_related_objects
from django.shortcuts import render
from django.views.generic import ListView
from rest_framework import generics, serializers
from rest_framework.decorators import api_view
from rest_framework.response import Response

from shop.models import {", ".join(sorted(MODELS))}

"""
_OF_MANY = (
    *["[each.name for each in {}.all()]"] * 4,
    "{}.count()",
    "{}.exists()",
    "len({}.all())",
    "[each.name for each in {}.all()[:1]]",
    "[each.name for each in {}.filter(cents__gt=0)]",
    '[each.name for each in {}.order_by("-id")]',
    'list({}.values_list("name", flat=True))',
    "{}.last().name",
)


def application(chance, names):
    files = {"requirements.txt": "django\ndjangorestframework\npsycopg\n", "shop/models.py": _MODELS, **SIZES}
    builders = (*[_in_code, _reduced] * 2, _in_template, _in_serializer, _in_admin, _of_parent, _worked)
    for name in names:
        build = chance.choice(builders)
        lines, others = build(chance, name, chance.choice(ROOTS))
        files |= {f"shop/{name}.py": "\n".join([_HEAD, *lines, ""]), **others}
    spellings = {"def view(": "view", "class View(": "View.as_view()"}
    views = {name: view for name in names for mark, view in spellings.items() if mark in files[f"shop/{name}.py"]}
    routes = "".join(f'    path("{name}", {name}.{view}),\n' for name, view in views.items())
    head = f"from django.urls import path\n\nfrom shop import {', '.join(names)}\n"
    return files | {"shop/__init__.py": "", "shop/urls.py": f"{head}\nurlpatterns = [\n{routes}]\n"}


def _query(chance, root, paths):
    """A query with the loads that the paths need, or with some of them, or with something that only looks like one."""
    steps = [chance.choice((".all()", ".priced()", ".filter(cents__gt=0)", '.order_by("-id")'))]
    is_careful = chance.random() < 0.4
    for path in paths:
        path = path if is_careful else path[: chance.randrange(len(path) + 1)]
        names = "__".join(each.name for each in path)
        if not path:
            steps.append(chance.choice(("", "", ".select_related()", f".filter({paths[0][0].name}__isnull=False)")))
        elif not any(each.is_many for each in path):
            steps.append(f'.{chance.choice(("select_related", "select_related", "prefetch_related"))}("{names}")')
        else:
            steps.append(f".prefetch_related({chance.choice(list(_prefetches(path, is_careful)))})")
    if any('select_related("' in each for each in steps):  # Of that and a bare one, only the later counts.
        steps = [each for each in steps if each != ".select_related()"]
    if chance.random() < 0.2 and "select_related" not in "".join(steps):
        keys = [f', "{path[0].name}"' for path in paths if path[0].has_key and chance.random() < 0.8]
        steps.append(chance.choice((f'.only("name"{"".join(keys)})', '.defer("note")')))
    return f"{root}.objects{''.join(steps)}"


def _prefetches(path, is_careful):
    first, rest = path[0], "__".join(each.name for each in path[1:])
    yield f'"{"__".join(each.name for each in path)}"'
    method = "prefetch_related" if any(each.is_many for each in path[1:]) else "select_related"
    inner = f'{first.target}.objects.{method}("{rest}")' if rest else f"{first.target}.objects.all()"
    yield f'Prefetch("{first.name}", queryset={inner})'
    if first.is_many and not is_careful:
        yield f'Prefetch("{first.name}", to_attr="kept")'


def _source(chance, name, query):
    """The lines that lead up to the rows, the expression that holds them, and any other file that this takes."""
    given = chance.choice(
        (
            query,
            f"list({query})",
            f"Paginator({query}, 500).get_page(1)",
            f'[] if os.environ.get("SHOP_IS_SHUT") else {query}',
        )
    )
    narrowing = ['if request.GET.get("dear"):', "    rows = rows.filter(cents__gt=9)"]
    helper = {f"shop/{name}_rows.py": f"{_HEAD}\ndef rows_of_{name}():\n    return {given}\n"}
    return chance.choice(
        [
            ([], query, {}),
            ([f"rows = {query}"], "rows", {}),
            ([f"rows = list({query})"], "rows", {}),
            ([f"rows = {query}[:500]"], "rows", {}),
            ([f"rows = {query}", *narrowing], "rows", {}),
            ([f"rows = {query}", *narrowing, "rows = Paginator(rows, 500).get_page(1)"], "rows", {}),
            ([f"rows = Paginator({query}, 500).get_page(1)"], "rows", {}),
            ([f"from shop.{name}_rows import rows_of_{name}"], f"rows_of_{name}()", helper),
        ]
    )


def _value(chance, path):
    def end(row, link):
        held = f"{row}.{link.name}"
        if link.is_many:
            return chance.choice(_OF_MANY).format(held)
        named = f"({held}.name if {held} else None)" if link.is_optional else f"{held}.name"
        explicit = f"{link.target}.objects.filter(pk={held}_id).count()"
        return chance.choice([named, named, named, *(f"{held}_id", explicit) * link.has_key])

    return reading("row", path, end, "{}.all()".format)


def _answering(name, body):
    view = ["@api_view()", "def view(request):", f"    return Response(answer_{name}(request))"]
    return [f"def answer_{name}(request):", *indented(body), "", "", *view]


def _in_code(chance, name, root):
    paths = random_paths(chance, root)
    before, rows, others = _source(chance, name, _query(chance, root, paths))
    if before and before[0].startswith("rows = list(") and chance.random() < 0.5:
        before.append(f'prefetch_related_objects(rows, "{"__".join(each.name for each in paths[0])}")')
    values = [chance.choice(("row.name", "row.name", "row.note")), *(_value(chance, each) for each in paths)]
    body, helper = listing(chance, rows, values, f"show_{name}")
    return [*helper, *_answering(name, [*before, *body])], others


def _markup(chance, row, path):
    link, held = path[0], f"{row}.{path[0].name}"
    if not link.is_many:
        return _markup(chance, held, path[1:]) if path[1:] else f"{{{{ {held}.name }}}}"
    inner = _markup(chance, link.name, path[1:]) if path[1:] else f"{{{{ {link.name}.name }}}}"
    loop = f"{{% for {link.name} in {held}.all %}}{inner}{{% endfor %}}"
    ends = (f"{{{{ {held}.count }}}}", f"{{{{ {held}.last.name }}}}", f"{{{{ {held}.all|length }}}}")
    return loop if path[1:] else chance.choice((loop, loop, *ends))


def _in_template(chance, name, root):
    paths = random_paths(chance, root)
    query = _query(chance, root, paths)
    cells = "\n".join(["{{ row.name }}", *(_markup(chance, "row", each) for each in paths)])
    files = {}
    if chance.random() < 0.3:
        files[f"shop/templates/{name}_row.html"], cells = cells, f'{{% include "{name}_row.html" %}}'
    files[f"shop/templates/{name}.html"] = f"{{% for row in rows %}}\n{cells}\n{{% endfor %}}\n"
    if chance.random() < 0.4:
        members = [f'template_name = "{name}.html"', 'context_object_name = "rows"']
        members += chance.choice(([f"model = {root}"], _rows_of_class(chance, query), _rows_of_class(chance, query)))
        return ["class View(ListView):", *indented(members)], files
    before, rows, others = _source(chance, name, query)
    body = [*before, f'return render(request, "{name}.html", {{"rows": {rows}}})']
    return ["def view(request):", *indented(body)], files | others


def _rows_of_class(chance, query):
    return chance.choice(
        [
            [f"queryset = {query}"],
            ["", "def get_queryset(self):", f"    return {query}"],
            [
                f"queryset = {query}",
                "",
                "def get_queryset(self):",
                "    return super().get_queryset().exclude(cents=0)",
            ],
        ]
    )


def _serializer(chance, name, model, paths):
    """The lines of the serializer, after those of the ones that are nested in it."""
    nested, members, methods = [], [], []
    for path in paths:
        link = path[0]
        many, field = ", many=True" * link.is_many, link.name
        kind = chance.choice(("nested", "nested", "method", "plain"))
        if kind == "method":
            field = f"{link.name}_value"
            members.append(f"{field} = serializers.SerializerMethodField()")
            methods += ["", f"def get_{field}(self, row):", f"    return {_value(chance, path)}"]
        elif kind == "nested" or (path[1:] and any(each.is_many for each in path)):
            nested += _serializer(chance, name + link.target, link.target, [path[1:]] * len(path[1:2]))
            members.append(f"{field} = {name}{link.target}Serializer(read_only=True{many})")
        elif link.is_many or (not path[1:] and chance.random() < 0.5):
            members.append(f"{field} = serializers.PrimaryKeyRelatedField(read_only=True{many})")
        else:
            source = ".".join(each.name for each in path)
            members.append(f'{field}_name = serializers.CharField(source="{source}.name", default=None)')
    fields = ["name", *(each.partition(" ")[0] for each in members)]
    meta = ["", "class Meta:", f"    model = {model}", f"    fields = {fields}"]
    head = f"class {name}Serializer(serializers.ModelSerializer):"
    return [*nested, head, *indented([*members, *meta, *methods]), "", ""]


def _in_serializer(chance, name, root):
    paths = random_paths(chance, root)
    query, classes = _query(chance, root, paths), _serializer(chance, name.title(), root, paths)
    if chance.random() < 0.6:
        members = [f"serializer_class = {name.title()}Serializer", *_rows_of_class(chance, query)]
        return [*classes, "class View(generics.ListAPIView):", *indented(members)], {}
    before, rows, others = _source(chance, name, query)
    return [*classes, *_answering(name, [*before, f"return {name.title()}Serializer({rows}, many=True).data"])], others


def _of_parent(chance, name, _):
    """The children of one row, in code, a template or a nested serializer."""
    paths = random_paths(chance, "Shop")
    whole = [(LINKS[0], *each) for each in paths if each[0].target != "Region"]
    query = _query(chance, "Region", whole) if whole else "Region.objects"
    fetch, where = f"region = {query}.distinct().get(pk=1)", chance.choice(("code", "template", "serializer"))
    if where == "code":
        body, helper = listing(chance, "region.shops.all()", [_value(chance, each) for each in paths], f"show_{name}")
        return [*helper, *_answering(name, [fetch, *body])], {}
    if where == "template":
        cells = "\n".join(_markup(chance, "row", each) for each in paths)
        page = {f"shop/templates/{name}.html": f"{{% for row in region.shops.all %}}\n{cells}\n{{% endfor %}}\n"}
        return [
            "def view(request):",
            *indented([fetch, f'return render(request, "{name}.html", {{"region": region}})']),
        ], page
    classes = _serializer(chance, name.title(), "Region", whole[:1])
    return [*classes, *_answering(name, [fetch, f"return {name.title()}Serializer(region).data"])], {}


def _in_admin(chance, name, root):
    paths = random_paths(chance, root)
    columns = chance.choice((["name"], ["__str__"], ["name", *(each[0].name for each in paths if each[0].has_key)]))
    members, joinable = [], ["__".join(link.name for link in each) for each in paths if all(x.has_key for x in each)]
    if chance.random() < 0.6:
        columns.append("value")
        members += ["", "def value(self, row):", f"    return {_value(chance, paths[0])}"]
    if chance.random() < 0.4:
        steps = _query(chance, root, paths).partition(".objects")[2]
        members += ["", "def get_queryset(self, request):", f"    return super().get_queryset(request){steps}"]
    elif joinable and chance.random() < 0.5:
        members.insert(0, f"list_select_related = {joinable[:1]}")
    head = ["site = admin.AdminSite()", f"@admin.register({root}, site=site)", f"class Admin{name}(admin.ModelAdmin):"]
    return [*head, *indented([f"list_display = {columns}", "actions = None", *members])], {}


def _worked(chance, name, _):
    """Statements that are written out, beside their batched twins."""
    each = ["rows = list(Order.objects.all())", "for row in rows:"]
    body = chance.choice(
        [
            [*each, "    row.note = row.name", "    row.save()"],
            [*each, "    row.note = row.name", 'Order.objects.bulk_update(rows, ["note"])'],
            [*each, "    Line.objects.filter(order=row).update(note=row.name)"],
            [*each, "    row.refresh_from_db()"],
            [*each, "    row.mine = Line.objects.filter(order=row)"],
            [*each, "    row.mine = list(Line.objects.filter(order=row)[:1])"],
            [*each, "    for line in Line.objects.filter(order=row):", "        row.mine = line"],
            [*each, '    if row.name.endswith("2"):', "        return Shop.objects.get(pk=row.shop_id).name"],
            [*each, "    row.mine = Shop.objects.get(pk=row.shop_id)"],
            ["shops = Shop.objects.in_bulk()", *each, "    row.mine = shops[row.shop_id].name"],
            ["shops = Shop.objects.in_bulk()", *each, "    row.mine = shops[row.shop_id].region.name"],
            ["shops = Shop.objects.all()", *each, "    row.mine = [shop.name for shop in shops]"],
            ["shops = Shop.objects.all()", *each, "    row.mine = [shop.name for shop in shops.all()]"],
            [
                'rows = Shop.objects.prefetch_related("orders")',
                "return [str(x) for row in rows for x in row.orders.all()]",
            ],
            ["return [row.seller for row in Order.objects.all()]"],
            ['return [f"{row}" for row in Order.objects.select_related("shop")]'],
            ["return [str(row) for row in Order.objects.all()]"],
            ['return [row["shop__name"] for row in Order.objects.values("shop__name")]'],
        ]
    )
    return _answering(name, body), {}


def _reduced(chance, name, root):
    query = root + chance.choice((".objects.all()", ".objects.priced()", '.objects.order_by("-id")'))
    lazy = [
        [f"return len({query})"],
        [f"rows = {query}", 'return "some" if rows else "none"'],
        [f"return {query}.count()"],
        [f"return {query}.exists()"],
        [f"return {query}[0].name"],
        [f"return [each.name for each in {query}[:3]]"],
        [f"return len(list({query}[:3]))"],
    ]
    return _answering(name, chance.choice(lazy) if chance.random() < 0.45 else reducing(chance, f"list({query})")), {}
