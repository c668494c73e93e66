"""Small repositories, and shortcuts for putting an ask to them."""

from scanners.engine.code import Code
from scanners.settings import Rubric
from scanners.snapshot import MemorySnapshot
from scanners.triage.investigation import investigate
from scanners.triage.reading import read, score

MONOREPO = {
    "package.json": '{"private": true}',
    **{f"packages/p{n}/package.json": '{"private": true}' for n in range(10)},
    "services/a/go.mod": "module a\n",
    "services/b/pyproject.toml": "",
    "services/c/Cargo.toml": "",
}

SHOP = {
    "shop/__init__.py": "",
    "shop/prices.py": """\
RATE = 20


def gross_price(net):
    if net < 0:
        raise ValueError("a price cannot be negative")
    return net * (100 + RATE) / 100


def forgotten_rounding(price):
    return round(price, 1)
""",
    "shop/cart.py": """\
from shop.prices import gross_price


def cart_total(items):
    return sum(gross_price(item.net) for item in items)
""",
    "shop/views.py": """\
from flask import Flask

from shop.cart import cart_total

app = Flask(__name__)


@app.route("/cart")
def show_cart():
    return cart_total([])
""",
}


def reading(text, files, subject=None):
    return read(text, Code(MemorySnapshot(files)), subject)


def scored(text, files):
    return score(reading(text, files), Rubric())


def points(result):
    return tuple(signal.score for signal in result.signals.by_name().values())


def answered(text, files, subject=None, history=None):
    return investigate(reading(text, files, subject), Rubric(), history)


def cited(parts, title):
    return [
        str(cite) for part in parts if part.title.startswith(title) for claim in part.claims for cite in claim.cites
    ]
