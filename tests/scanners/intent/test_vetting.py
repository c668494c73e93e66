from textwrap import dedent

import pytest

from scanners.change import FileChange, compare
from scanners.intent import vet
from scanners.intent.render import vetting_markdown
from tests.scanners.intent.applications import application

SHOP = {
    "shop/totals.py": """
        import logging
        logger = logging.getLogger(__name__)
        def _round(x): return round(x, 2)
        def summarise(rows, verbose=False):
            if len(rows) > 9:
                raise ValueError("too many rows given")
            if rows == [0]:
                raise KeyError("nothing to add up")
            logger.info("summing")
            return {"total": _round(sum(rows)), "debug": verbose}
        def tags_of(rows): return [row for row in rows]
    """,
    "shop/cart.py": """
        from shop.totals import summarise, tags_of
        def show(rows):
            try:
                return summarise(rows)["total"], rows[0] in tags_of(rows)
            except ValueError:
                return 0
    """,
    "shop/sums.ts": """
        function clamp(x) { return Math.max(0, x); }
        export function addUp(rows, exact = false) {
          if (rows.length > 9) { throw new RangeError("too many rows"); }
          if (rows.length > 5) { throw new Error("over the quota"); }
          return { total: clamp(rows.length), exact };
        }
    """,
    "shop/page.ts": """
        import { addUp } from "./sums";
        export function page(rows) {
          try { return addUp(rows).total; } catch (e) { if (e.message === "over the quota") { return 0; } }
        }
    """,
}
HEAD = "import pytest\nfrom shop import totals\nfrom shop.totals import summarise, tags_of, _round\n"


def vetted(source, symbol, path):
    return vet(application(SHOP), symbol, (), proposed={path: source.encode()})


@pytest.mark.parametrize(
    ("body", "verdict", "reason"),
    [
        ("assert summarise([1, 2])['total'] == 3", "KEEP", "`total`"),
        ("self.assertEqual(summarise([1], verbose=False)['total'], 1)", "KEEP", "`total`"),
        ("with pytest.raises(ValueError): summarise([1] * 10)", "KEEP", "`ValueError`"),
        ("with pytest.raises(KeyError): summarise([0])", "KEEP", "preserved"),
        ("assert _round(1.234) == 1.23", "REJECT", "interior name `_round`"),
        ("with patch('shop.totals._round') as m: summarise([1]); m.assert_called_with(1)", "REJECT", "`_round`"),
        ("assert summarise([1], verbose=True)['total'] == 1", "REJECT", "parameter `verbose`"),
        ("result = summarise([1]); assert result['debug'] is False", "REJECT", "field `debug`"),
        ("assert 'debug' in summarise([1])", "REJECT", "field `debug`"),
        ("summarise([1]); assert 'summing' in caplog.text", "REJECT", "log line"),
        ("with self.assertLogs() as seen: summarise([1]); self.assertIn('summing', seen.output[0])", "REJECT", "log"),
        ("summarise([spy]); assert spy.call_count == 1", "REJECT", "call count"),
        ("with pytest.raises(KeyError, match='nothing to add up'): summarise([0])", "REJECT", "exact error message"),
        ("with pytest.raises(ValueError, match='too many rows given'): summarise([1] * 10)", "WEAKEN", "message"),
        ("with pytest.raises(ValueError) as e: summarise(x); assert str(e.value) == 'too many'", "WEAKEN", "message"),
        ("with patch.object(totals, '_round', abs): assert summarise([1])['total'] == 1", "WEAKEN", "from its setup"),
        ("assert summarise([1]) == {'total': 1, 'debug': False}", "WEAKEN", "field `debug`"),
        ("assert summarise([spy])['total'] == 1; spy.assert_called_once()", "WEAKEN", "call count (line 5)"),
    ],
)
def test_python(body, verdict, reason):
    [case] = vetted(f"{HEAD}def test_it(self, caplog, spy):\n    {body}\n", "summarise", "tests/test_new.py").cases
    assert (case.verdict, reason in case.reason) == (verdict, True), case


