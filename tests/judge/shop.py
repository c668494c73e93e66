"""The tables that every generated application has, and what an endpoint may read of them."""

import json
from typing import NamedTuple

from scanners.measurements import SIZES_PATH


class Link(NamedTuple):
    name: str
    owner: str
    target: str
    is_many: bool = False
    is_optional: bool = False
    has_key: bool = False


LINKS = (
    Link("shops", "Region", "Shop", is_many=True),
    Link("region", "Shop", "Region", has_key=True),
    Link("orders", "Shop", "Order", is_many=True),
    Link("shop", "Order", "Shop", has_key=True),
    Link("courier", "Order", "Courier", is_optional=True, has_key=True),
    Link("invoice", "Order", "Invoice"),
    Link("lines", "Order", "Line", is_many=True),
    Link("coupons", "Order", "Coupon", is_many=True),
    Link("order", "Line", "Order", has_key=True),
    Link("product", "Line", "Product", has_key=True),
)
MODELS = ("Region", "Shop", "Courier", "Coupon", "Order", "Invoice", "Product", "Line")
ROOTS = ("Shop", "Order", "Order", "Line")

# Measured, so that no verdict hangs on a guess at a table's size.
SIZES = {
    SIZES_PATH: json.dumps(
        {
            "version": 1,
            "date": "2026-01-01",
            "database": "postgresql",
            "tables": {f"shop_{name.lower()}": {"rows": 500_000} for name in MODELS},
        }
    )
}


def random_paths(chance, root):
    """One or two ways from the root through its relations, which start differently and never turn back."""
    paths = {}
    for _ in range(chance.choice((1, 1, 2))):
        path, seen = [], [root]
        for _ in range(chance.choice((1, 1, 2, 3))):
            if onward := [each for each in LINKS if each.owner == seen[-1] and each.target not in seen]:
                path.append(chance.choice(onward))
                seen.append(path[-1].target)
        paths[path[0]] = tuple(path)
    return list(paths.values())


def reading(row, path, end, all_of, depth=0):
    """An expression that follows the path. `end` gives the last step's, and `all_of` a to-many relation's rows."""
    link, held = path[0], f"{row}.{path[0].name}"
    inner = f"x{depth}" if link.is_many else held
    text = reading(inner, path[1:], end, all_of, depth + 1) if path[1:] else None
    if text is None:
        return end(row, link)
    if link.is_many:
        return f"[{text} for {inner} in {all_of(held)}]"
    return f"({text} if {held} else None)" if link.is_optional else text


def indented(lines, levels=1):
    return ["    " * levels + each for each in lines]


def listing(chance, rows, values, helper):
    """The lines that answer with the values of each `row`, and those of the helper that they may call."""
    shown = f"[{', '.join(values)}]"
    return chance.choice(
        [
            ([f"return [{shown} for row in {rows}]"], []),
            (["found = []", f"for row in {rows}:", f"    found.append({shown})", "return found"], []),
            ([f"return [{helper}(row) for row in {rows}]"], [f"def {helper}(row):", f"    return {shown}", "", ""]),
            ([f"return {{n: {shown} for n, row in enumerate({rows})}}"], []),
        ]
    )


def reducing(chance, fetch):
    """Lines that answer with a number or a few names, from an expression that gives a list of rows."""
    return chance.choice(
        [
            [f"return len({fetch})"],
            [f"return len({fetch}) > 0"],
            [f"return len({fetch}) == 0"],
            [f"return 1 + len({fetch}) * 2"],
            [f"if not {fetch}:", '    return "none"', 'return "some"'],
            [f"found = {fetch}", "return len(found)"],
            [f"found = {fetch}", 'return "some" if found else "none"'],
            [f"found = {fetch}", "if not found:", "    return None", "return len(found)"],
            [f"return [each.name for each in {fetch}[:3]]"],
            [f"return [each.name for each in {fetch}[1:3]]"],
            [f"return {fetch}[0].name"],
            [f"found = {fetch}", "return found[0].name"],
            [f"return sum(each.cents for each in {fetch})"],
        ]
    )


def seed_rows(regions):
    """Each table's rows, and the pairs of orders and coupons. All grow with the regions."""
    counts = dict(zip(MODELS, (1, 2, 4, 4, 4, 4, 8, 8), strict=True))
    keys = {
        "Shop": lambda n: {"region_id": 1 if n % 2 else n // 2},  # The first region's shops grow too.
        "Order": lambda n: {"shop_id": (n + 1) // 2, "courier_id": n if n % 4 else None},
        "Invoice": lambda n: {"order_id": n},
        "Line": lambda n: {"order_id": (n + 1) // 2, "product_id": n},
    }
    rows = {
        model: [
            {"id": n, "name": f"{model} {n}", "note": f"note {n}", "cents": n, **keys.get(model, lambda _: {})(n)}
            for n in range(1, regions * count + 1)
        ]
        for model, count in counts.items()
    }
    pairs = [(n, coupon) for n in range(1, 4 * regions + 1) for coupon in sorted({n, max(1, n - 1)})]
    return rows, pairs
