"""Who can write the links that a walk follows, and what follows from it."""

from tests.scanners.classes.apps import typescript_route
from tests.snippets import assert_marks

MOVE = "app.put('/parts', (req) => prisma.part.update({ where: req.query, data: { baseId: req.body.base } }));"


def test_a_walk_by_levels_needs_a_visited_set_too():
    body = """
        const above = Map.groupBy(await prisma.part.findMany(), (part) => part.baseId), reached = new Set();
        let level = [req.params.id], fresh = [req.params.id];
        while (level.length) { // want RC-2
          level = level.flatMap((id) => above.get(id) ?? []).map((part) => part.id);
          level.forEach((id) => reached.add(id));
        }
        while (fresh.length) {
          fresh = fresh.flatMap((id) => above.get(id) ?? []).map((part) => part.id).filter((id) => !reached.has(id));
          fresh.forEach((id) => reached.add(id));
        }
    """
    typescript_route(body, MOVE)


def test_a_reader_that_notices_only_its_start_is_no_check_of_writes():
    reader = """
        async function origin(start) {
          let part = await prisma.part.findUnique({ where: { id: start } });
          while (part.baseId) { // want RC-2
            if (part.baseId === start) throw new Error('Circular base');
            part = await prisma.part.findUnique({ where: { id: part.baseId } });
          }
          return part;
        }
    """
    typescript_route("res.json(await origin(req.params.id));", f"{reader}\n{MOVE}")


def test_a_schema_lets_a_link_be_written_unless_it_only_creates():
    walk = """
        let part = await prisma.part.findUnique({ where: { id: req.params.id } });
        while (part.baseId) part = await prisma.part.findUnique({ where: { id: part.baseId } }); // want RC-2 %s
    """
    typescript_route(walk % "finding", "const partPatch = z.object({ baseId: z.number() });")
    typescript_route(walk % "unconfirmed", "const createPart = z.object({ baseId: z.number() });")


def test_references_in_a_text_are_followed_through_a_replacer():
    typescript_route("""
        const messages = req.body.messages, done = new Map();
        const expand = (key) => {
          if (done.has(key)) return done.get(key);
          const text = messages[key].replace(/@(\\w+)/g, (_, other) => expand(other)); // want RC-2
          done.set(key, text);
          return text;
        };
        res.json(expand('title'));
    """)


def test_stored_links_to_shared_nodes_multiply_the_paths():
    helpers = """
        async function cost(id, depth) {
          if (depth > 40) throw new Error('Too deep');
          const part = await prisma.part.findUnique({ where: { id } });
          let total = part.price;
          for (const other of part.componentIds) total += await cost(other, depth + 1); // want RC-3
          return total;
        }
    """
    typescript_route("res.json(await cost(req.params.id, 0));", helpers)


def test_a_file_of_sql_is_reached_through_the_code_that_reads_it():
    assert_marks(
        {
            "db/family.sql": """\
            WITH RECURSIVE family AS ( -- want RC-2 high
              SELECT id FROM part WHERE id = $1
              UNION ALL SELECT p.id FROM part p JOIN family f ON p.base_id = f.id
            ) SELECT id FROM family;
        """,
            "src/app.js": f"""
            const FAMILY = fs.readFileSync('db/family.sql', 'utf8');
            app.get('/family', (req, res) => pool.query(FAMILY, [req.query.id]));
            {MOVE}
        """,
        }
    )


def test_guards_that_are_never_filled_or_asked_too_late():
    source = """
        export function unfilled(file, seen) {
          if (seen.has(file)) return;
          file.importers.forEach((each) => unfilled(each, seen)); // want RC-2 unconfirmed
        }
        export function filled(file, seen) {
          if (seen.has(file)) return;
          seen.add(file);
          file.importers.forEach((each) => filled(each, seen));
        }
        export function late(file, chain) {
          if (file.isStyle) {
            for (const each of file.importers) late(each, chain.concat(each)); // want RC-2 unconfirmed
            return;
          }
          for (const each of file.importers) if (!chain.includes(each)) late(each, chain.concat(each));
        }
    """
    assert_marks({"src/graph.js": source}, assume_reachable=True, classes=frozenset({"RC-2"}))


