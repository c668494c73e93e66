import pytest

from scanners.engine.code import Code
from scanners.settings import Rubric
from scanners.snapshot import Commit, MemorySnapshot, Unreadable
from scanners.triage.investigation import investigate
from scanners.triage.reading import read
from scanners.triage.rubric import announce
from tests.scanners.triage.asks import MONOREPO, SHOP, answered, cited

DELETE = "Is `forgotten_rounding` safe to delete?"


def conclusion(text, files=SHOP):
    (only,) = answered(text, files).conclusions
    return only


def with_prices(source):
    return SHOP | {"shop/prices.py": SHOP["shop/prices.py"] + source}


def test_callers_are_found_through_aliases_and_never_by_the_bare_name():
    files = SHOP | {
        "shop/alias.py": "from shop.prices import gross_price as gross\n\ngross(1)\n",
        "shop/dotted.py": "from shop import prices\n\nprices.gross_price(1)\n",
        "shop/shadow.py": "def f(gross_price):\n    # gross_price(1)\n    return gross_price()\n",
    }
    result = conclusion("Who calls `gross_price`?", files)
    assert cited(result.parts, "") == ["shop/alias.py:3", "shop/cart.py:5", "shop/dotted.py:3"]
    assert "called in 3 places in 3 files" in result.claim.text


def test_a_default_export_is_followed_under_any_name():
    files = {
        "app/Card.tsx": "function RecipeCard() { return null; }\nexport default observer(RecipeCard);\n",
        "app/list.tsx": "import Tile from './Card';\nexport const List = () => <Tile />;\n",
    }
    result = conclusion("Can we delete `RecipeCard`?", files)
    assert (result.verdict, cited(result.parts, "Uses")) == ("in-use", ["app/list.tsx:2"])


def test_a_call_on_an_unknown_receiver_is_only_possible():
    files = {
        "m.py": "class Cart:\n    def add(self): ...\n\nclass Set:\n    def add(self): ...\n",
        "u.py": "from m import Cart, Set\n\ndef f(x):\n    Cart().add()\n    Set().add()\n    x.add()\n",
    }
    result = conclusion("Who calls `Cart.add`?", files)
    assert (cited(result.parts, "Uses"), cited(result.parts, "Possible")) == (["u.py:4"], ["u.py:6"])


def test_readers_and_writers():
    files = {
        "m.py": (
            "class Job:\n    def __init__(self):\n        self.tries = 0\n\n    def fail(self):\n        self.tries "
            "+= 1\n\n    def done(self):\n        return self.tries > 3\n"
        )
    }
    assert cited(conclusion("Who writes `Job.tries`?", files).parts, "Written") == ["m.py:3", "m.py:6"]
    assert cited(conclusion("Who reads `Job.tries`?", files).parts, "Read") == ["m.py:9"]


def test_where_a_name_is_defined():
    result = conclusion("Where is RATE defined?")
    assert (result.verdict, str(result.claim.cites[0])) == ("answered", "shop/prices.py:1")


def test_what_nothing_uses_is_safe_beside_a_control():
    result = conclusion(DELETE)
    assert result.verdict == "safe"
    assert result.parts[-1].claims[0].text.startswith("Control")
    assert cited(result.parts, "") == ["shop/cart.py:5"]


def test_without_a_control_nothing_is_called_absent():
    assert conclusion("Is `_lone` safe to delete?", {"m.py": "def _lone(): ...\n"}).verdict == "unproven"


def test_an_unknown_name_is_not_found_beside_a_control():
    result = conclusion(
        "Who calls `no_such_thing`? It is near `gross_price`.\n\nSee `cart_total`.", {"m.py": "def f(): ...\n"}
    )
    assert (result.verdict, cited(result.parts, "")) == ("not-found", ["m.py:1"])


