from tests.scanners.classes.apps import python_job, typescript_route
from tests.snippets import assert_marks


def test_membership_in_a_list_but_not_in_a_set_map_or_string():
    python_job("""
        known, by_id = set(ids), {user.id: user for user in users}
        a = [o for o in orders if o.user_id in ids]  # want CX-1 medium
        b = [o for o in orders if o.user_id in known]
        c = [o for o in orders if o.user_id in by_id]
        d = [o for o in orders if o.user_id in by_id.keys()]
        e = [o for o in orders if o.user_id in by_id.values()]  # want CX-1
        f = [o for o in orders if "@" in o.email]
        g = [o for o in orders if o.state in ("new", "paid")]
    """)


def test_every_way_to_search_a_python_list():
    python_job("""
        for order in orders:
            position = ids.index(order.user_id)  # want CX-1
        for order in orders:
            times = ids.count(order.user_id)  # want CX-1
        for order in orders:
            ids.remove(order.user_id)  # want CX-1
        for order in orders:
            owner = next((u for u in users if u.id == order.user_id), None)  # want CX-1
        for order in orders:
            if any(u.email == order.email for u in users):  # want CX-1
                pass
        repeats = [key for at, key in enumerate(ids) if key in ids[:at]]  # want CX-1
    """)


def test_a_search_that_runs_once():
    python_job("""
        for order in orders:
            if order.broken:
                raise ValueError(ids.index(order.user_id))
            if order.last:
                return order.user_id in ids
    """)


def test_a_list_that_the_loop_grows_and_one_that_it_starts_afresh():
    python_job("""
        seen = []
        for order in orders:
            if order.email not in seen:  # want CX-1
                seen.append(order.email)
        for order in orders:
            own = []
            for tag in order.tags:
                if tag not in own:
                    own.append(tag)
    """)


def test_a_window_of_fixed_length():
    python_job("""
        recent, last = deque(maxlen=20), []
        for order in orders:
            if order.id not in recent:
                recent.append(order.id)
        for order in orders:
            if order.id not in last and len(last) < 10:
                last.append(order.id)
    """)


def test_a_string_that_is_searched_as_it_grows():
    python_job("""
        text = ""
        for order in orders:
            if order.email not in text:  # want CX-1
                text += order.email
    """)


def test_array_searches_but_not_keys_sets_or_hashing_helpers():
    typescript_route("""
        const known = new Set(ids), byId = _.keyBy(users, 'id');
        orders.filter((o) => ids.includes(o.userId)); // want CX-1 high
        orders.map((o) => users.find((u) => u.id === o.userId)); // want CX-1
        orders.forEach((o) => { if (ids.indexOf(o.userId) < 0) drop(o); }); // want CX-1
        orders.map((o) => _.find(users, { id: o.userId })); // want CX-1
        for (let i = 0; i < orders.length; i++) ids.includes(orders[i].userId); // want CX-1
        _.uniqWith(orders, _.isEqual); // want CX-1
        _.differenceWith(orders, users, (o, u) => o.userId === u.id); // want CX-1
        orders.filter((o) => known.has(o.userId) || o.userId in byId || o.note.includes('rush'));
        _.difference(ids, orders.map((o) => o.userId));
    """)


def test_a_scan_behind_helpers_and_getters():
    typescript_route(
        """
        const book = new Book(users);
        orders.map((o) => describe(o, users));
        orders.map((o) => book.nameOf(o.userId));
        orders.map((o) => book.fastNameOf(o.userId));
        orders.map((o) => hasTag(o, 'rush'));
        """,
        """
        function ownerOf(order, people) { return people.find((p) => p.id === order.userId); } // want CX-1
        const describe = (order, people) => `${order.id}: ${ownerOf(order, people)}`;
        function hasTag(order, tag) { return order.tags.includes(tag); }
        class Book {
          private index: Map<number, User>;
          constructor(private people: User[]) { this.index = new Map(people.map((p) => [p.id, p])); }
          nameOf(id: number) { return this.people.find((p) => p.id === id); } // want CX-1
          fastNameOf(id: number) { return this.index.get(id); }
        }
        """,
    )


