"""Each way of making input shows a defect, and shows nothing once that defect is mended."""

from dataclasses import replace

import pytest

from tests.scanners.proof.harness import Case, proved
from tests.scanners.proof.test_regression import passes

# A defect, and the edits that each make a harmless twin of it.
TWINS = {
    "edit distance": (Case("app.py", """
        from functools import cache

        def edits(left, right):
            if not left or not right:
                return len(left) + len(right)
            if left[0] == right[0]:
                return edits(left[1:], right[1:])
            return 1 + min(edits(left[1:], right), edits(left, right[1:]), edits(left[1:], right[1:]))
        """, "RC-3", "overlap", "edits(left[1:], right[1:])"),
        [("min(edits(left[1:], right), edits(left, right[1:]), ", "min(len(left), ")]),
    "take or skip": (Case("app.js", """
        export function most(prices, budget, at = 0, memo = new Map()) {
          if (at === prices.length) return 0;
          const key = `${at} ${budget}`;
          let best = most(prices, budget, at + 1, memo);
          if (prices[at] <= budget) best = Math.max(best, prices[at] + most(prices, budget - prices[at], at + 1, memo));
          memo.set(key, best);
          return best;
        }
        """, "RC-3", "overlap", "most(prices, budget, at + 1, memo)"),
        [("  let best", "  if (memo.has(key)) return memo.get(key);\n  let best")]),
    "a choice among N": (Case("app.py", """
        def fewest(sizes, rest, memo=None):
            memo = {} if memo is None else memo
            if rest <= 0:
                return 0
            memo[rest] = 1 + min(fewest(sizes, rest - size, memo) for size in sizes)
            return memo[rest]
        """, "RC-3", "overlap", "fewest(sizes, rest - size, memo)"),
        [("    memo[rest] =", "    if rest in memo:\n        return memo[rest]\n    memo[rest] =")]),
    "a map of ids": (Case("app.py", """
        def last(successors, key):
            seen = set()
            while (following := successors.get(key)) is not None:
                seen.add(key)
                key = following
            return key
        """, "RC-2", "chain", "while (following"),
        [("is not None:", "is not None and key not in seen:")]),
    "a map that is searched first": (Case("app.py", """
        def real_name(aliases, name):
            hops = 0
            while name in aliases:
                name, hops = aliases[name], hops + 1
            return name
        """, "RC-2", "chain", "while name"),
        [("in aliases:", "in aliases and hops < 20:")]),
    "a search for a goal": (Case("app.py", """
        class Roads:
            def leads(self, start, goal, seen=()):
                if start == goal:
                    return True
                return any(self.leads(town, goal, (*seen, start)) for town, _ in self.exits[start])
        """, "RC-2", "recursion", "self.leads(town, goal, (*seen, start))"),
        [("if start == goal:", "if start in seen:\n            return False\n        if start == goal:")]),
    "a for loop's test": (Case("app.ts", """
        export class Folders {
          top(id: number) {
            const seen = new Set();
            for (let at = this.find(id); at; at = this.find(at.inside)) seen.add(at);
            return [...seen].pop();
          }
        }
        """, "RC-2", "chain", "for (let at"),
        [("; at; ", "; at && !seen.has(at); ")]),
    "a lookup within a tenant": (Case("app.js", """
        export async function newest(tenant, sku, tried = []) {
          const part = await Part.findOne({ tenant, sku });
          if (!part?.replacedBy) return sku;
          return newest(tenant, part.replacedBy, [...tried, sku]);
        }
        """, "RC-2", "recursion", "newest(tenant, part.replacedBy, [...tried, sku])"),
        [("!part?.replacedBy", "!part?.replacedBy || tried.includes(sku)")]),
    "a skipped row": (Case("app.js", """
        export async function deliver() {
          let skip = 0;
          while (true) {
            const letters = await Letter.find({ sent: false }).limit(50);
            if (letters.length === 0) break;
            for (const letter of letters) {
              if (!letter.address) { logger.warn(letter.id); continue; }
              await Letter.update({ id: letter.id }, { sent: true });
            }
          }
        }
        """, "RC-4", "refetch", "while (true"),
        [("logger.warn(letter.id);", "await letter.remove();"),
         ("{ sent: false }", "{ sent: false, address: { $ne: null } }"),
         (".limit(50);", ".skip(skip).limit(50);\n    skip += 50;"),
         ("    for (const", "    await Letter.discardUndeliverable();\n    for (const")]),
    "a skipped row in a session": (Case("app.py", """
        def deliver(session):
            while True:
                letters = session.unsent().limit(50).all()
                if not letters:
                    break
                for letter in letters:
                    if letter.address is None:
                        continue
                    letter.sent = True
                session.commit()
        """, "RC-4", "refetch", "while True"),
        [("continue", "letter.failed = True\n                continue"),
         ("session.commit()", "session.mark([each.id for each in letters])")]),
    "an unhandled answer": (Case("app.py", """
        def download(client):
            page, failures = 1, 0
            while True:
                answer = client.get(page)
                if answer.status != 200:
                    failures += 1
                    continue
                rows = answer.json()["rows"]
                if not rows:
                    return page
                page += 1
        """, "RC-4", "idle-path", "while True"),
        [("failures += 1", "failures += 1\n            if failures > 500:\n                return None"),
         ("failures += 1", "return None")]),
    "a failed request": (Case("app.js", """
        export async function download(address) {
          let page = 1;
          while (true) {
            const answer = await fetch(`${address}/${page}`);
            if (!answer.ok) continue;
            const { data } = await answer.json();
            if (data.rows.length === 0) return page;
            page += 1;
          }
        }
        """, "RC-4", "idle-path", "while (true"),
        [("continue", "return null")]),
    "a long word": (Case("app.js", """
        export function fold(text, columns) {
          const lines = [];
          let from = 0;
          while (text.length - from > columns) {
            const to = Math.max(text.lastIndexOf(' ', from + columns), from);
            lines.push(text.slice(from, to));
            from = to;
          }
          return lines;
        }
        """, "RC-4", "unfound", "while (text"),
        [("columns), from)", "columns), from + 1)")]),
    "a step between dates": (Case("app.js", """
        export function ticks(first, last, seconds) {
          const found = [];
          for (let at = first.getTime(); at < last.getTime(); at += seconds * 1000) found.push(at);
          return found;
        }
        """, "RC-4", "zero-step", "for (let at"),
        [("seconds * 1000", "Math.max(1, seconds)")]),
    "a cursor in SQL": (Case("app.py", """
        def export(cursor, since):
            while True:
                cursor.execute("SELECT id, at FROM log WHERE at >= %s ORDER BY at LIMIT %s", (since, 100))
                rows = cursor.fetchall()
                if len(rows) < 100:
                    return
                since = rows[-1][1]
        """, "RC-4", "inclusive-cursor", "while True"),
        [(">=", ">")]),
    "a cursor in SQL, from node-postgres": (Case("app.js", """
        export async function dump(pool, since) {
          while (true) {
            const { rows } = await pool.query('SELECT * FROM log WHERE at >= $1 ORDER BY at LIMIT $2', [since, 100]);
            if (rows.length < 100) return;
            since = rows[rows.length - 1].at;
          }
        }
        """, "RC-4", "inclusive-cursor", "while (true"),
        [(">=", ">")]),
    "a fold by an operator": (Case("app.py", """
        import operator
        from functools import reduce

        def joined(orders):
            return reduce(operator.add, [list(order.lines) for order in orders], [])
        """, "CX-2", "fold", "operator.add"),
        [("[list(order.lines) for order in orders], []", "[order.total for order in orders], 0")]),
    "a joined pattern": (Case("app.js", """
        export function flagged(posts, words) {
          const found = [];
          for (const post of posts) {
            if (new RegExp(`^(${words.join('|')})$`, 'i').test(post.title)) found.push(post);
          }
          return found;
        }
        """, "CX-4", "rebuild", "words.join('|')", "words"),
        [("    if (new", "    const words = post.words;\n    if (new")]),
    "a pattern joined from a map": (Case("app.py", """
        import re

        def flagged(posts, words):
            for post in posts:
                yield re.search("|".join(map(re.escape, words)), post.title)
        """, "CX-4", "rebuild", '"|".join(map(re.escape, words))', "words"),
        [("        yield", "        words = post.words\n        yield")]),
    "the best of what is left": (Case("app.py", """
        def ranked(players):
            left, order = [], []
            for player in players:
                left.append(player.score)
                order.append(max(left))
            return order
        """, "CX-4", "rebuild", "max(left)", "left"),
        [("        order.append", "        del left[:-3]\n        order.append")]),
    "a running total": (Case("app.py", """
        def balances(cents):
            found = []
            for at in range(len(cents)):
                first = 0
                found.append(sum(cents[first:at]))
            return found
        """, "CX-4", "rebuild", "sum(cents[first:at])", "cents[first:at]"),
        [("first = 0", "first = max(0, at - 3)")]),
    "lodash's total": (Case("app.js", """
        import _ from 'lodash';

        export function shares(teams, rows) {
          return teams.map((team) => {
            return team.cents / _.sumBy(rows, 'cents');
          });
        }
        """, "CX-4", "rebuild", "_.sumBy(rows, 'cents')", "rows"),
        [("    return team.cents", "    const { rows } = team;\n    return team.cents")]),
    "lodash's match": (Case("app.js", """
        import _ from 'lodash';

        export function owners(pets, people) {
          return pets.map((pet) => _.find(people, { id: pet.ownerId }));
        }
        """, "CX-1", "search", "_.find(people, { id: pet.ownerId })", "people"),
        [("(pet) => _", "({ people, ...pet }) => _")]),
    "children found by their parent": (Case("app.js", """
        export function below(rows, id, path = []) {
          const children = rows.filter((row) => row.parentId === id);
          return children.flatMap((row) => [row, ...below(rows, row.id, [...path, id])]);
        }
        """, "RC-2", "recursion", "below(rows, row.id, [...path, id])"),
        [("=== id)", "=== id && !path.includes(row.id))")]),
    "a step in days": (Case("app.py", """
        from datetime import timedelta

        def dates(plan):
            day = plan.first
            while day < plan.last:
                yield day
                day += timedelta(days=plan.gap)
        """, "RC-4", "zero-step", "while day"),
        [("days=plan.gap", "days=max(1, plan.gap)")]),
    "a step of a calendar day": (Case("app.js", """
        export function dates(first, last, gap) {
          const found = [];
          const end = new Date(last);
          for (let day = new Date(first); day <= end; day.setDate(day.getDate() + gap)) found.push(+day);
          return found;
        }
        """, "RC-4", "zero-step", "for (let day"),
        [("+ gap)", "+ Math.max(1, gap))")]),
    "a component's props": (Case("app.jsx", """
        function Row({ user, posts }) {
          return <li>{posts.filter((post) => post.authorId === user.id).length}</li>;
        }

        export function Table({ users, posts }) {
          return <ul>{users.map((user) => <Row user={user} posts={posts} />)}</ul>;
        }
        """, "CX-5", "filter", "posts.filter((post) => post.authorId === user.id)", "posts", helpers=("Table",)),
        [("posts={posts}", "posts={user.posts}")]),
    "a helper that caps too late": (Case("app.py", """
        def outfits(racks):
            found = [[]]
            for rack in racks:
                found = [[*outfit, piece] for outfit in found for piece in rack]
            return found[:40]

        def view(racks):
            return outfits(racks)
        """, "CX-6", "product-function", "outfits(racks)", helpers=("outfits",)),
        [("for piece in rack]", "for piece in rack][:40]")]),
}  # fmt: skip
# Hangs that rest on what a stub was made to answer.
STUBS = {
    "a map of ids": ["`successors.get`"],
    "a for loop's test": ["`this.find`"],
    "an unhandled answer": ["`client.get`"],
    "a failed request": ["`fetch`"],
}


