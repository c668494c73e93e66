import pytest

from scanners.index.symbols import Cite
from scanners.triage.reading import EmptyAsk
from scanners.triage.rubric import announce
from tests.scanners.triage.asks import MONOREPO, SHOP, points, reading, scored

FILTER = {
    "packages/p0/import/filter.ts": """\
export function shouldSkipRow(row) {
  if (row.blank) return true;
  return false;
}
export const keep = (rows) => rows.filter((row) => !shouldSkipRow(row));
""",
    **{f"packages/p{n}/skip.ts": "export const skip = 'skip this record, flag that row';\n" for n in range(10)},
}


def subjects(text, files=SHOP, subject=None):
    return [f"{each.symbol.path}:{each.symbol}" for each in reading(text, files, subject).named.subjects]


def test_calibration_a_small_change_with_one_attribution():
    call = "import { sendBatch } from './send';\nexport const run = () => sendBatch([]);\n"
    files = {
        "packages/p0/send.ts": "export function sendBatch(rows) {}\n",
        "packages/p0/a.ts": call,
        "packages/p0/b.ts": call,
    }
    ask = "Change `sendBatch` — it has exactly two call sites; the ticket says the retry wrapper is the cause."
    result = scored(ask, MONOREPO | files)
    assert (points(result), result.band) == ((1, 1, 1, 0, 1), "normal")


def test_calibration_a_finite_list_in_a_large_repository():
    result = scored(
        "Work through these 14 flagged rows: for each, is it still failing, and is the fix merged?", MONOREPO
    )
    assert (points(result), result.band) == ((1, 0, 1, 0, 1), "normal")


def test_calibration_a_named_detector_that_missed():
    result = scored("Why did shouldSkipRow not flag this record?", MONOREPO | FILTER)
    assert (points(result), result.band) == ((0, 0, 1, 0, 1), "light")
    assert "capped: the ask names its artifact" in announce(result)
    assert announce(result).endswith("re-score after pass 1 is mandatory")


def test_the_round_up_is_suspended_only_for_why_or_how():
    result = scored("Fix shouldSkipRow", MONOREPO | FILTER)
    assert (result.total, result.band) == (2, "normal")


def test_when_nothing_is_found_scope_is_unknown_and_size_is_not_capped():
    assert points(scored("Invoices lose their footer", MONOREPO | FILTER)) == (2, 0, 2, 0, 1)


def test_without_an_artifact_scope_is_counted_where_the_words_lead():
    assert points(scored("Imports lose blank rows", MONOREPO | FILTER)) == (0, 0, 1, 0, 1)
    assert points(scored("A record gets the wrong flag", MONOREPO | FILTER)) == (2, 0, 2, 2, 1)


def test_blame_is_an_attribution():
    assert scored("Totals are off. The ticket blames the rounding.", SHOP).signals.contradiction.score == 1


@pytest.mark.parametrize(
    "text",
    [
        "`gross_price` is off",
        "gross_price is off",
        "``prices.gross_price(net)`` is off",
        "shop.prices.gross_price() is off",
        "Off at shop/prices.py:6",
        "Off at prices.py line 6",
        "Off in shop/prices.py:gross_price",
        r"Off at C:\code\shop\prices.py:6",
        "It is off\n\nSee [this](https://github.com/o/r/blob/feature/x/shop/prices.py#L5-L7).",
        'It is off\n\n```\nTraceback (most recent call last):\n  File "/srv/shop/cart.py", line 5, in cart_total\n'
        '  File "/srv/shop/prices.py", line 99, in gross_price\n'
        '  File "/usr/lib/site-packages/other/cart.py", line 1, in run\n```',
    ],
)
def test_artifacts_are_found_as_people_write_them(text):
    assert subjects(text) == ["shop/prices.py:gross_price"]


def test_a_built_file_stands_for_its_source():
    files = {"server/src/mail.ts": "const a = 1;\nexport function sendMail() {}\n"}
    trace = "Crash\n\nTypeError: x\n    at async sendMail (/opt/app/build/server/mail.js:1:9)\n"
    assert subjects(trace, files) == ["server/src/mail.ts:sendMail"]
    assert subjects("Crash at dist/server/mail.js:1", files) == ["server/src/mail.ts:server/src/mail.ts"]


def test_logs_and_comments_name_nothing():
    assert subjects("It is off\n\n<!-- such as `gross_price` -->\n\n```\nINFO gross_price ran\n```") == []