def test_a_table_that_copies_its_links_can_hold_a_cycle_but_a_searchs_cannot():
    source = """
        def ancestors(contents, page):
            above = {}
            for parent, children in contents.items():
                for child in children:
                    above[child] = parent
            while page in above:  # want RC-2 unconfirmed
                page = above[page]

        def way_back(steps, page):
            above = {}
            for parent, child in steps:
                if child not in above:
                    above[child] = parent
            while page in above:
                page = above[page]
    """
    assert_marks({"book/pages.py": source}, assume_reachable=True)


def test_a_loop_written_as_a_call_on_the_parent_or_as_starting_over():
    source = """
        class Reader:
            def root(self):
                return self.parent.root() if self.parent else self  # want RC-1 unconfirmed

            def token(self):
                if self.skip_comment():
                    return self.token()  # want RC-1 unconfirmed
                return self.word()
    """
    assert_marks({"book/reader.py": source}, assume_reachable=True)


def test_sqlite_recurses_without_the_word():
    route = """
        app.get('/family', (req, res) => db.all(`
          WITH family AS ( -- want RC-2 %s
            SELECT id FROM part WHERE id = ? UNION ALL SELECT p.id FROM part p JOIN family f ON p.base_id = f.id
          ) SELECT id FROM family`));
    """
    assert_marks({"src/app.js": route % "finding" + MOVE, "package.json": '{"dependencies": {"sqlite3": "5"}}'})
    assert_marks({"src/app.js": route % "refuted" + MOVE, "package.json": '{"dependencies": {"mssql": "11"}}'})


def test_union_find_keeps_its_chains_short():
    helpers = """
        function root(leaders, id) {
          if (leaders.get(id) === id) return id;
          const found = root(leaders, leaders.get(id)); // want RC-1 hardening
          leaders.set(id, found);
          return found;
        }
    """
    body = "res.json(root(new Map(Object.entries(req.body.leaders)), req.body.id));"
    report = typescript_route(body, helpers, classes=frozenset({"RC-1"}))
    assert "keeps the chains short" in report.rows[0].reason


def test_an_order_rules_out_cycles_but_not_shared_nodes():
    helpers = """
        function ways(legs, port, day) {
          let total = 0;
          for (const leg of legs[port]) if (leg.day > day) total += ways(legs, leg.to, leg.day); // want RC-3
          return total;
        }
    """
    typescript_route("res.json(ways(req.body.legs, req.body.port, 0));", helpers)


def test_a_table_of_links_shares_its_nodes():
    assert_marks(
        {
            "plant/parts.py": """
        class Part(db.Model):
            lines = db.relationship("Line")

        class Line(db.Model):
            component = db.relationship(Part)

        def cost(part, level=0):
            if level > 40:
                raise ValueError("too deep")
            return sum(cost(line.component, level + 1) for line in part.lines)  # want RC-3

        @app.get("/cost")
        def view(key):
            return cost(db.session.get(Part, key))
    """
        }
    )


def test_a_head_index_is_no_cap_and_a_result_is_no_memo():
    helpers = """
        function required(id, needs, done) {
          for (const other of needs[id]) {
            if (!done.has(other)) {
              required(other, needs, done); // want RC-2
              done.set(other, other.length);
            }
          }
          return done;
        }
    """
    body = """
        const queue = [req.body.id];
        for (let head = 0; head < queue.length; head++) queue.push(...req.body.needs[queue[head]]); // want RC-2
        res.json(required(req.body.id, req.body.needs, new Map()));
    """
    typescript_route(body, helpers)


