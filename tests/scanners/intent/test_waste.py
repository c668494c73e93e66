import pytest

from scanners.intent.render import intent_markdown
from tests.scanners.intent.applications import intent_of


def intent(body):
    if "const" in body or "let" in body:
        return intent_of({"shop/a.ts": f"export async function run(a) {{\n{body}\n}}"}, "shop/a.ts:run")
    return intent_of({"shop/a.py": "def run(a):\n    " + body.replace("\n", "\n    ")}, "shop/a.py:run")


def steps(body):
    return [(each.place.line, each.judgement.tag) for each in intent(body).constructs if each.kind == "step"]


@pytest.mark.parametrize(
    "body",
    ["total = a.net\ntotal = a.gross\nreturn total", "total = a.load()\nreturn a", "const total = a.net;\nreturn a;"],
)
def test_a_value_that_nothing_reads_can_go(body):
    assert steps(body) == [(2, "ACCIDENTAL")]


@pytest.mark.parametrize(
    "body",
    [
        "total = a.net\nif a.taxed:\n    total = a.gross\nreturn total",
        "last = a.first\nfor each in a:\n    print(last)\n    last = each",
        "stage = a.one\ntry:\n    stage = a.two()\nfinally:\n    print(stage)",
        "total = a.net\nshow = lambda: total\nshow()\ntotal = 1\nreturn show",
        "total = a.net\nreturn locals()",
        "with a.lock() as held:\n    return 1",
        "total = None\ntotal = a.net\nreturn total",
        "let n = a.x;\nswitch (a.k) {\ncase 1:\nn = a.y;\ncase 2:\nreturn n;\n}",
    ],
)
def test_a_value_that_some_path_reads_stays(body):
    assert steps(body) == []


@pytest.mark.parametrize(
    "body",
    [
        "rows = list(Order.objects.filter(shop=a).order_by('id'))\nreturn rows, Order.objects.filter(shop=a).count()",
        "rows = a.all()\nreturn rows, a.count()",
        "const rows = await db.order.findMany({ where: a, orderBy: b });\nreturn [rows, db.order.count({ where: a })];",
    ],
)
def test_counting_rows_that_were_fetched_is_suspect(body):
    assert steps(body) == [(3, "UNKNOWN")]


@pytest.mark.parametrize(
    "body",
    [
        "rows = list(Order.objects.filter(shop=a)[:9])\nreturn rows, Order.objects.filter(shop=a).count()",
        "rows = a.all()\na = a.filter(paid=True)\nreturn rows, a.count()",
        "const rows = await db.order.findMany({ where: a, take: 9 });\nreturn [rows, db.order.count({ where: a })];",
    ],
)
def test_counting_other_rows_is_not(body):
    assert steps(body) == []


def test_the_report_opens_with_what_can_go():
    opening = intent_markdown(intent("total = a.net\nreturn a")).partition("### Goal")[0]
    assert "Can go:\n\n- step at line 2: Nothing reads the value that it gives `total`." in opening