def test_scope_is_the_reach_of_the_definition_and_not_of_the_word():
    others = {f"part{n}/m.py": "class A:\n    def load(self): ...\n\nA().load()\n" for n in range(8)}
    result = scored("Fix `load` in shop/io.py", {"shop/io.py": "def load(): ...\n", **others})
    assert (result.signals.scope.score, result.signals.ambiguity.score) == (0, 0)


def test_scope_that_crosses_surfaces():
    users = {f"part{n}/m.py": "from shop.prices import gross_price\ngross_price(1)\n" for n in range(4)}
    assert scored("Fix gross_price", SHOP | users).signals.scope.score == 2


def test_a_proposed_name_is_not_scope_0():
    scope = scored("Add `net_price`", SHOP).signals.scope
    assert (scope.score, "only proposed" in scope.observable) == (2, True)
    assert scored("Add `net_price` to shop/prices.py", SHOP).signals.scope.score == 1


def test_ambiguity():
    two = {"a/one.py": "def parse_row(): ...\n", "b/two.py": "def parse_row(): ...\n"}
    assert scored("Who calls parse_row?", two).signals.ambiguity.score == 2
    assert scored("Who calls parse_row in two.py?", two).signals.ambiguity.score == 0
    family = {"m.py": "class A:\n    def to_row(self): ...\n\nclass B(A):\n    def to_row(self): ...\n"}
    assert scored("Who calls to_row?", family).signals.ambiguity.score == 1
    assert subjects("Who calls to_row?", family) == ["m.py:A.to_row"]


def test_the_commented_line_is_the_subject_unless_another_is_named():
    here = Cite("shop/cart.py", 5)
    assert subjects("who calls this?", subject=here) == ["shop/cart.py:cart_total"]
    assert subjects("why is `items` slow?", subject=here) == ["shop/cart.py:cart_total"]
    assert subjects("who calls `gross_price`?", subject=here) == ["shop/prices.py:gross_price"]


@pytest.mark.parametrize("text", ["", " \n", "<!-- only a template -->", "???"])
def test_an_empty_ask_is_refused(text):
    with pytest.raises(EmptyAsk):
        reading(text, SHOP)


@pytest.mark.parametrize("filler", ["word ", "`", "a/", "[", "> ", "<!-", "a.b", "we ", "docs ", "`a_b` ", "- "])
def test_a_huge_ask_is_cut_and_says_so(filler):
    result = reading("Fix gross_price\n\n" + filler * 100_000, SHOP)
    assert result.named.subjects[0].symbol.name == "gross_price"
    assert "first 65,536 characters" in result.caveats[0]


@pytest.mark.parametrize(
    "text", ["为什么gross_price这么慢", "Warum rechnet `gross_price` bei negativen Preisen eigentlich immer falsch?"]
)
def test_other_languages_keep_their_names_and_get_a_caveat(text):
    result = reading(text, SHOP)
    assert result.named.subjects[0].symbol.name == "gross_price"
    assert "does not look English" in result.caveats[0]


def test_a_products_name_and_an_errors_name_are_no_artifacts():
    files = SHOP | {"README.md": "# ShopFront", "shop/errors.py": "class PriceError(Exception): ...\n"}
    assert reading("Annotate prices in ShopFront", files).named.missing == ()
    assert subjects("Why does ShopFront crash?\n\nA PriceError, in `cart_total`.", files) == ["shop/cart.py:cart_total"]


def test_the_body_picks_members_out_of_the_titles_class():
    files = {"m.py": "class Site:\n    fax_number = None\n    name = None\n"}
    assert subjects("Drop old fields from `Site`\n\n- `fax_number`", files) == ["m.py:Site.fax_number"]


def test_a_common_field_name_counts_only_near_its_owner():
    files = {"m.py": "class Site:\n    asn = None\n", "a.py": "SITE_FIELDS = ['asn']\n", "b.py": "PEER = ['asn']\n"}
    assert [use.path for use in reading("Fix `Site.asn`", files).reach.uses] == ["a.py"]


def test_vendored_libraries_are_no_packages():
    files = SHOP | {"requirements.txt": "", "static/select2-4.0.12/package.json": "{}", "docs/requirements.txt": ""}
    assert scored("Fix it", files).signals.size.observable == "1 package, 1 toolchain"


def test_translations_do_not_crowd_out_the_code():
    words = 'export default { "gift.wrap": "Gift wrap", "gift.wrap.hint": "Wrap the gift" };'
    files = {f"i18n/{each}.ts": words for each in ("en-US", "de-DE", "fr")}
    files["shop/parcel.ts"] = "export function pack(gift) { return wrap(gift); }"
    assert reading("Gift wrap is lost", files).places[0].path == "shop/parcel.ts"
