from tests.scanners.classes.apps import python_job, typescript_route


def test_the_same_work_each_round_but_not_work_on_the_element():
    python_job("""
        for order in orders:
            if order.user_id in set(ids):  # want CX-4 medium
                pass
        shares = [order.cents / sum(o.cents for o in orders) for order in orders]  # want CX-4
        for order in orders:
            best = max(users, key=lambda user: user.score)  # want CX-4
        for order in orders:
            lines = sorted(order.lines)
            nearest = min(users, key=lambda user: abs(user.zip - order.zip))
            pattern = re.compile("^a")
            count = len(users)
    """)


def test_a_total_written_out_by_hand():
    python_job("""
        for order in orders:
            total = 0
            for user in users:  # want CX-4
                total += user.credit
            order.share = order.cents / total
        for order in orders:
            total = 0
            for user in users:
                total += user.credit * order.rate
    """)


def test_a_growing_list_sorted_each_round():
    python_job("""
        ranked = []
        for order in orders:
            ranked.append(order.cents)
            ranked.sort()  # want CX-4
    """)


def test_a_copy_that_each_round_keeps_or_changes():
    python_job("""
        for order in orders:
            order.candidates = list(ids)
        for order in orders:
            rest = set(ids)
            rest.discard(order.user_id)
    """)


def test_work_done_once_on_first_need():
    python_job("""
        known = None
        for order in orders:
            if known is None:
                known = set(ids)
    """)


def test_behind_a_property_but_not_a_cached_one():
    python_job(
        """
        stats = Stats(users)
        a = [order.cents / stats.total for order in orders]
        b = [order.cents / stats.best for order in orders]
        """,
        """
        class Stats:
            def __init__(self, users):
                self.users = users

            @property
            def total(self):
                return sum(user.credit for user in self.users)  # want CX-4

            @functools.cached_property
            def best(self):
                return max(user.credit for user in self.users)
        """,
    )


def test_javascript_rebuilds():
    typescript_route("""
        orders.map((o) => o.cents / Math.max(...orders.map((each) => each.cents))); // want CX-4
        for (const o of orders) use(users.slice().sort((a, b) => a.age - b.age)[0]); // want CX-4
        orders.filter((o) => new RegExp(req.query.q).test(o.note)); // want CX-4 low
        orders.filter((o) => new RegExp(o.pattern).test('x') && /a/.test(o.note));
        orders.map((o) => Math.max(o.cents, 0));
    """)


def test_a_find_with_a_range_is_not_the_lists_own():
    typescript_route("""
        const { blocks, marks } = req.body;
        for (const block of blocks) send(marks.find(block.from, block.to, (mark) => mark.open));
    """)


def test_an_index_that_is_rebuilt_to_be_read_once():
    typescript_route("""
        for (const order of orders) {
          const byId = Object.fromEntries(users.map((user) => [user.id, user])); // want CX-4
          const user = byId[order.userId];
          res.write(user.name);
        }
    """)


def test_a_tally_by_category_stays_small():
    python_job("""
        by_status, by_user = {}, {}
        for order in orders:
            by_status[order.status] = order.total
            print(max(by_status.values()))
        for order in orders:
            by_user[order.user_id] = order.total
            print(max(by_user.values()))  # want CX-4
    """)


def test_a_helper_that_totals_by_hand():
    helpers = """
        function takings(rows) {
          let cents = 0;
          for (const row of rows) cents += row.cents; // want CX-4
          return cents;
        }
        function weighted(rows, weight) {
          let cents = 0;
          for (const row of rows) cents += row.cents * weight;
          return cents;
        }
    """
    typescript_route("res.json(orders.map((order) => weighted(orders, order.weight) / takings(orders)));", helpers)


def test_a_running_total_that_starts_from_the_first_each_time():
    python_job("""
        done = []
        for order in orders:
            done.append(order)
            order.running = sum(each.total for each in done)  # want CX-4
        for at, order in enumerate(orders):
            order.before = sum(each.total for each in orders[:at])  # want CX-4
        for at, order in enumerate(orders):
            order.recent = sum(each.total for each in orders[at - 5 : at])
    """)


def test_a_helper_that_indexes_by_hand():
    helpers = """
        def by_id(rows):
            found = {}
            for row in rows:  # want CX-4
                found[row.id] = row
            return found
    """
    python_job("return [by_id(users)[order.user_id] for order in orders]", helpers)