@pytest.mark.parametrize(
    "use",
    [
        {"shop/templates/cart.html": "{{ price|forgotten_rounding }}"},
        {"deploy.yml": "handler: shop.prices.forgotten_rounding"},
        {"run.sh": "python -c 'from shop.prices import *; forgotten_rounding(1)'"},
        {"shop/conf.py": "HOOKS = ['shop.prices.forgotten_rounding']"},
        {"shop/a.py": "def f(m):\n    return m.forgotten_rounding"},
        {"shop/a.py": "from shop.prices import forgotten_rounding"},
        {"shop/a.py": "def f(m, kind):\n    return getattr(m, f'forgotten_{kind}')"},
        {"shop/a.py": "from shop import prices\nregister(prices)"},
        {"shop/a.py": "from shop.prices import *"},
        {"shop/a.py": "def broken(:\n    forgotten_rounding(1"},
        {"shop/migrations/0001.py": "from shop import prices\nprices.forgotten_rounding(1)"},
        {"tests/test_a.py": "from shop import prices\nprices.forgotten_rounding(1)"},
        {"docs/api.md": "Call `forgotten_rounding`."},
        {"dist/bundle.js": "forgotten_rounding()"},
        {"pyproject.toml": "[build-system]\n"},
        {"shop/views.py": "from shop.cart import cart_total\n"},
    ],
)
def test_nothing_that_may_be_in_use_is_called_safe(use):
    assert conclusion(DELETE, SHOP | use).verdict in ("in-use", "not-shown-safe")


@pytest.mark.parametrize(
    ("source", "reason"),
    [
        ("@receiver(saved)\ndef _hook(): ...\n", "may register"),
        ("class Form(django.Form):\n    def _hook(self): ...\n", "descends from `django.Form`"),
        ("class A:\n    def _hook(self): ...\n\nclass Form(A):\n    def _hook(self): ...\n", "may be an override"),
        ("_hook = connect()\n", "may have an effect"),
    ],
)
def test_hooks_are_not_safe(source, reason):
    name = "Form._hook" if "Form" in source else "_hook"
    result = conclusion(f"Can we delete `{name}`?", with_prices(source))
    assert result.verdict == "not-shown-safe"
    assert any(reason in claim.text for part in result.parts for claim in part.claims)


def test_an_unreadable_file_prevents_safe():
    class Holed(MemorySnapshot):
        def read(self, path):
            if path == "big.html":
                raise Unreadable("too large")
            return super().read(path)

    answer = investigate(read(DELETE, Code(Holed(SHOP | {"big.html": ""}))), Rubric(), None)
    assert answer.conclusions[0].verdict == "not-shown-safe"
    assert any("big.html" in gap for gap in answer.not_searched)


def test_a_light_ceiling_does_not_weaken_the_verdict():
    answer = answered(f"{DELETE} Light is fine.", SHOP | {"a.html": "{{ forgotten_rounding }}"})
    assert (len(answer.passes), answer.conclusions[0].verdict) == (1, "not-shown-safe")


def test_a_file_is_used_by_its_importers():
    result = conclusion("Can we delete shop/cart.py?")
    assert (result.verdict, cited(result.parts, "Uses")) == ("in-use", ["shop/views.py:3"])


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        ("Nothing calls `gross_price`, right?", "false"),
        ("Nothing else calls `gross_price`, right?", "true"),
        ("Is it true that only `cart_total` calls `gross_price`?", "true"),
        ("Is it true that only `show_cart` calls `gross_price`?", "false"),
        ("Is `forgotten_rounding` unused?", "true"),
        ("`cart_total` is the only caller of `gross_price`", "true"),
        ("Is `show_cart` unused?", "unproven"),
    ],
)
def test_claims_of_absence(text, verdict):
    assert conclusion(text).verdict == verdict


def test_a_contradiction_raises_the_band_and_is_set_side_by_side():
    source = "# Unused since the rewrite.\ndef net_price(): ...\n\nnet_price()\n"
    answer = answered("How does `net_price` work?", with_prices(source))
    assert "re-scored UP from light after pass 1" in announce(answer.second, answer.first)
    (clash,) = answer.disagreements
    assert [str(claim.cites[0]) for claim in (clash.said, clash.found)] == ["shop/prices.py:12", "shop/prices.py:15"]


def test_finding_the_artifact_lowers_the_band():
    answer = answered("What does the gross price do?", SHOP)
    assert "light band, re-scored DOWN from normal after pass 1 — scope 2 → 0" in announce(answer.second, answer.first)


def test_other_questions_get_evidence_and_no_conclusion():
    answer = answered("Why does `gross_price` round like that?", SHOP)
    assert (answer.conclusions[0].verdict, answer.second.band) == ("no-conclusion", "light")
    exits = next(part for part in answer.evidence if "returns" in part.title)
    assert exits.claims[0].text.endswith("when `net < 0`")
    assert cited(answer.evidence, "Direct callers") == ["shop/cart.py:5"]


