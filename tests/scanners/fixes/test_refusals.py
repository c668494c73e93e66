"""Code for which the usual patch would change what happens. None of it may get a verified fix."""

import pytest

from tests.scanners.proof.harness import Case, patched, proved


def lookup(path, source, operation="row.id in ids", subject="ids"):
    return Case(path, source, "CX-1", "membership", operation, subject)


UNSAFE = {
    "the list is handed to other code": lookup("app.py", """
        def kept(rows, ids):
            for row in rows:
                if row.id in ids:
                    refresh(ids)
        """),
    "the list shrinks": lookup("app.py", """
        def kept(rows, ids):
            for row in rows:
                if row.id in ids:
                    ids.remove(row.id)
        """),
    "the list grows under another name": lookup("app.py", """
        def kept(rows, ids):
            same = ids
            for row in rows:
                if not (row.id in ids):
                    same.append(row.id)
        """),
    "a closure grows the list": lookup("app.js", """
        export function kept(rows, ids) {
          const note = (id) => ids.push(id);
          for (const row of rows) {
            if (!ids.includes(row.id)) note(row.id);
          }
        }
        """, "ids.includes(row.id)"),
    "a method may change the field": lookup("app.py", """
        class Shop:
            def kept(self, rows):
                for row in rows:
                    if row.id in self.ids:
                        self.forget(row)
        """, "row.id in self.ids", "self.ids"),
    "the list may be missing": lookup("app.py", """
        def kept(rows, ids):
            return [row for row in rows if ids is None or row.id in ids]
        """),
    "a test outside the loop protects the read": lookup("app.js", """
        export function kept(rows, page, isLoaded) {
          return isLoaded && rows.filter((row) => page.ids.includes(row.id));
        }
        """, "page.ids.includes(row.id)", "page.ids"),
    "the items may be unhashable": lookup("app.py", """
        def kept(rows, known):
            return [row for row in rows if row.options in known]
        """, "row.options in known", "known"),
    "loose equality": Case("app.js", """
        export const named = (rows, teams) => rows.map((row) => teams.find((team) => team.id == row.teamId));
        """, "CX-1", "search", "teams.find((team) => team.id == row.teamId)", "teams"),
    "the inner loop's variable is read afterwards": Case("app.py", """
        def last(orders, refunds):
            for order in orders:
                for refund in refunds:
                    if refund.order_id == order.id:
                        order.refunded = True
            return refund
        """, "CX-5", "nested-loop", "for refund in", "refunds"),
    "the accumulator is the caller's": Case("app.py", """
        def merged(rows, found):
            for row in rows:
                found = found + [row]
            return found
        """, "CX-2", "reassign", "found + [row]", "found"),
    "each version of the accumulator is kept": Case("app.js", """
        export function prefixes(rows) {
          let seen = [];
          const versions = [];
          for (const row of rows) {
            seen = [...seen, row];
            versions.push(seen);
          }
          return versions;
        }
        """, "CX-2", "reassign", "[...seen, row]", "seen"),
    "the caller sees the queue drain": Case("app.py", """
        def drain(queue):
            while queue:
                send(queue.pop(0))
        """, "CX-3", "take-front", "queue.pop(0)", "queue"),
    "the queue may be another object's": Case("app.js", """
        export function flush(hub, name) {
          const queue = hub.queueFor(name);
          while (queue.length) {
            const message = queue.shift();
            send(message);
          }
        }
        """, "CX-3", "take-front", "queue.shift()", "queue"),
    "the list is read while it is built": Case("app.py", """
        def running(rows):
            found = []
            for row in rows:
                found.insert(0, (row, found[:1]))
            return found
        """, "CX-3", "add-front", "found.insert(0, (row, found[:1]))", "found"),
    "the maximum of nothing": Case("app.py", """
        def shares(values):
            return [value / max(values) for value in values]
        """, "CX-4", "rebuild", "max(values)", "values"),
    "the copy is changed": Case("app.js", """
        export function others(ids) {
          return ids.map((id) => {
            const rest = new Set(ids);
            rest.delete(id);
            return rest.size;
          });
        }
        """, "CX-4", "rebuild", "new Set(ids)", "ids"),
    "a pattern with state": Case("app.js", """
        export const matching = (rows, text) => rows.filter((row) => new RegExp(text, 'g').test(row.name));
        """, "CX-4", "compile", "new RegExp(text, 'g')"),
    "every visit has an effect": Case("app.js", """
        export function visit(node, log) {
          log.note(node.name);
          for (const child of node.children) visit(child, log);
          return 1;
        }
        """, "RC-3", "paths", "visit(child, log)"),
    "a new parameter would take an index": Case("app.js", """
        function ways(n) {
          if (n < 2) return 1;
          return ways(n - 1) + ways(n - 2);
        }
        export const table = (sizes) => sizes.map(ways);
        """, "RC-3", "overlap", "ways(n - 1)"),
    "a shared node is listed once per path": Case("app.py", """
        def below(root):
            pending, found = [root], []
            while pending:
                node = pending.pop()
                found.append(node.id)
                pending.extend(node.children)
            return found
        """, "RC-2", "worklist", "while pending"),
}  # fmt: skip


