"""What counts as following a key, what counts as a guard, and what counts as a check at write time."""

import pytest

from tests.scanners.classes.apps import typescript_route
from tests.scanners.classes.test_walks import CLIMB, MODELS, MOVE, django_app
from tests.scanners.engine.test_check import checked, places
from tests.snippets import assert_marks

WALK = """
    function walk(graph, node, seen) {{
      {before}
      for (const id of node.needs) walk(graph, graph[id], seen); // want RC-2 {status}
      {after}
    }}
"""


@pytest.mark.parametrize(
    ("before", "after", "status"),
    [
        ("if (seen.has(node.id)) return; seen.add(node.id);", "", "refuted"),
        ("if (!enter(seen, node.id)) return;", "", "refuted"),
        ("if (seen.has(node.id)) return; seen.add(node);", "", "finding"),
        ("if (seen.has(node.id)) return;", "seen.add(node.id);", "finding"),
        ("if (seen.has(node.id)) return; if (!node.needs) { seen.add(node.id); return; }", "", "finding"),
        ("const met = new Set(); if (met.has(node.id)) return; met.add(node.id);", "", "finding"),
        ("if (!distinct(node.tags)) return;", "", "finding"),
    ],
)
def test_a_guard_comes_first_uses_one_key_and_outlives_the_call(before, after, status):
    helpers = """
    function enter(met, key) { if (met.has(key)) return false; met.add(key); return true; }
    function distinct(tags) {
      const seen = new Set();
      for (const tag of tags) { if (seen.has(tag)) return false; seen.add(tag); }
      return true;
    }
    """
    walk = WALK.format(before=before, after=after, status=status)
    typescript_route("walk(req.body.graph, req.body.first, new Set());", helpers + walk)


def test_in_asks_an_array_for_its_positions():
    typescript_route("""
        const line = [];
        for (let id = ids[0]; id; id = req.body.mothers[id]) { // want RC-2
          if (id in line) break;
          line.push(id);
        }
        const met = {};
        for (let id = ids[0]; id; id = req.body.mothers[id]) {
          if (id in met) break;
          met[id] = true;
        }
    """)


def test_a_lookup_is_a_reference_however_it_is_wrapped():
    helpers = """
        function top(shape, scene) {
          while (shape.frameId) shape = scene.getShape(shape.frameId); // want RC-2 unconfirmed
          return shape;
        }
        function oldest(id) {
          return store.getPage(id).then((page) => page.copyOfId && oldest(page.copyOfId)); // want RC-2 unconfirmed
        }
        function after(wires, id) {
          for (const wire of wires) {
            note(wire);
            if (wire.from !== id) continue;
            after(wires, wire.to); // want RC-2 unconfirmed
          }
        }
        function alike(node) {
          for (const child of node.children) if (child.type === node.type) alike(child);
        }
        async function pages(cursor) {
          const reply = await service.list({ cursor });
          return reply.next ? [reply, ...(await pages(reply.next))] : [reply];
        }
    """
    typescript_route("top(current(), open()); oldest(ids[0]); pages(); after(open(), 1); alike(open());", helpers)


def test_a_tree_built_from_its_roots_meets_no_cycle():
    helpers = """
        function below(rows, id) {
          return rows.filter((row) => row.parentId === id).map((row) => below(rows, row.id)); // want RC-2 refuted
        }
    """
    body = "const tops = users.filter((user) => !user.parentId); tops.map((top) => below(users, top.id));"
    typescript_route(body, helpers, classes=frozenset({"RC-2"}))


@pytest.mark.parametrize(
    ("check", "status"),
    [
        ('if self.parent.is_trashed:\n            raise ValidationError("It is in the recycle bin")', "high"),
        ('if self.parent == self:\n            raise ValidationError("This would make a cycle")', "high"),
        ("if self in self.chain():\n            raise ValidationError()", "hardening"),
    ],
)
def test_a_check_is_known_by_what_it_asks_and_not_by_what_it_says(check, status):
    methods = f"""
    def clean(self):
        {check}

    def chain(self):
        found, folder = [], self.parent
        while folder and folder not in found:
            found.append(folder)
            folder = folder.parent
        return found
"""
    django_app(CLIMB.format(status), models=MODELS + methods)


def test_a_new_write_is_reported_for_the_walk_that_it_endangers():
    views = f"from rest_framework.decorators import api_view\nfrom .models import Folder\n{CLIMB}urlpatterns = []\n"
    base = {"drive/models.py": MODELS, "drive/views.py": views}
    report = checked(base, base | {"drive/moves.py": MOVE})
    assert places(report) == [("drive/moves.py", 8, "RC-2", "finding")]
    assert "drive/views.py:7" in report.shown[0].message

    check = "    if folder.is_ancestor_of(request.data['parent']):\n        raise ValueError\n    folder.parent_id ="
    careful = base | {"drive/moves.py": MOVE.replace("    folder.parent_id =", check)}
    assert not checked(base, careful).shown
    report = checked(careful, careful | {"drive/bulk.py": MOVE.replace("def move", "def move_fast")})
    assert places(report) == [("drive/bulk.py", 8, "RC-2", "unconfirmed")]


def test_what_a_walk_only_passes_guards_nothing():
    helpers = """
        const locales = {}, kept = new Map();
        function words(locale) {
          if (locales[locale]) return locales[locale];
          locales[locale] = load(locale);
          return locales[locale];
        }
        function cached(links, id) {
          const known = kept.get(id);
          if (known) return known;
          kept.set(id, links[id]);
          return links[id];
        }
        function count(folders, id, language) {
          while (id) { // want RC-2
            const folder = folders[id];
            folder.total = (folder.total || 0) + 1;
            folder.label = words(language).folder;
            id = folder.parentId;
          }
        }
        function below(links, id) {
          const next = cached(links, id);
          if (next.length) next.forEach((each) => below(links, each)); // want RC-2 unconfirmed
        }
    """
    typescript_route("count(req.body.folders, req.body.id, 'en'); below(stored(), ids[0]);", helpers)


