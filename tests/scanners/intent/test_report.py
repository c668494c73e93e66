import pytest

from scanners.intent import TargetError, Ticket
from scanners.intent.model import Measures
from scanners.intent.render import intent_json, intent_markdown
from tests.scanners.intent.applications import intent_of

SHOP = {
    "shop/totals.py": '''
        def _net_price(row):
            return row.price - row.discount

        def summarise(rows, currency, verbose=False):
            """Adds up an order."""
            running_total = 0
            for row in rows:
                if row.price < 0:
                    raise ValueError("negative price")
                running_total += _net_price(row)
            if verbose:
                print(running_total)
            return {"total": running_total, "currency": currency, "rows": len(rows)}
    ''',
    "shop/cart.py": """
        from shop.totals import summarise
        def show(order):
            try:
                summary = summarise(order.rows, order.currency)
            except ValueError:
                return ""
            return summary["total"], summary["currency"]
    """,
    "tests/test_totals.py": """
        from shop.totals import summarise
        def test_empty():
            assert summarise([], "EUR")["total"] == 0
        def test_running_total_is_kept(rows):
            assert summarise(rows, "EUR")["total"] > 0
    """,
}


@pytest.fixture(scope="module")
def intent():
    return intent_of(SHOP, "shop/totals.py:summarise", tickets=[Ticket("#7", "Totals\n\nLet summarise round down.")])


def test_the_goal_and_the_path_come_from_callers_and_tests(intent):
    assert "It serves `show`" in intent.goal
    assert "read `total` and `currency`" in intent.goal
    assert "Issue #7 says: “Let summarise round down.”" in intent.goal
    assert intent.path[:4] == (
        "It accepts `rows` and `currency`.",
        "The result has `total` and `currency`.",
        "A failure surfaces as `ValueError`, which a caller handles.",
        'Given `[], "EUR"`, the result’s `["total"]` is `0`.',
    )


def test_no_interior_name_reaches_the_goal_or_the_path(intent):
    assert {"_net_price", "running_total"} <= set(intent.banned_vocabulary)
    assert not any(name in text for name in ("_net_price", "running_total") for text in (intent.goal, *intent.path))


def test_evidence_is_in_order_of_strength(intent):
    assert [each.source for each in intent.evidence] == ["Caller", "Test", "Issue", "Census"]


def test_essential_constructs_cite_a_place_outside_the_implementation(intent):
    needed = [each.judgement for each in intent.constructs if each.judgement.tag == "ESSENTIAL"]
    assert len(needed) == 8
    assert all(each.cites and each.cites[0].path != "shop/totals.py" for each in needed)


def test_the_budget_leaves_out_what_is_accidental(intent):
    budget = intent.budget
    assert (budget.decisions, budget.boundary_crossings, budget.passes) == (1, 4, 1)
    assert budget.measured == Measures(lines=9, complexity=4, parameters=3, nesting=2)
    assert intent.verdict == "mixed"
    assert "accidental constructs take 2 of its 11 lines" in intent.expectation


def test_the_report_has_its_sections_in_order(intent):
    headings = [line for line in intent_markdown(intent).split("\n") if line.startswith("#")]
    assert headings == [
        "## Intent: `shop/totals.py:summarise`",
        *("### Goal", "### Evidence", "### Minimum necessary path", "### Complexity budget"),
        *("### Classification", "### Verdict", "### Banned vocabulary"),
    ]


def test_json_gives_each_construct_its_evidence(intent):
    verbose = next(each for each in intent_json(intent)["constructs"] if each["name"] == "verbose")
    assert (verbose["kind"], verbose["tag"], verbose["pattern"]) == ("parameter", "ACCIDENTAL", "one live value")
    assert "shop/cart.py:5" in verbose["evidence"]


def test_without_evidence_it_says_so_and_cuts_nothing():
    intent = intent_of({"a.py": "def lonely(x, y=1):\n    if y:\n        return x\n"}, "lonely")
    assert "No caller or test is in sight" in intent.goal
    assert {each.judgement.tag for each in intent.constructs} == {"UNKNOWN"}
    assert intent.verdict == "mixed"


def test_a_route_is_observed_by_those_who_request_it():
    files = {
        "api.ts": "router.post('orders.list', async (ctx) => {\n  if (ctx.all) { ctx.body = 1; }\n});",
        "client.ts": "fetch('/api/orders.list');",
    }
    branch = intent_of(files, "api.ts:2").constructs[-1].judgement
    assert (branch.tag, str(branch.cites[0])) == ("ESSENTIAL", "client.ts:1")


