"""Defects of every class. Those in FIXABLE also get a verified patch, which adds the text given beside them."""

from tests.scanners.proof.harness import Case

FIXABLE = {
    "py membership": (
        Case("app.py", """
            def available(products, skus: list[str]):
                return [p for p in products if p.sku in skus]
            """, "CX-1", "membership", "p.sku in skus", "skus"),
        "    sku_set = set(skus)\n    return [p for p in products if p.sku in sku_set]\n",
    ),
    "py dedupe behind stubs": (
        Case("app.py", """
            from store import Session, rows

            async def mailing_list(shop_id, log):
                seen = []
                async with Session() as db:
                    for order in await rows(db, shop_id):
                        if order.is_cancelled or order.state != "paid":
                            continue
                        if order.customer_id not in seen:
                            seen.append(order.customer_id)
                            log.info(order.note)
                return seen
            """, "CX-1", "membership", "order.customer_id not in seen", "seen"),
        "                seen.append(order.customer_id)\n                seen_set.add(order.customer_id)\n",
    ),
    "py count": (
        Case("app.py", """
            def repeated(names: list[str]):
                return [name for name in names if names.count(name) > 1]
            """, "CX-1", "position", "names.count(name)", "names"),
        "from collections import Counter\n\n\ndef repeated",
    ),
    "py first match": (
        Case("app.py", """
            def priced(lines, products):
                total = []
                for line in lines:
                    product = next((p for p in products if p.id == line["product_id"]), None)
                    total.append(product.price if product else 0)
                return total
            """, "CX-1", "search", 'next((p for p in products if p.id == line["product_id"]), None)', "products"),
        'next((p for p in products_by_id.get(line["product_id"], [])), None)',
    ),
    "py any": (
        Case("app.py", """
            def idle(users, orders):
                return [user for user in users if not any(o.user_id == user.id for o in orders)]
            """, "CX-1", "search", "any(o.user_id == user.id for o in orders)", "orders"),
        "order_user_ids = {o.user_id for o in orders}",
    ),
    "py join": (
        Case("app.py", """
            def report(orders, refunds):
                lines = []
                for order in orders:
                    for refund in refunds:
                        if refund.order_id == order.id:
                            lines.append((order.email, refund.cents))
                return lines
            """, "CX-5", "nested-loop", "for refund in refunds", "refunds"),
        "        for refund in refunds_by_order_id.get(order.id, []):\n            lines.append(",
    ),
    "py dict copy": (
        Case("app.py", """
            def prices(products):
                found = {}
                for product in products:
                    found = {**found, product.sku: product.cents}
                return found
            """, "CX-2", "reassign", "{**found, product.sku: product.cents}", "found", "map"),
        "        found[product.sku] = product.cents\n",
    ),
    "py list copy": (
        Case("app.py", """
            def flat(orders):
                items = []
                for order in orders:
                    items = items + order.items
                return items
            """, "CX-2", "reassign", "items + order.items", "items"),
        "        items.extend(order.items)\n",
    ),
    "py bucket": (
        Case("app.py", """
            def by_shop(orders):
                groups = {}
                for order in orders:
                    groups[order.shop] = groups.get(order.shop, []) + [order]
                return groups
            """, "CX-2", "bucket", "groups.get(order.shop, []) + [order]", "groups"),
        "groups.setdefault(order.shop, []).append(order)",
    ),
    "py sum": (
        Case("app.py", """
            import json

            def sold(orders):
                return json.dumps(sum((order.items for order in orders), []))
            """, "CX-2", "sum", "sum((order.items for order in orders), [])"),
        "import json\nfrom itertools import chain\n",
    ),
    "py breadth first": (
        Case("app.py", """
            from collections import Counter

            def reachable(graph, start):
                queue: list[str] = [start]
                seen = {start}
                while queue:
                    for neighbour in graph[queue.pop(0)]:
                        if neighbour not in seen:
                            seen.add(neighbour)
                            queue.append(neighbour)
                return Counter(seen)
            """, "CX-3", "take-front", "queue.pop(0)", "queue"),
        "    queue: deque[str] = deque([start])\n",
    ),
    "py front insert": (
        Case("app.py", """
            def ledger(orders):
                balance, entries = 0, []
                for order in orders:
                    balance += order.cents
                    entries.insert(0, balance)
                return entries
            """, "CX-3", "add-front", "entries.insert(0, balance)", "entries"),
        "        entries.append(balance)\n    entries.reverse()\n",
    ),
    "py sort": (
        Case("app.py", """
            import bisect

            def ranks(totals):
                found = []
                for total in totals:
                    ladder = sorted(totals)
                    found.append(bisect.bisect_left(ladder, total))
                return found
            """, "CX-4", "rebuild", "sorted(totals)", "totals"),
        "    ladder = sorted(totals)\n    for total in totals:\n",
    ),
    "py chain": (
        Case("app.py", """
            def root_of(node):
                while node.parent is not None:
                    node = node.parent
                return node
            """, "RC-2", "chain", "while node.parent"),
        "        visited[id(node)] = node\n        node = node.parent\n",
    ),
    "py Django method": (
        Case("app.py", """
            class Folder:
                def path(self):
                    if self.parent is None:
                        return self.name
                    return f"{self.parent.path()}/{self.name}"
            """, "RC-2", "recursion", "self.parent.path()",
            others={"models.py": 'class Base(Model):\n    parent = models.ForeignKey("self")\n'}),
        '        if self.pk in visited:\n            return ""\n',
    ),
    "py recursion by id": (
        Case("app.py", """
            def path(db, folder_id: int):
                folder = db.fetch(folder_id)
                if folder.parent_id is None:
                    return [folder.name]
                return path(db, folder.parent_id) + [folder.name]
            """, "RC-2", "recursion", "path(db, folder.parent_id)"),
        "path(db, folder.parent_id, visited=visited)",
    ),
    "py overlap": (
        Case("app.py", """
            def ways(steps: int) -> int:
                if steps < 2:
                    return 1
                return ways(steps - 1) + ways(steps - 2)
            """, "RC-3", "overlap", "ways(steps - 1)"),
        "@lru_cache(maxsize=None)\ndef ways",
    ),
    "py shared paths": (
        Case("app.py", """
            def height(graph, name):
                below = 0
                for child in graph[name]:
                    below = max(below, height(graph, child))
                return below + 1
            """, "RC-3", "paths", "height(graph, child)"),
        "height(graph, child, memo=memo)",
    ),
    "ts includes": (
        Case("app.ts", """
            export function omit(members: Member[], ids: number[]): Member[] {
              return members.filter((member) => !ids.includes(member.id));
            }
            """, "CX-1", "membership", "ids.includes(member.id)", "ids"),
        "  const idSet = new Set(ids);\n  return members.filter((member) => !idSet.has(member.id));\n",
    ),
    "tsx inside a bare arrow": (
        Case("app.tsx", """
            import { useMemo } from 'react'

            export function List({ rows, picked }: Props) {
            \tconst shown = useMemo(() => rows.filter((row) => picked.indexOf(row.id) !== -1), [rows, picked])
            \treturn <ul>{shown.map((row) => <li key={row.id}>{row.name}</li>)}</ul>
            }
            """, "CX-1", "position", "picked.indexOf(row.id)", "picked"),
        "useMemo(() => {\n\t\tconst pickedSet = new Set(picked)\n\t\treturn rows.filter(",
    ),
    "js unique": (
        Case("app.js", """
            export const unique = (tags) => tags.filter((tag, at) => tags.indexOf(tag) === at);
            """, "CX-1", "position", "tags.indexOf(tag)", "tags"),
        "Array.from(new Set(tags));",
    ),
    "js position in a growing list": (
        Case("app.js", """
            export function intern(segments) {
              const names = [];
              const out = [];
              for (const segment of segments) {
                let at = names.indexOf(segment.name);
                if (at === -1) {
                  at = names.length;
                  names.push(segment.name);
                }
                out.push(at);
              }
              return { names, out };
            }
            """, "CX-1", "position", "names.indexOf(segment.name)", "names"),
        "let at = namePositions.get(segment.name) ?? -1;",
    ),
    "ts find in a method": (
        Case("app.ts", """
            @Injectable()
            export class Roster {
              constructor(private readonly db: Db) {}

              @Get()
              async named(@Param('id') id: number) {
                const teams = await this.db.team.findMany({ where: { id } });
                const members = await this.db.member.findMany();
                return members.map((member) => teams.find((team) => team.id === member.teamId)?.name);
              }
            }
            """, "CX-1", "search", "teams.find((team) => team.id === member.teamId)", "teams"),
        "if (!teamsById.has(team.id)) teamsById.set(team.id, team);",
    ),
    "js some in a growing list": (
        Case("app.js", """
            export function distinct(rows) {
              const kept = [];
              for (const row of rows) {
                if (kept.some((other) => other.email === row.email)) continue;
                kept.push(row);
              }
              return kept;
            }
            """, "CX-1", "search", "kept.some((other) => other.email === row.email)", "kept"),
        "    kept.push(row);\n    keptEmails.add(row.email);\n",
    ),
    "js filter join": (
        Case("app.js", """
            export function sizes(teams, members) {
              return teams.map((team) => members.filter((m) => m.teamId === team.id && m.active).length);
            }
            """, "CX-5", "filter", "members.filter((m) => m.teamId === team.id && m.active)", "members"),
        "(membersByTeamId.get(team.id) ?? []).filter(",
    ),
    "js nested loops": (
        Case("app.js", """
            export function pairs(people) {
              const found = [];
              for (const boss of people) {
                for (const report of people) {
                  if (report.bossId === boss.id) found.push([boss.email, report.email]);
                }
              }
              return found;
            }
            """, "CX-5", "nested-loop", "for (const report", "people"),
        "for (const report of peopleByBossId.get(boss.id) ?? []) {\n      found.push(",
    ),
    "js object fold": (
        Case("app.js", """
            export function emails(members) {
              return members.reduce((byId, member) => ({ ...byId, [member.id]: member.email }), {});
            }
            """, "CX-2", "fold", "{ ...byId, [member.id]: member.email }", "byId", "map"),
        "Object.fromEntries(members.map((member) => [member.id, member.email]))",
    ),
    "js array fold": (
        Case("app.js", """
            export function tags(posts) {
              return posts.reduce((all, post) => [...all, ...post.tags], []);
            }
            """, "CX-2", "fold", "[...all, ...post.tags]", "all"),
        "    for (const tag of post.tags) all.push(tag);\n    return all;\n",
    ),
    "js concat": (
        Case("app.ts", """
            export function everyone(teams: { members: string[] }[]) {
              let all = [];
              for (const team of teams) {
                all = all.concat(team.members);
              }
              return all;
            }
            """, "CX-2", "reassign", "all.concat(team.members)", "all"),
        "  const all = [];",
    ),
    "ts bucket": (
        Case("app.ts", """
            export function columns(nodes: Node[]) {
              const found = new Map<number, string[]>();
              for (const node of nodes) {
                found.set(node.depth, [...(found.get(node.depth) || []), node.id]);
              }
              return found;
            }
            """, "CX-2", "bucket", "[...(found.get(node.depth) || []), node.id]", "found"),
        "found.get(node.depth)?.push(node.id);",
    ),
    "ts shift": (
        Case("app.ts", """
            export function visit(graph: Map<string, string[]>, starts: string[]) {
              const seen = new Set<string>();
              const queue = [...starts];
              while (queue.length > 0) {
                const id = queue.shift()!;
                if (seen.has(id)) continue;
                seen.add(id);
                queue.push(...(graph.get(id) ?? []));
              }
              return seen;
            }
            """, "CX-3", "take-front", "queue.shift()", "queue"),
        "  for (const id of queue) {\n    if (seen",
    ),
    "js unshift": (
        Case("app.js", """
            export function newestFirst(rows) {
              const out = [];
              rows.forEach((row) => {
                out.unshift(row.id);
              });
              return out;
            }
            """, "CX-3", "add-front", "out.unshift(row.id)", "out"),
        "  });\n  out.reverse();\n",
    ),
    "js maximum": (
        Case("app.js", """
            export function shares(bars) {
              return bars.map((bar) => bar.value / Math.max(...bars.map((each) => each.value)));
            }
            """, "CX-4", "rebuild", "Math.max(...bars.map((each) => each.value))", "bars"),
        "  const maxValue = Math.max(",
    ),
    "ts chain of lookups": (
        Case("app.ts", """
            export async function approvers(db: Db, id: number) {
              const chain = [];
              let current = await db.member.findUnique({ where: { id } });
              while (current?.managerId) {
                current = await db.member.findUnique({ where: { id: current.managerId } });
                chain.push(current);
              }
              return chain;
            }
            """, "RC-2", "chain", "while (current"),
        "    visited.add(current.managerId);\n",
    ),
    "js recursion": (
        Case("app.ts", """
            export function names(module: Module, found: Set<string>) {
              found.add(module.name);
              for (const other of module.reexports) names(other, found);
              return found;
            }
            """, "RC-2", "recursion", "names(other, found)"),
        "  if (visited.has(module)) return found;\n",
    ),
    "ts overlap": (
        Case("app.ts", """
            export function patterns(days: number): number {
              if (days < 3) return 1;
              return patterns(days - 2) + patterns(days - 3);
            }
            """, "RC-3", "overlap", "patterns(days - 2)"),
        "  memo.set(days, patterns(days - 2, memo) + patterns(days - 3, memo));\n",
    ),
}  # fmt: skip