@pytest.mark.parametrize("name", TWINS)
def test_the_defect_is_counted(name):
    proof = proved(TWINS[name][0]).proof
    assert proof.kind == "counted", proof.text
    assert [each.split()[0] for each in proof.conditions] == STUBS.get(name, []), proof.text
    assert proof.runs


@pytest.mark.parametrize(("name", "old", "new"), [(name, *edit) for name in TWINS for edit in TWINS[name][1]])
def test_its_harmless_twin_is_run_and_not_counted(name, old, new):
    case = TWINS[name][0]
    assert old in case.source
    proof = proved(replace(case, source=case.source.replace(old, new))).proof
    assert proof.kind == "static" and "Not counted: the " in proof.text, proof.text


@pytest.mark.parametrize("name", ["a map of ids", "a map that is searched first", "a search for a goal"])
def test_the_handed_over_test_fails_first_and_passes_on_the_twin(name, tmp_path):
    case, [(old, new)] = TWINS[name]
    (tmp_path / "test_it.py").write_text(proved(case).proof.test)
    (tmp_path / case.path).write_text(case.source)
    assert not passes(tmp_path)
    (tmp_path / case.path).write_text(case.source.replace(old, new))
    assert passes(tmp_path)


def test_a_stall_names_the_values_that_cause_and_end_it():
    assert "with `text` = 300 letters, though it ends with `text` = 100 short words" in (
        proved(TWINS["a long word"][0]).proof.text
    )