@pytest.mark.parametrize(
    ("body", "verdict"),
    [
        ("assert tags_of('ab') == ['a', 'b']", "WEAKEN"),
        ("assert tags_of('ab')[0] == 'a'", "REJECT"),
        ("assert sorted(tags_of('ab')) == ['a', 'b']", "KEEP"),
    ],
)
def test_order_that_nothing_depends_on(body, verdict):
    assert vetted(f"{HEAD}def test_it():\n    {body}\n", "tags_of", "test_new.py").cases[0].verdict == verdict


def test_order_that_a_caller_may_depend_on_is_kept():
    files = {**SHOP, "shop/list.py": "from shop.totals import tags_of\ndef listing(x): return ','.join(tags_of(x))"}
    proposed = {"test_new.py": f"{HEAD}def test_it(): assert tags_of('ab') == ['a', 'b']".encode()}
    assert vet(application(files), "tags_of", (), proposed=proposed).cases[0].verdict == "KEEP"


@pytest.mark.parametrize(
    ("body", "verdict"),
    [
        ("expect(addUp([1]).total).toBe(1);", "KEEP"),
        ("const clamp = 1; expect(addUp([1]).total.clamp).toBe(clamp);", "KEEP"),
        ("expect(() => addUp(six)).toThrow('over the quota');", "KEEP"),
        ("expect(() => addUp(ten)).toThrow('too many rows');", "REJECT"),
        ("expect(() => addUp(ten)).toThrow(/too many rows/);", "REJECT"),
        ("expect(addUp([1], true).total).toBe(1);", "REJECT"),
        ("const spy = vi.spyOn(console, 'warn'); addUp([]); expect(spy).toHaveBeenCalledWith('x');", "REJECT"),
        ("const spy = jest.spyOn(sums, 'clamp'); addUp([]); expect(spy).toHaveBeenCalled();", "REJECT"),
        ("addUp(rows); expect(rows.at).toHaveBeenCalledTimes(2);", "REJECT"),
        ("const result = addUp([1]); expect(result).toEqual({ total: 1, exact: false });", "WEAKEN"),
        ("const { total, exact } = addUp([1]); expect(total).toBe(1); expect(exact).toBe(false);", "WEAKEN"),
    ],
)
def test_jest_and_vitest(body, verdict):
    source = f"import {{ addUp }} from './sums';\ndescribe('addUp', () => {{\n  it('adds', () => {{ {body} }});\n}});"
    [case] = vetted(source, "addUp", "shop/sums.test.ts").cases
    assert (case.name, case.verdict) == ("adds", verdict), case


def test_only_the_cases_that_a_change_touches_are_vetted_and_the_others_are_evidence():
    old = HEAD + "def test_old():\n    assert summarise([1], verbose=True)['total']\n"
    new = old + dedent("""
        def test_new():
            assert summarise([2], verbose=True)['total']
        def test_other():
            assert 1
    """)
    change = FileChange("tests/test_a.py", "tests/test_a.py", compare(old.encode(), new.encode()))
    vetting = vet(application({**SHOP, "tests/test_a.py": new}), "summarise", [change])
    assert [(each.name, each.verdict) for each in vetting.cases] == [("test_new", "KEEP")]
    assert "Not vetted: 1 case" in vetting.notes[0]


def test_a_fixture_carries_the_result():
    source = (
        HEAD + "@pytest.fixture\ndef summary(): return summarise([1])\ndef test_it(summary): assert summary['debug']"
    )
    assert vetted(source, "summarise", "test_new.py").cases[0].verdict == "REJECT"


def test_the_report_says_what_is_left_unpinned():
    page = vetting_markdown(vetted(HEAD + "def test_it(): assert _round(1)", "summarise", "test_new.py"))
    assert "| `test_it` (test_new.py:4) | REJECT |" in page
    assert page.endswith("### Rejected behavior\n- The interior name `_round`: a rewrite need not have it.\n")


def test_a_change_without_tests_says_so():
    vetting = vet(application(SHOP), "summarise", [FileChange("shop/cart.py", "shop/cart.py", None)])
    assert (vetting.cases, vetting.notes) == ((), ("The change adds or edits no test case.",))