COUNTABLE = {
    "py scan in a helper": Case("app.py", """
        def value(stock, products):
            book = Book(products)
            return sum(row.count_ * book.price(row.sku) for row in stock)

        class Book:
            def __init__(self, products):
                self.products = products

            def price(self, sku):
                return next((p.cents for p in self.products if p.sku == sku), 0)
        """, "CX-1", "search", "next((p.cents for p in self.products if p.sku == sku), 0)", "self.products",
        helpers=("value",)),
    "py loop alone": Case("app.py", """
        import json

        def drain(text):
            pending = json.loads(text)
            while pending:
                send(pending.pop(0))
            return pending[1:]
        """, "CX-3", "take-front", "pending.pop(0)", "pending"),
    "py product": Case("app.py", """
        import itertools
        from limits import MOST

        def variants(options):
            combos = list(itertools.product(*options.values()))
            if len(combos) > MOST:
                raise TooMany()
            return combos
        """, "CX-6", "generator", "itertools.product(*options.values())", cap=500, others={"limits.py": "MOST = 500"}),
    "py nested product": Case("app.py", """
        def grid(sizes, colours, fabrics):
            found = []
            for size in sizes:
                for colour in colours:
                    for fabric in fabrics:
                        found.append((size, colour, fabric))
            return found[:200]
        """, "CX-6", "nested-loops", "found.append((size, colour, fabric))", cap=200),
    "py two sequences": Case("app.py", """
        def common(a, b):
            if not a or not b:
                return 0
            if a[0] == b[0]:
                return 1 + common(a[1:], b[1:])
            return max(common(a[1:], b), common(a, b[1:]))
        """, "RC-3", "overlap", "common(a[1:], b[1:])"),
    "py mutual recursion": Case("app.py", """
        def section(category, out):
            out.append(category.name)
            sections(category.children, out)

        def sections(categories, out):
            for category in categories:
                section(category, out)
        """, "RC-1", "recursion", "sections(category.children, out)", helpers=("section", "sections")),
    "py generator method": Case("app.py", """
        class Node:
            def walk(self):
                yield self
                for child in self.children():
                    yield from child.walk()
        """, "RC-1", "recursion", "child.walk()"),
    "py SQLAlchemy cursor": Case("app.py", """
        def sync(db, cursor):
            while True:
                page = db.scalars(select(Order).where(Order.changed >= cursor).limit(100)).all()
                if not page:
                    break
                cursor = page[-1].changed
        """, "RC-4", "inclusive-cursor", "while True"),
    "py Django cursor": Case("app.py", """
        def sync(cursor):
            while True:
                page = list(Order.objects.filter(changed__gte=cursor).order_by("changed")[:200])
                for order in page:
                    push(order)
                if len(page) < 200:
                    return
                cursor = page[-1].changed
        """, "RC-4", "inclusive-cursor", "while True"),
    "py zero step": Case("app.py", """
        def slots(end, step):
            at, found = 0, []
            while at < end:
                found.append(at)
                at += step
            return found
        """, "RC-4", "zero-step", "while at"),
    "py climb": Case("app.py", """
        import os

        def depth(folder):
            levels = 0
            while folder != "/":
                folder = os.path.dirname(folder)
                levels += 1
            return levels
        """, "RC-4", "climb", "while folder"),
    "js pairwise": Case("app.js", """
        import { uniqWith } from 'lodash';

        export const distinct = (rows) => uniqWith(rows, (a, b) => a.id === b.id);
        """, "CX-1", "pairwise", "uniqWith(rows, (a, b) => a.id === b.id)", "rows"),
    "js object copy": Case("app.js", """
        export function index(rows, seed) {
          let byId = seed;
          for (const row of rows) byId = { ...byId, [row.id]: row };
          return byId;
        }
        """, "CX-2", "reassign", "{ ...byId, [row.id]: row }", "byId", "map"),
    "vue script": Case("app.vue", """
        <script setup lang="ts">
        import { computed } from 'vue';
        const props = defineProps<{ rows: Row[]; gone: string[] }>();
        const kept = computed(() => props.rows.filter((row) => !props.gone.some((id) => id.startsWith(row.id))));
        </script>
        <template><p>{{ kept }}</p></template>
        """, "CX-1", "search", "props.gone.some((id) => id.startsWith(row.id))", "props.gone"),
    "ts product behind a call": Case("app.ts", """
        import { cartesian } from './sets';

        export function lineups(body: unknown) {
          const all = cartesian(schema.parse(body).slots);
          if (all.length > 300) throw new TooMany();
          return all;
        }
        """, "CX-6", "product-function", "cartesian(schema.parse(body).slots)", cap=300, others={
            "sets.ts": "export const cartesian = <T>(axes: T[][]) =>\n"
            "  axes.reduce<T[][]>((rows, axis) => rows.flatMap((row) => axis.map((v) => [...row, v])), [[]]);\n"}),
    "js closure": Case("app.js", """
        function sorter(edges) {
          var visited = {};
          return function visit(name) {
            visited[name] = true;
            edges[name].forEach(function (next) {
              if (!visited[next]) visit(next);
            });
          };
        }
        """, "RC-1", "recursion", "visit(next)"),
    "js worklist": Case("app.js", """
        export function all(root, byId) {
          const pending = [root];
          const found = [];
          while (pending.length) {
            found.push(pending.at(-1));
            for (const id of byId.get(pending.pop()).links) pending.push(id);
          }
          return found;
        }
        """, "RC-2", "worklist", "while (pending"),
    "ts Prisma cursor": Case("app.ts", """
        export async function push(db: Db, since: Date) {
          for (;;) {
            const batch = await db.member.findMany({ where: { changed: { gte: since } }, take: 250 });
            if (batch.length < 250) return;
            since = batch[batch.length - 1].changed;
          }
        }
        """, "RC-4", "inclusive-cursor", "for (;;)"),
    "js inexact step": Case("app.js", """
        export function ticks(end, step) {
          let count = 0;
          for (let at = 0; at !== end; at += step) count++;
          return count;
        }
        """, "RC-4", "inexact-step", "for (let at"),
    "js idle path": Case("app.js", """
        export function strip(path) {
          const parts = path.split('/');
          let up = 0;
          while (parts[0] && parts[0][0] === '.') {
            if (parts[0] === '.') parts.shift();
            else if (parts[0] === '..') up++;
            else break;
          }
          return up;
        }
        """, "RC-4", "idle-path", "while (parts"),
    "js redraw": Case("app.js", """
        export function draw(recipes, used) {
          let recipe;
          do {
            recipe = recipes[Math.floor(Math.random() * recipes.length)];
          } while (used.includes(recipe));
          return recipe;
        }
        """, "RC-4", "redraw", "do {"),
}  # fmt: skip
