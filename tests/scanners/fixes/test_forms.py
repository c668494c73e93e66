"""Each form gets a verified patch. Its twin, one small change away, would behave differently and gets no patch."""

from dataclasses import dataclass

import pytest

from scanners.fixes.style import NoFix
from tests.scanners.proof.harness import Case, patched, proposed, proved


@dataclass
class Form:
    path: str
    row: str  # The class and the shape.
    operation: str
    source: str
    expected: str  # Part of the patched file.
    twins: list[tuple[str, str]]  # Each replaces some text.
    kind: str = "list"
    helpers: tuple[str, ...] = ()

    def case(self, old="", new=""):
        source, operation = self.source.replace(old, new), self.operation.replace(old, new)
        assert not old or source != self.source
        return Case(self.path, source, *self.row.split(), operation, kind=self.kind, helpers=self.helpers)


FORMS = {
    "a push without braces": Form("app.js", "CX-1 membership", "tags.includes(row.tag)", """
        export function tagsOf(rows) {
          const tags = []
          for (const row of rows) {
            if (!row.tag) continue
            if (!tags.includes(row.tag)) tags.push(row.tag) // In order.
          }
          return tags
        }
        """, "{\n      tags.push(row.tag)\n      tagSet.add(row.tag)\n    } // In order.\n",
        [("tags.push(row.tag)", "row.rank = tags.push(row.tag)"), ("// In order.", "\n else tags.pop()")]),
    "a list that may be missing": Form("app.ts", "CX-1 membership", "skipped?.includes(row.id)", """
        export function kept(rows: Row[], skipped?: number[]) {
          return rows.filter((row) => !skipped?.includes(row.id));
        }
        """, "(row) => !skippedSet.has(row.id)", [("filter((row) => !", "map((row) => ")]),
    "a list made for the search": Form("app.py", "CX-1 membership", "row.id in banned", """
        def kept(rows, bans):
            banned = [ban.user_id for ban in bans]
            return [row for row in rows if row.id in banned]
        """, "    banned = {ban.user_id for ban in bans}\n    return [row for row in rows if row.id in banned]", []),
    "an array made for the search": Form("app.js", "CX-1 membership", "banned.includes(row.id)", """
        export function kept(rows, bans) {
          const banned = bans.map((ban) => ban.userId);
          return rows.filter((row) => banned.includes(row.id));
        }
        """, "new Set(bans.map((ban) => ban.userId));\n  return rows.filter((row) => banned.has(row.id));", []),
    "the element is its own key": Form("app.js", "CX-1 search", "ids.some((id) => id === row.id)", """
        export function kept(rows, ids) {
          return rows.filter((row) => ids.some((id) => id === row.id));
        }
        """, "const idSet = new Set(ids);", []),
    "an addition of several lines": Form("app.js", "CX-2 reassign", "out = out.concat(", """
        export function cells(rows) {
          let out = [];
          for (const row of rows) {
            out = out.concat(
              row.cells.map((cell) => {
                return cell.id + 'x';
              }),
            );
          }
          return out;
        }
        """, "added = row.cells.map((cell) => {\n      return cell.id + 'x';\n    });\n    for (const item of",
        [("'x'", "`\n        `")]),
    "findIndex as a test": Form("app.js", "CX-1 search", "bans.findIndex((ban) => ban.userId === user.id)", """
        export function allowed(users, bans) {
          return users.filter((user) => bans.findIndex((ban) => ban.userId === user.id) === -1);
        }
        """, "(user) => !banUserIds.has(user.id))", [("userId ===", "userId !=="), ("userId ===", "userId ==")]),
    "the first of each key": Form("app.ts", "CX-1 search", "all.findIndex((other) => other.sku === row.sku)", """
        export function distinct(rows: Row[]) {
          return rows.filter((row, at, all) => all.findIndex((other) => other.sku === row.sku) === at);
        }
        """, "rows.filter((row) => {\n    if (seenSkus.has(row.sku)) return false;\n    seenSkus.add(row.sku);\n",
        [("=== at)", "=== at && all.pop())"), ("other.sku ===", "skuOf(other) ===")]),
    "the repeats": Form("app.ts", "CX-1 position", "codes.indexOf(code)", """
        export function repeats(codes: string[]) {
          return codes.filter((code, at) => codes.indexOf(code) !== at);
        }
        """, "if (seenCodes.has(code)) return true;", [("!== at)", "!== at && codes.pop())")]),
    "a position by key": Form("app.ts", "CX-1 search", "rows.findIndex((other) => other.sku === row.twin)", """
        export function twins(rows: Row[]) {
          return rows.map((row) => rows.findIndex((other) => other.sku === row.twin));
        }
        """, "(skuPositions.get(row.twin) ?? -1)", []),
    "a fold that flattens": Form("app.ts", "CX-2 fold", "[...all, ...tagsOf(row)]", """
        const tagsOf = (row: Row): string[] => row.tags;
        export function everyTag(rows: Row[]) {
          const tags = rows.reduce((all: string[], row) => [...all, ...tagsOf(row)], []);
          return tags;
        }
        """, "const tags = rows.flatMap<string>((row) => tagsOf(row));", [(", []);", ", KNOWN);")]),
    "a fold among bare arrows": Form("app.ts", "CX-2 fold", "[...all, row.id]", """
        export function ids(rows: Row[]) {
          return rows.filter(row => row.open).reduce((all, row) => [...all, row.id], []);
        }
        """, ".map(row => row.id);", []),
    "a filter that only asks for any": Form("app.js", "CX-5 filter", "bans.filter((ban) => ban.id === row.id)", """
        export function kept(rows, bans) {
          return rows.filter((row) => bans.filter((ban) => ban.id === row.id).length === 0);
        }
        """, "rows.filter((row) => !banIds.has(row.id));", [("ban.id ===", "ban.id ==")]),
    "a fold that maps": Form("app.ts", "CX-2 fold", "all.concat([{ id: row.id }])", """
        export function refs(rows: Row[]) {
          return rows.reduce((all, row) => all.concat([{ id: row.id }]), [] as Ref[]);
        }
        """, "rows.map<Ref>((row) => ({ id: row.id }));", [("[] as Ref[]", "KNOWN")]),
    "an earlier match": Form("app.py", "CX-1 search", "(o.team_id != row.team_id for o in rows[:at])", """
        def firsts(rows: list):
            return [row for at, row in enumerate(rows) if all(o.team_id != row.team_id for o in rows[:at])]
        """, "if team_id_positions.get(row.team_id, at) >= at]",
        [("enumerate(rows)", "enumerate(rows, -1)"), ("[:at]", "[:at:2]"), ("[:at]", "[1:at]")]),
    "all keys differ": Form("app.py", "CX-1 search", "(ban.user_id != user.id for ban in bans)", """
        def allowed(users, bans):
            return [user for user in users if all(ban.user_id != user.id for ban in bans)]
        """, "if user.id not in ban_user_ids]", [("!=", "=="), ("all(", "any(")]),
    "a position that is there": Form("app.py", "CX-1 position", "order.index(code)", """
        def ranks(order: list[str]):
            return [order.index(code) for code in order]
        """, "[order_positions[code] for code in order]", [("index(code)", "index(code, 1)")]),
    "a loop that only drops repeats": Form("app.py", "CX-1 membership", "row.id not in ids", """
        def ids_of(rows):
            ids = []
            for row in rows:
                if row.id not in ids:
                    ids.append(row.id)
            return ids
        """, "    ids = list(dict.fromkeys(row.id for row in rows))\n    return ids\n", [("append(row.id)", "pop()")]),
    "a forEach that only drops repeats": Form("app.ts", "CX-1 membership", "kept.includes(tag)", """
        export function distinct(tags: string[]) {
          const kept: string[] = [];
          tags.forEach((tag) => {
            if (!kept.includes(tag)) kept.push(tag);
          });
          return kept;
        }
        """, "  const kept: string[] = Array.from(new Set(tags));\n  return kept;\n", [("push(tag)", "pop()")]),
    "a continue for other keys": Form("app.py", "CX-5 nested-loop", "for line in", """
        def fill(orders, lines):
            for order in orders:
                for line in lines:
                    if line.order_id != order.id:
                        continue
                    line.state = order.state
        """, "lines_by_order_id.get(order.id, []):\n            line.state =",
        [("continue", "break"), ("!=", "=="), ("order.id:", "order.id and line.open:"),
         ("line.state", "line.order_id")]),
    "forEach": Form("app.ts", "CX-5 filter", "lines.forEach((line) => {\n", """
        export function totals(orders: Order[], lines: Line[]) {
          const out: number[] = []
          for (const order of orders) {
            lines.forEach((line) => {
              if (line.orderId !== order.id) return
              out.push(line.cents)
            })
          }
          return out
        }
        """, "    linesByOrderId.get(order.id)?.forEach((line) => {\n      out.push(",
        [("(line) =>", "(line, at) =>"), ("Line[]", "Map<string, Line>"), ("id) return", "id) return out.pop()")]),
    "filter with a lambda": Form("app.py", "CX-5 filter", 'filter(lambda n: n["order_id"] == order.id, notes)', """
        def texts(notes):
            out = []
            for order in load_orders():
                own = filter(lambda n: n["order_id"] == order.id, notes)
                out.append(list(own))
            return out
        """, "    orders = load_orders()\n    notes_by_order_id = defaultdict(list)\n",
        [("list(own)", "own"), ("list(own)", "(n for n in own)"), ("out.append(list", "order = 0; out.append(list")]),
    "a global's function": Form("app.js", "CX-4 rebuild", "Math.max(...sizes)", """
        export function shares(rows, sizes) {
          return rows.map((row) => Math.round(row.size / Math.max(...sizes)));
        }
        """, "const maxSize = Math.max(...sizes);", [("Math.round(", "Math.round(sizes.pop() + ")]),
    "a set behind an elif": Form("app.py", "CX-4 rebuild", "frozenset(ids)", """
        def kept(rows, others):
            ids, out = [other.id for other in others], []
            for row in rows:
                if row.hidden:
                    pass
                elif row.id in frozenset(ids):
                    out.append(row)
            return out
        """, "    id_set = frozenset(ids)\n    for row", [("other.id", "other.options")]),
    "a total behind a guard": Form("app.py", "CX-4 rebuild", "max(sizes)", """
        def large(rows, sizes):
            out = []
            for row in rows:
                if row.open:
                    out.append(row.size < max(sizes))
            return out
        """, "            if max_size is None:\n                max_size = max(sizes)\n",
        [("(row.size <", "(0 < row.size <"), ("(row.size <", "(row.size and"), ("(row.size <", "(weigh(row) <")]),
    "a sort behind a guard": Form("app.js", "CX-4 rebuild", "teams.toSorted((a, b) => a.lead.rank - b.lead.rank)", """
        export function leaders(rows, teams) {
          return rows.map((row) => (row.open ? teams.toSorted((a, b) => a.lead.rank - b.lead.rank)[0] : null));
        }
        """, "(sortedTeams ??= teams.toSorted(", [("[0] :", ".pop() :")]),
    "a sort that is taken apart": Form("app.js", "CX-4 rebuild", "bids.toSorted((a, b) => a.cents - b.cents)", """
        export function gaps(rows, bids) {
          const out = [];
          for (const row of rows) {
            const [low] = bids.toSorted((a, b) => a.cents - b.cents);
            out.push([row, low]);
          }
          return out;
        }
        """, "const [low] = sortedBids;", [("bids.toSorted", "bids.map((bid) => ({ ...bid })).toSorted")]),
    "a pattern of joined words": Form("app.js", "CX-4 rebuild", "words.join('|')", """
        export function flagged(rows, words) {
          const out = [];
          for (const row of rows) {
            const banned = new RegExp(`^(${words.join('|')})`, 'i');
            out.push(banned.test(row.text));
          }
          return out;
        }
        """, "const banned = (pattern ??= new RegExp(", [("'i'", "'g'")]),
    "a getter": Form("app.js", "CX-4 rebuild", "this.rows.reduce((sum, row) => sum + row.size, 0)", """
        export class Sheet {
          get total() {
            return this.rows.reduce((sum, row) => sum + row.size, 0);
          }
          shares() {
            return this.rows.map((row) => row.size / this.total);
          }
        }
        """, "const total = this.total;",
        [("row.size / this", "(row.size = 1) / this")],
        helpers=("shares",)),
    "del at the front": Form("app.py", "CX-3 take-front", "del jobs[0]", """
        def drain(db):
            jobs = db.query(Job).filter_by(open=True).all()
            while len(jobs) > 0:
                run(jobs[0].id)
                del jobs[0]
        """, "jobs.popleft()",
        [("run(jobs[0].id)", "run(jobs[:2])"), (".query(Job).filter_by(open=True).all()", ".jobs")]),
    "a slice at the front": Form("app.py", "CX-3 add-front", "out[:0] = [row.id]", """
        def newest(rows):
            out = []
            for row in rows:
                out[:0] = [row.id]
            return out
        """, "out.append(row.id)\n    out.reverse()",
        [("[:0]", "[:1]"), ("[row.id]", "[row.id, 0]"), ("[row.id]", "[*row.ids]")]),
    "splice to take": Form("app.js", "CX-3 take-front", "jobs.splice(0, 1)", """
        export function drain(rows) {
          const jobs = [...rows];
          while (jobs.length) {
            const [job] = jobs.splice(0, 1);
            run(job);
          }
        }
        """, "for (const job of jobs) {\n    run(job);", [("0, 1", "0, 2"), ("[job]", "job"), ("[job]", "[job = 1]")]),
    "splice to add": Form("app.js", "CX-3 add-front", "out.splice(0, 0, row.id)", """
        export function newest(rows) {
          const out = [];
          for (const row of rows) {
            if (row.id) out.splice(0, 0, row.id);
          }
          return out;
        }
        """, "if (row.id) out.push(row.id);", [("0, 0", "0, 1"), ("if (row.id)", "row.taken =")]),
    "buckets made ahead": Form("app.py", "CX-2 bucket", "held[row.kind] = [*held[row.kind], row.id]", """
        def grouped(rows):
            held = {}
            for row in rows:
                if row.kind not in held:
                    held[row.kind] = []
                held[row.kind] = [*held[row.kind], row.id]
            return held
        """, "held[row.kind].append(row.id)",
        [("= []", "= row.ids"), ("= []", "= row.ids = []"), ("= {}", "= dict.fromkeys(KINDS, [])"),
         ("not in held", "not in keep(held)")], "map"),
    "buckets in a fold": Form("app.js", "CX-2 bucket", "by[row.kind] = [...(by[row.kind] || []), row]", """
        export function grouped(rows, given) {
          return rows.reduce((by, row) => {
            by[row.kind] = [...(by[row.kind] || []), row];
            return by;
          }, {});
        }
        """, "if (!by[row.kind]) by[row.kind] = [];\n    by[row.kind].push(row);",
        [("}, {})", "}, given)"), ("return by;", "row.peers = by[row.kind]; return by;"),
         ("return by", "return given")], "map"),
    "buckets in a spread": Form("app.js", "CX-2 fold", "{ ...by, [row.kind]: [...(by[row.kind] ?? []), row] }", """
        export function grouped(rows) {
          return rows.reduce((by, row) => ({ ...by, [row.kind]: [...(by[row.kind] ?? []), row] }), {});
        }
        """, "by[row.kind].push(row);\n    return by;", [("}), {})", "}), defaults)")], "map"),
    "a Map": Form("app.ts", "CX-2 reassign", "names = new Map([...names, [row.id, row.name]])", """
        export function named(rows: Row[], given) {
          let names = new Map<string, string>();
          for (const row of rows) names = new Map([...names, [row.id, row.name]]);
          return names;
        }
        """, "of rows) names.set(row.id, row.name);",
        [("new Map<string, string>()", "given"), ("...names, [row.id, row.name]", "[row.id, row.name], ...names")],
        "map"),
    "a Set in a fold": Form("app.js", "CX-2 fold", "new Set([...seen, ...row.tags])", """
        export function tags(rows) {
          return rows.reduce((seen, row) => new Set([...seen, ...row.tags]), new Set());
        }
        """, "for (const item of row.tags) seen.add(item);", [("new Set())", "[])")], "set"),
    "a spread field": Form("app.py", "CX-2 reassign", "tags = [*tags, *row.tags]", """
        def tags_of(rows):
            tags = []
            for row in rows:
                tags = [*tags, *row.tags]
            return tags
        """, "tags.extend(row.tags)", [("*row.tags", "*tags.copy()")]),
    "a tuple": Form("app.py", "CX-2 reassign", "ids += (row.id,)", """
        def collect(rows):
            ids = ()
            for row in rows:
                ids += (row.id,)
            return ids or None
        """, "ids.append(row.id)\n    return tuple(ids) or None",
        [("(row.id,)", "row.ids"), ("for row in rows:", "for row in rows:\n                keep(ids)"),
         ("ids = ()", "kept = ids = ()")], "tuple"),
    "operator.add": Form("app.py", "CX-2 fold", "operator.add", """
        import operator
        from functools import reduce

        def flat(pages):
            return reduce(operator.add, [[page.id] for page in pages], [])
        """, "list(chain.from_iterable([[page.id] for page in pages]))",
        [("operator.add", "operator.or_"), ("import operator", "from app import operator")]),
    "a worklist of keys": Form("app.js", "RC-2 worklist", "while (pending.length)", """
        export function reach(start, rows) {
          const byId = new Map(rows.map((row) => [row.id, row]));
          const names = new Set();
          const pending = [start];
          while (pending.length) {
            const row = byId.get(pending.pop());
            if (!row) continue;
            names.add(row.name);
            pending.push(...row.childIds);
          }
          return names;
        }
        """, "const rowKey = pending.pop();", [("byId.get(pending.pop())", "load(pending.pop())")]),
    "a memo by position": Form("app.py", "RC-3 overlap", "best(gains, at + 2)", """
        def best(gains, at=0):
            if len(gains) - 1 < at + 0:
                return 0
            return max(best(gains, at + 1), gains[at] + best(gains, at + 2))
        """, "if at in memo:", [("best(gains, at + 1)", "best(gains[1:], at + 1)")]),
}  # fmt: skip
TWINS = [(name, *twin) for name, form in FORMS.items() for twin in form.twins]


@pytest.mark.parametrize("name", FORMS)
def test_the_form_gets_a_verified_patch(name, tmp_path):
    case = FORMS[name].case()
    row = proved(case)
    assert row.fix.verified, (row.proof.text, row.fix.text)
    assert FORMS[name].expected in patched(case, row, tmp_path)


@pytest.mark.parametrize(("name", "old", "new"), TWINS)
def test_its_twin_is_declined_before_anything_runs(name, old, new):
    case = FORMS[name].case(old, new)
    with pytest.raises(NoFix):
        proposed(case)