def test_a_path_that_is_searched_by_hand_is_a_guard_and_a_memo_is_none():
    helpers = """
        function crumbs(terms, id, path) {
          for (const each of path) if (each.id === id) return;
          crumbs(terms, terms[id].broader, [...path, { id }]);
        }
        function isDone(steps, id, known) {
          if (known.has(id)) return known.get(id);
          const done = steps[id].needs.every((each) => isDone(steps, each, known)); // want RC-2 unconfirmed
          known.set(id, done);
          return done;
        }
    """
    body = "crumbs(req.body.terms, 1, []); isDone(plan(), 1, new Map());"
    typescript_route(body, helpers, classes=frozenset({"RC-2"}))


def test_objects_in_memory_that_a_request_links():
    source = """
        const circles = {{}};
        class Circle {{
          audience() {{
            return this.follows.flatMap((link) => link.circle.audience()); {mark}
          }}
        }}
        app.post("/follow", (req, res) => {{
          circles[req.body.name] = new Circle();
          circles[req.body.name].follows.push({{ circle: {other} }});
          res.json(new Circle().audience());
        }});
    """
    assert_marks({"server.js": source.format(other="circles[req.body.other]", mark="// want RC-2 unconfirmed")})
    assert_marks({"server.js": source.format(other="new Circle()", mark="")})


def test_a_relation_that_never_loads_by_itself_ends_with_its_query():
    model = """
        import { Table, Model, BelongsTo } from "sequelize-typescript";
        @Table
        export class User extends Model {
          @BelongsTo(() => User, "invitedById")
          invitedBy: User;
        }
    """
    route = """
        function present(user) {
          const shown = { name: user.name };
          if (user.invitedBy) shown.invitedBy = present(user.invitedBy);
          return shown;
        }
        app.get("/me", (req, res) => res.json(present(req.user)));
    """
    assert_marks({"user.ts": model, "server.ts": route})


def test_steps_that_only_look_like_links():
    helpers = """
        async function clear(path) {
          for (const item of await drive.getItems(path)) await clear(`${path}/${item.id}`);
        }
        function select(notes, action) {
          if (action.at) select(notes, { id: notes[action.at].id });
        }
        function skip(tokens) {
          for (let at = 0; at < tokens.length; at++) at += tokens[at].parts.length - 1;
        }
        function prepare(channel, ready) {
          if (channel === null || ready.has(channel)) return;
          prepare(null, null);
          ready.add(channel);
        }
        function isOn(flags, flag) {
          return flag.needs.every((name) => {
            const needed = flags[name];
            if (needed.needs.length) return false;
            return isOn(flags, needed);
          });
        }
        function mask(record) {
          return Object.keys(record).reduce((all, key) => { all[key] = mask(all[key]); return all; }, record);
        }
        class Steps {
          getWithin(point) { return point < this.end ? point : null; }
          next(point) {
            const found = this.getWithin(point);
            return found && found.isSkipped ? this.next(found) : found;
          }
        }
        function name(item) {
          let output = "";
          while (item.next()) output = disk.findFreeName(output);
          return output;
        }
    """
    typescript_route(
        "prepare(ids[0], new Set()); clear(ids[0]); select(users, req.body); "
        "isOn(req.body.flags, users[0]); mask(req.body); skip(users); name(open()); new Steps().next(1);",
        helpers,
    )


@pytest.mark.parametrize(("marked", "status"), [("name", "refuted"), ("req.body.title", "unconfirmed")])
def test_a_mark_on_the_child_that_is_queued(marked, status):
    typescript_route(f"""
        const pages = await load(), levels = new Map(), queue = [req.body.start];
        while (queue.length > 0) {{ // want RC-2 {status}
          const page = pages.get(queue.shift());
          for (const [name, child] of pages.entries()) {{
            if (child.above === page.id && !levels.has({marked})) {{
              levels.set({marked}, 1);
              queue.push(name);
            }}
          }}
        }}
    """)


@pytest.mark.parametrize(("after", "mark"), [("at + 1", ""), ("tokens[at].target", "// want RC-2 unconfirmed")])
def test_a_position_that_comes_back_beside_what_was_read(after, mark):
    helpers = f"""
        const read = (at) => [tokens[at].value, {after}];
        function readAll(at) {{
          let value;
          while (tokens[at].more) {{ {mark}
            [value, at] = read(at);
          }}
          return value;
        }}
    """
    typescript_route("readAll(0);", "const tokens = load();" + helpers.replace("\n        ", "\n"))


@pytest.mark.parametrize(
    ("library", "parent", "status"),
    [("socket.io", "sent.to", "finding"), ("react", "sent.to", "unconfirmed"), ("socket.io", "null", "unconfirmed")],
)
def test_which_writes_of_a_socket_can_close_a_cycle(library, parent, status):
    listener = f"""
        import {{ start }} from '{library}';
        start((socket) => {{
          socket.on('move', (sent) => prisma.page.update({{ where: sent.page, data: {{ parentId: {parent} }} }}));
        }});
    """
    walk = f"""
        app.get('/path', async (req, res) => db.query(`
          WITH RECURSIVE up AS ( -- want RC-2 {status}
            SELECT id, parent_id FROM page WHERE id = $1
            UNION ALL SELECT page.id, page.parent_id FROM page JOIN up ON up.parent_id = page.id
          ) SELECT id FROM up`));
    """
    assert_marks({"src/moves.ts": listener, "src/path.ts": walk})