def test_levels_by_query_and_guards_that_cannot_stop_the_walk():
    helpers = """
        function note(seen, id) {
          if (seen.has(id)) return;
          seen.add(id);
        }
        function noted(needs, id, seen) {
          note(seen, id);
          for (const other of needs[id]) noted(needs, other, seen); // want RC-2
        }
        function deepest(needs, id, depth) {
          if (depth > record) record = depth;
          for (const other of needs[id]) deepest(needs, other, depth + 1); // want RC-2
        }
    """
    body = """
        let level = [req.params.id], at = req.params.id;
        while (level.length > 0) { // want RC-2
          const rows = await prisma.part.findMany({ where: { baseId: { in: level } } });
          level = rows.map((row) => row.id);
        }
        const seen = new Set(), start = at;
        while (at && !seen.has(at)) { // want RC-2
          seen.add(start);
          at = req.body.bases[at];
        }
        noted(req.body.needs, start, new Set());
        deepest(req.body.needs, start, 0);
    """
    typescript_route(body, f"{helpers}\n{MOVE}")


def test_a_backref_named_like_the_own_table_is_no_link_to_it():
    source = """
        class Snippet(db.Model):
            __tablename__ = "snippets"
            user = db.relationship(User, backref="snippets", primaryjoin="User.id == Snippet.user_id")

            def to_dict(self):
                return {"user": self.user.to_dict()}

        @app.post("/snippets")
        def move():
            snippet = Snippet.query.first()
            snippet.user = request.json["user"]
            return snippet.to_dict()
    """
    assert not assert_marks({"app.py": source}).rows


FOLDERS = """
model Folder {
  id       Int      @id
  parentId Int?
  parent   Folder?  @relation("tree", fields: [parentId], references: [id])
  children Folder[] @relation("tree")
}
"""
MOVING = """
    async function sizeOf(id) {
      let size = 1;
      for (const child of await prisma.folder.findMany({ where: { parentId: id } })) size += await sizeOf(child.id); %s
      return size;
    }
    async function moveFolder(id, to) {
      %s
      await prisma.folder.update({ where: { id }, data: { parentId: to } });
    }
    app.get('/size', async (req, res) => res.json(await sizeOf(req.query.id)));
    app.post('/move', async (req, res) => res.json(await moveFolder(req.body.id, req.body.to)));
"""


def test_a_move_that_asks_how_the_two_rows_are_related_refuses_a_cycle():
    assert_marks({"schema.prisma": FOLDERS, "app.js": MOVING % ("// want RC-2", "")})
    asking = "if (await isParent(id, to)) return left(INVALID);"
    assert_marks({"schema.prisma": FOLDERS, "app.js": MOVING % ("// want RC-2 hardening", asking)})


def test_a_tree_in_memory_only_shares_a_fields_name_with_a_table():
    printing = """
        function print(node) { return node.children.map(print).join(','); }
        let processedCount = 0;
        function visit(folders) { for (const each of folders) { processedCount++; visit(each.folders); } }
        app.post('/print', (req, res) => { visit(req.body.folders); res.send(print(parse(req.body.text))); });
    """
    assert_marks({"schema.prisma": FOLDERS, "app.js": MOVING % ("// want RC-2", ""), "print.js": printing})


def test_an_update_that_asks_for_a_cycle_first():
    asking = "if (await wouldBeCircular(id, to)) return null;"
    source = (MOVING % ("// want RC-2 hardening", asking)).replace("moveFolder", "save")
    assert_marks({"schema.prisma": FOLDERS, "app.js": source})


def test_a_schema_that_only_describes_a_row_writes_nothing():
    source = """
        const folderSchema = z.object({ parentId: z.number() });
        async function sizeOf(id) {
          const children = await prisma.folder.findMany({ where: { parentId: id } });
          for (const child of children) await sizeOf(child.id); // want RC-2 %s
        }
        app.get('/size', async (req, res) => res.json(await sizeOf(req.query.id)));
        app.put('/folder', async (req, res) => store(%s));
    """
    assert_marks({"schema.prisma": FOLDERS, "app.js": source % ("unconfirmed", "req.body.title")})
    assert_marks({"schema.prisma": FOLDERS, "app.js": source % ("finding", "folderSchema.parse(req.body)")})