def test_ambiguity_lists_the_referents_and_asks():
    result = conclusion("Who calls `parse`?", {"a.py": "def parse(): ...\n", "b.py": "def parse(): ...\n"})
    assert (result.verdict, cited(result.parts, "")) == ("ambiguous", ["a.py:1", "b.py:1"])
    assert "Which one?" in result.claim.text


def test_each_band_buys_its_passes():
    class History:
        def recent_commits(self, path, limit):
            return [Commit("c" * 40, "2024-05-01T00:00:00Z", f"Touch {path}")]

    files = (
        SHOP | MONOREPO | {"tests/test_p.py": "from shop.prices import *\ngross_price(1)\n", "web/a.js": "x.grossPrice"}
    )
    light, normal, deep = (
        answered(text, files, history=History())
        for text in ("Who calls `gross_price`?", "Fix `gross_price`", "Fix `gross_price`, go deep")
    )
    assert [len(each.passes) for each in (light, normal, deep)] == [1, 5, 7]
    assert cited(normal.evidence, "Callers of") == ["shop/views.py:10"]
    assert cited(normal.evidence, "Tests") == ["tests/test_p.py:2"]
    assert cited(normal.evidence, "Recent commits") == ["cccccccc"]
    assert cited(deep.evidence, "Other surfaces") == ["web/a.js:1"]
    assert "in sequence" in deep.timing
    assert "history" in light.not_searched


def test_slowness_is_explained_by_a_row_in_a_callee():
    files = {
        "lib.py": "def unique(rows: list):\n    seen = []\n    for row in rows:\n        if row not in seen:\n"
        "            seen.append(row)\n    return seen\n\ndef report(rows: list):\n    return unique(rows)\n"
    }
    result = conclusion("Why is `report` slow?", files)
    assert (result.verdict, str(result.claim.cites[0])) == ("answered", "lib.py:4")
    assert conclusion("Why is `gross_price` slow?").verdict == "no-conclusion"


def test_a_query_in_a_loop_is_a_possible_cause():
    files = {"m.py": "def load(ids):\n    for id in ids:\n        Order.objects.get(pk=id)\n"}
    result = conclusion("Why is `load` slow?", files)
    assert (result.verdict, str(result.claim.cites[0])) == ("answered", "m.py:3")


def test_a_setting_without_a_definition_is_found_as_text():
    files = SHOP | {"shop/a.py": "limit = config.PAGE_SIZE\n"}
    assert cited(conclusion("Who reads PAGE_SIZE?", files).parts, "Read") == ["shop/a.py:1"]
    assert conclusion("Can we delete PAGE_SIZE?", files).verdict == "not-shown-safe"


def test_a_subclass_that_sets_an_inherited_field_may_be_its_writer():
    source = "class A:\n    tries = 0\n\nclass B(A):\n    def __init__(self):\n        self.tries = 1\n"
    assert cited(conclusion("Who writes `A.tries`?", {"m.py": source}).parts, "") == ["m.py:6"]


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        ("Can we remove the unused argument of `forgotten_rounding`?", "no-conclusion"),
        ("Can we remove the rate from shop/prices.py?", "no-conclusion"),
        ("Can we remove `forgotten_rounding` from shop/prices.py?", "safe"),
    ],
)
def test_deleting_a_part_is_not_answered_for_the_whole(text, verdict):
    assert conclusion(text).verdict == verdict


def test_a_route_stands_for_its_handler():
    files = {"app.py": '@app.get("/codes")\ndef listed(): ...\n\n@app.post("/codes")\ndef checked(): ...\n'}
    assert "`checked`" in conclusion("Why is POST /codes slow?", files).claim.text


def test_every_answer_counts_the_tests_that_it_lists():
    files = SHOP | {"tests/test_a.py": "from shop.prices import gross_price\n\ngross_price(1)\ngross_price(2)\n"}
    absence = answered("Is it true that nothing else calls `gross_price`?", files)
    assert cited(absence.evidence, "Tests") == ["tests/test_a.py:3", "tests/test_a.py:4"]
    assert absence.conclusions[0].claim.text == (
        "True of `gross_price` in this repository. Production code names it only in 1 place in 1 file. "
        "Tests name it in 2 places in 1 file."
    )
    assert conclusion("Who calls `gross_price`?", files).claim.text.endswith("Tests name it in 2 places in 1 file.")