def test_a_module_is_classified_whole():
    tags = {each.name: each.judgement.tag for each in intent_of(SHOP, "shop/totals.py").constructs}
    assert (tags["summarise"], tags["_net_price"], tags["verbose"]) == ("ESSENTIAL", "ESSENTIAL", "ACCIDENTAL")


def test_a_comment_links_its_evidence_and_keeps_text_as_text():
    hostile = "it('@team <!-- x --> | [a](http://b) #1 of all', () => { expect(shout(x)).toBe(y); });"
    files = {
        "a.ts": "export function shout(x) { return x; }",
        "a.test.ts": f"import {{ shout }} from './a';\n{hostile}",
    }
    page = intent_markdown(intent_of(files, "shout"), "https://github.com/o/r/blob/abc")
    assert "(https://github.com/o/r/blob/abc/a.test.ts#L2)" in page
    assert "team" in page
    assert not any(each in page for each in ("@team", "<!--", "[a](", "#1 "))


def test_a_huge_module_fits_a_comment():
    source = "".join(f"def _step_{n}(x, mode={n}): return x + mode\n_step_{n}(y)\n" for n in range(150))
    intent = intent_of({"a.py": "import os\n", "b.py": source}, "b.py")
    page = intent_markdown(intent, "https://github.com/o/r/blob/abc")
    assert len(page.encode()) < 60_000
    assert "more rows" in page
    assert "### Verdict" in page


NAMESAKES = {
    "a.py": "class A:\n    def run(self): ...\nclass B:\n    def run(self): ...\n",
    "b/a.py": "def total(): ...",
}


@pytest.mark.parametrize(
    ("asked", "target"),
    [
        ("A.run", "a.py:A.run"),
        ("a.py::B::run", "a.py:B.run"),
        ("./a.py:4", "a.py:B.run"),
        ("total()", "b/a.py:total"),
        ("b.a.total", "b/a.py:total"),
        ("B", "a.py:B"),
        ("b/a.py", "b/a.py"),
    ],
)
def test_ways_to_name_a_target(asked, target):
    assert intent_of(NAMESAKES, asked).target == target


@pytest.mark.parametrize(
    ("asked", "message"),
    [
        ("run", "Choose `a.py:A.run` or `a.py:B.run`"),
        ("a.py:run", "Choose `a.py:A.run` or `a.py:B.run`"),
        ("totall", "Nearest: `b/a.py:total`"),
        ("b/a.py:totl", "Nearest: `total`"),
        ("a.py:total", "Nearest: `b/a.py:total`"),
        ("b/aa.py:total", "There is no file `b/aa.py`. Nearest: `b/a.py`"),
        ("a.py:99", "No function or class is at"),
        ("", "Name a function"),
        (".", "No function or class is named"),
    ],
)
def test_a_target_that_is_not_one_thing_offers_choices(asked, message):
    with pytest.raises(TargetError) as error:
        intent_of(NAMESAKES, asked)
    assert message in str(error.value)


def test_a_call_that_was_not_traced_is_not_denied():
    files = {"shop/a.py": "class Box:\n    def open(self): ...\n", "shop/b.py": "def f(thing): thing.open()"}
    intent = intent_of(files, "Box.open")
    assert (intent.goal, str(intent.evidence[0].cites[0])) == (
        "No use of it is certain, but 1 place may be one.",
        "shop/b.py:1",
    )


def test_a_caller_may_use_the_result_of_a_function_that_only_raises():
    files = {"shop/a.py": "def _load(): raise NotImplementedError\ndef f(): return len(_load())"}
    assert "count the result" in intent_of(files, "_load").goal


def test_the_last_call_in_a_ruby_method_is_returned():
    source = "class Till\n  def close\n    total\n  end\n\n  private\n\n  def total\n    1\n  end\nend\n"
    assert "They return the result." in intent_of({"shop/till.rb": source}, "shop/till.rb:total").goal


def test_what_a_framework_passes_is_not_offered_for_removal():
    source = 'from flask import Flask\napp = Flask("a")\n@app.get("/shelf/<slug>")\ndef shelf(slug):\n    return "x"\n'
    files = {"shop/views.py": source, "shop/page.html": '<a href="/shelf/<slug>">', "shop/main.py": "import shop.views"}
    assert "May go" not in intent_markdown(intent_of(files, "shop/views.py:shelf"))
