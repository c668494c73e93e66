"""A new variable is named for its collection and its key."""

import pytest

from tests.scanners.proof.harness import Case, proposed


@pytest.mark.parametrize(
    ("search", "name"),
    [
        ('[o for o in orders if o["user_id"] == u.id]', "orders_by_user_id"),
        ('[o for o in orders if o.get("user_id") == u.id]', "orders_by_user_id"),
        ("[o for o in orders if str(o.user.id) == u.id]", "orders_by_user_id"),
        ("[o for o in orders if (o.shop, o.sku) == u.id]", "orders_by_shop_sku"),
        ("[o for o in orders if o[0] == u.id]", "orders_by_key"),
        ('[o for o in data["refunds"] if o.id == u.id]', "refunds_by_id"),
        ("[o for o in orders.values() if o.id == u.id]", "orders_by_id"),
        ("orders.find((o) => o.owner.id === u.id)", "ordersByOwnerId"),
        ("orders.some((o) => o.user.id === u.id)", "orderUserIds"),
        ("orders.find((o) => o.email.toLowerCase() === u.id)", "ordersByEmail"),
        ("Object.values(orders).find((o) => o.id === u.id)", "ordersById"),
    ],
)
def test_the_name_says_what_is_looked_up(search, name):
    if "=>" in search:
        path, source = "app.js", f"function work(users, orders) {{\n  return users.map((u) => {search});\n}}\n"
    else:
        path, source = "app.py", f"def work(users, orders, data):\n    return [{search} for u in users]\n"
    case = Case(path, source, "CX-5", "filter", search)
    assert f"`{name}`" in proposed(case).summary