@pytest.mark.parametrize("name", UNSAFE)
def test_the_defect_is_counted_but_no_fix_is_verified(name):
    row = proved(UNSAFE[name])
    assert row.proof.kind == "counted", row.proof.text
    assert not row.fix.verified, row.fix.patch
    assert row.fix.check if row.fix.patch else row.fix.reason


@pytest.mark.parametrize(
    ("name", "caveat"),
    [
        ("the list shrinks", "`ids.remove(row.id)` changes `ids`"),
        ("the list grows under another name", "`same.append(row.id)` changes `ids`"),
        ("the list may be missing", "behind the guard"),
        ("the accumulator is the caller's", "copy it once before the loop"),
        ("each version of the accumulator is kept", "other code may keep `seen`"),
        ("the caller sees the queue drain", "rely on its being drained"),
        ("the list is read while it is built", "opposite order"),
        ("the copy is changed", "give each a copy"),
    ],
)
def test_advice_that_would_change_results_says_so(name, caveat):
    fix = proved(UNSAFE[name]).fix
    assert fix.patch is None and caveat in fix.reason


def test_a_patch_in_doubt_is_kept_and_says_why():
    fix = proved(UNSAFE["the items may be unhashable"]).fix
    assert "known_set" in fix.patch and fix.check.startswith("Check that `row.options` is hashable")


def test_a_declared_field_shows_that_values_are_hashable():
    case = UNSAFE["the items may be unhashable"]
    models = {"models.py": "class Row(models.Model):\n    options = models.CharField(max_length=9)\n"}
    assert proved(Case(**vars(case) | {"others": models})).fix.verified


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (
            "def kept(rows, ids, id_set):\r\n\t# Keeps the known.\r\n\treturn [row for row in rows if row.id in ids]",
            "def kept(rows, ids, id_set):\r\n\tid_set_2 = set(ids)\r\n\t# Keeps the known.\r\n"
            "\treturn [row for row in rows if row.id in id_set_2]",
        ),
        (
            "def kept(rows, ids):\n    é = 'é'\n    return [é for row in rows if row.id in ids]\n",
            "def kept(rows, ids):\n    é = 'é'\n    id_set = set(ids)\n"
            "    return [é for row in rows if row.id in id_set]\n",
        ),
    ],
)
def test_line_ends_tabs_comments_and_names_are_respected(source, expected, tmp_path):
    case = lookup("app.py", source)
    assert patched(case, proved(case), tmp_path) == expected


def test_a_builtin_that_the_file_redefines_is_not_relied_on():
    source = """
        def kept(rows, ids, set):
            return [row for row in rows if row.id in ids]
        """
    assert not proved(lookup("app.py", source)).fix.verified