def test_a_collector_object_that_scans_what_it_has_collected():
    python_job(
        """
        mailing = Mailing()
        for order in orders:
            mailing.add(order.email)
        """,
        """
        class Mailing:
            def __init__(self):
                self.addresses = []

            def add(self, address):
                if address not in self.addresses:  # want CX-1
                    self.addresses.append(address)
        """,
    )


def test_a_library_takes_its_sizes_from_callers():
    assert_marks(
        {
            "tools.py": """
        def unique(items):
            out = []
            for item in items:
                if item not in out:  # want CX-1
                    out.append(item)
            return out

        def common(left: list, right: list):
            return [item for item in left if item in right]  # want CX-1 unconfirmed

        def inside(items, container):
            return [item for item in items if item in container]  # want CX-1 unreviewed

        def _unused(items: list):
            return [item for item in items if items.count(item) > 1]
    """
        }
    )


def test_a_visited_list_in_a_recursion():
    assert_marks(
        {
            "walk.js": """
        export function collect(node, visited = []) {
          if (visited.includes(node)) return visited; // want CX-1
          visited.push(node);
          node.children.forEach((child) => collect(child, visited));
          return visited;
        }
    """
        }
    )


def test_a_sort_key_that_searches():
    python_job("""
        orders.sort(key=lambda order: ids.index(order.user_id))  # want CX-1
        rank = {each: at for at, each in enumerate(ids)}
        orders.sort(key=lambda order: rank.get(order.user_id))
    """)


def test_a_search_behind_an_index_operator():
    helpers = """
        @dataclass
        class Directory:
            people: list

            def __getitem__(self, key):
                return next(each for each in self.people if each.id == key)  # want CX-1
    """
    python_job("directory = Directory(users)\nreturn [directory[order.user_id] for order in orders]", helpers)


def test_a_map_that_makes_its_entries_on_first_use_grows():
    python_job(
        """
        groups = defaultdict(list)
        for order in orders:
            groups[order.user_id].append(order)
        return [key for key in groups if key in ids]  # want CX-1
    """,
        "from collections import defaultdict",
    )


def test_a_module_is_no_list():
    assert not python_job("for order in orders:\n    os.remove(order.path)").rows


def test_comparing_each_item_with_those_before_it_by_position():
    typescript_route("""
        for (let i = 1; i < orders.length; i++) {
          for (let j = 0; j < i; j++) { // want CX-5
            if (orders[j].code === orders[i].code) res.write(i);
          }
        }
    """)


def test_what_an_unknown_library_gives_is_data_where_all_is_reachable():
    source = """
        export function recent(excluded: string[]) {
          return client().rooms().filter((room) => !excluded.includes(room.id)); // want CX-1 %s
        }
    """
    assert_marks({"src/rooms.ts": source % "unreviewed"})
    assert_marks({"src/rooms.ts": source % "unconfirmed"}, assume_reachable=True)


def test_a_callback_is_also_given_its_whole_array():
    typescript_route("""
        res.json(ids.filter((id, at, all) => all.indexOf(id) === at)); // want CX-1
        res.json(ids.filter((id, at, all) => all[at - 1] !== id));
    """)


def test_a_search_of_the_items_so_far():
    python_job("""
        for at, order in enumerate(orders):
            if order.code in [each.code for each in orders[:at]]:  # want CX-1
                send(order)
    """)


def test_two_scans_of_one_list_on_one_line_are_one_row():
    typescript_route("""
        orders.map((order) => ids.indexOf(order.buyerId) - ids.indexOf(order.sellerId)); // want CX-1
    """)


def test_a_hunt_for_a_free_name_may_meet_every_taken_one():
    python_job(
        """
        names, number = [user.name for user in users], 1
        while f"guest {number}" in names:  # want CX-1
            number += 1
        """
    )


def test_a_typed_template_tag_or_a_bare_ampersand_is_no_syntax_error():
    source = """
        export default async function Page() {
          const users = await prisma.$queryRaw<{ id: string }[]>`SELECT id FROM users`;
          const orders = await prisma.order.findMany();
          const owners = orders.map((order) => users.find((user) => user.id === order.userId)); // want CX-1
          return <a href="/x?a=1&sort_by=2">Refund & Cancel {owners && 1}</a>;
        }
    """
    assert not assert_marks({"app/orders/page.tsx": source}, assume_reachable=True).unread
