import pytest

from tests.scanners.proof.cases import COUNTABLE, FIXABLE
from tests.scanners.proof.harness import Case, patched, proved


@pytest.mark.parametrize("name", COUNTABLE)
def test_the_defect_is_counted(name):
    proof = proved(COUNTABLE[name]).proof
    assert (proof.kind, proof.conditional) == ("counted", name in ("py generator method", "js worklist")), proof.text
    assert proof.runs


@pytest.mark.parametrize("name", FIXABLE)
def test_the_fix_is_verified_and_git_applies_it(name, tmp_path):
    case, added = FIXABLE[name]
    row = proved(case)
    assert row.fix.verified, (row.proof.text, row.fix.text)
    assert row.proof.fixed_runs and "; with the fix " in row.proof.text
    assert added in patched(case, row, tmp_path)


def test_the_proof_gives_both_counts_and_what_ran():
    assert proved(FIXABLE["py join"][0]).proof.text == (
        "40,200 operations at N=200, 640,800 at N=800 (15.9×); with the fix 4.0×. Ran `report` on made-up input."
    )


def test_stubs_are_listed():
    assert proved(FIXABLE["ts chain of lookups"][0]).proof.text.endswith("with a stub for `findUnique`.")


HARMLESS = {
    "a set": Case("app.py", """
        def kept(rows, ids):
            wanted = set(ids)
            return [row for row in rows if row.id in wanted]
        """, "CX-1", "membership", "row.id in wanted", "wanted", "set"),
    "a query with a limit": Case("app.ts", """
        export async function kept(db, rows) {
          const newest = await db.team.findMany({ take: 300 });
          return rows.filter((row) => newest.some((team) => team.id === row.teamId));
        }
        """, "CX-1", "search", "newest.some((team) => team.id === row.teamId)", "newest"),
    "each element's own list": Case("app.js", """
        export const tagged = (rows, tag) => rows.filter((row) => row.tags.includes(tag));
        """, "CX-1", "membership", "row.tags.includes(tag)", "row.tags"),
    "a deque": Case("app.py", """
        from collections import deque

        def newest_first(rows):
            found = deque()
            for row in rows:
                found.insert(0, row)
            return found
        """, "CX-3", "add-front", "found.insert(0, row)", "found"),
    "work that varies": Case("app.py", """
        def tidy(orders):
            return [sorted(order.lines) for order in orders]
        """, "CX-4", "rebuild", "sorted(order.lines)", "order.lines"),
    "generation that stops": Case("app.py", """
        from itertools import islice, product

        def variants(options):
            return list(islice(product(*options), 501))
        """, "CX-6", "generator", "product(*options)", cap=500),
    "a depth cap": Case("app.py", """
        def names(node, depth=0):
            return [] if node is None or depth > 12 else [node.name, *names(node.parent, depth + 1)]
        """, "RC-1", "recursion", "names(node.parent, depth + 1)"),
    "a visited set": Case("app.js", """
        export function root(node) {
          const seen = new Set();
          while (node.parent && !seen.has(node)) {
            seen.add(node);
            node = node.parent;
          }
          return node;
        }
        """, "RC-2", "chain", "while (node"),
    "a polynomial": Case("app.py", """
        def steps(a, b):
            return 0 if a <= 0 else steps(a - 1, b) + sum(range(b))
        """, "RC-3", "overlap", "steps(a - 1, b)"),
    "a loop that only a stub keeps going": Case("app.py", """
        def wait(job):
            while job.is_running():
                job.poll()
        """, "RC-4", "idle-path", "while job"),
    "a cursor that never reaches the query": Case("app.py", """
        def sync(api):
            while True:
                page = api.next_page()
                if not page:
                    return
                for row in page:
                    save(row)
        """, "RC-4", "inclusive-cursor", "while True"),
}  # fmt: skip


@pytest.mark.parametrize("name", HARMLESS)
def test_what_does_not_show_keeps_its_static_evidence_and_says_why(name):
    row = proved(HARMLESS[name])
    assert (row.proof.kind, row.proof.runs, row.fix.verified) == ("static", (), False), row.proof.text
    assert row.proof.text.startswith("No cap was found. Not ")


def test_a_small_cap_is_not_passed_off_as_quadratic():
    case, _ = FIXABLE["py membership"]
    proof = proved(Case(**vars(case) | {"cap": 500})).proof
    assert proof.kind == "static" and "past the cap of 500" in proof.text


def test_a_count_on_an_assumed_list_is_conditional_and_its_patch_unsafe():
    case, _ = FIXABLE["py membership"]
    row = proved(Case(**vars(case) | {"kind": None, "source": case.source.replace(": list[str]", "")}))
    assert row.proof.conditional and "(15.9×) if `skus` is a list;" in row.proof.text
    assert (row.fix.verified, row.fix.check) == (False, "Check that `skus` is a list.")


def test_another_defect_in_the_same_loop_is_not_counted_against_the_fix():
    source = """
        def both(ids: list[int], old: list[int], new: list[int]):
            return [(each in old, each in new) for each in ids]
        """
    row = proved(Case("app.py", source, "CX-1", "membership", "each in old", "old"))
    assert row.fix.verified and row.proof.runs[0].count < 41_000
