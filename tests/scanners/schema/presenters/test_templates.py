from tests.scanners.classes.database_apps import assert_django, assert_sqlalchemy


def test_loops_includes_and_blocks():
    templates = {
        "shop/templates/base.html": "{% for order in orders %}{% block row %}{% endblock %}{% endfor %}",
        "shop/templates/shop/orders.html": """é {% extends "base.html" %}
            {% block row %}
              {{ order.shop_id }} {{ order.tags.count }} {# {{ order.shop.name }} #}
              {% comment %}{{ order.shop }}{% endcomment %}
              {% with first=order.line_set.first %}{{ first|default:"-" }}{% endwith %} {# want DB-1 #}
              {% include "shop/seller.html" with seller=order.shop %} {# want DB-2 #}
            {% endblock %}
        """,
        "shop/templates/shop/seller.html": "{% if seller %}{{ seller.name }}{% endif %}",
    }
    views = """
        def orders(request):
            context = {"title": "Orders"}
            context["orders"] = Order.objects.prefetch_related("tags")
            return render(request, "shop/orders.html", context)
    """
    report = assert_django(views, templates)
    assert all(row.entry.startswith("view `orders`") for row in report.shown)


def test_generic_views_and_the_projects_own_tags():
    files = {
        "shop/templates/shop/shop_list.html": """{% for shop in shop_list %}
            {% badge shop %}
            {{ shop|unpaid }} {# want DB-1 medium #}
            {% empty %}{{ shop.town }}{% endfor %}
        """,
        "shop/templates/badge.html": "{{ place.town.name }} {# want DB-2 medium #}",
        "shop/templatetags/shops.py": """
            @register.inclusion_tag("badge.html")
            def badge(shop):
                return {"place": shop}
            @register.filter(name="unpaid")
            def count_unpaid(shop):
                return shop.orders.unpaid().count()
        """,
    }
    views = """
        from django.views.generic import ListView
        class Shops(ListView):
            model = Shop
            paginate_by = 20
    """
    assert_django(views, files)


def test_jinja_macros_and_decorators():
    templates = {
        "shop/templates/orders.html": """{% from "parts.html" import seller %}
            {% for order in orders if order.cents > 0 -%}
              {% set count = order.lines | length %} {# want DB-2 #}
              {{ seller(order, bold=true) }}
            {%- endfor %}
        """,
        "shop/templates/parts.html": """{% macro seller(sold, bold=false) %}
            {{ sold.shop.name if bold else "" }} {# want DB-2 #}
            {% endmacro %}
        """,
    }
    routes = """
        @app.get("/orders")
        @templated("orders.html")
        def orders(db):
            return {"orders": db.query(Order).all()}
    """
    assert_sqlalchemy(routes, templates)


def test_a_broken_template_costs_only_itself():
    broken = (
        "{% for %}{{ ( [ }}{% if a | %}{% endfor %}{% else %}{% macro %}{% from %}{% block %}{{ a.. }}{% with = %}{{"
    )
    views = """
        def orders(request):
            print([order.shop for order in Order.objects.all()])  # want DB-2
            return render(request, "broken.html", {"orders": Order.objects.all()})
    """
    assert not assert_django(views, {"templates/broken.html": broken}).unread


def test_a_page_that_is_given_no_rows_goes_through_the_users_own():
    page = "{% for line in request.user.line_set.all %}\n{{ line.tag.name }} {# want DB-2 unconfirmed #}\n{% endfor %}"
    views = """
        def basket(request):
            return render(request, "basket.html")
    """
    assert_django(views, {"templates/basket.html": page})
