from tests.scanners.classes.apps import python_job, typescript_route


def test_python_copies_and_their_twins_in_place():
    python_job("""
        a, b, c, d, e, f, total, text, blob = [], [], {}, set(), (), set(), 0, "", b""
        for order in orders:
            a = a + [order]  # want CX-2
            b += [order]
            c = {**c, order.id: order}  # want CX-2
            d = d | {order.id}  # want CX-2
            e += (order,)  # want CX-2
            f |= {order.id}
            total = total + order.cents
            text += order.email
            blob += order.body  # want CX-2
    """)


def test_sums_and_folds_of_lists():
    python_job("""
        a = sum((order.lines for order in orders), [])  # want CX-2
        b = sum(order.cents for order in orders)
        c = functools.reduce(lambda so_far, order: so_far + [order.id], orders, [])  # want CX-2
        d = functools.reduce(lambda so_far, order: so_far + order.cents, orders, 0)
        e = functools.reduce(operator.add, [order.lines for order in orders], [])  # want CX-2
        f = list(itertools.chain.from_iterable(order.lines for order in orders))
    """)


def test_a_string_field_is_copied_where_a_local_is_not():
    python_job(
        """
        sheet = Sheet()
        for order in orders:
            sheet.write(order.email)
        """,
        """
        class Sheet:
            def __init__(self):
                self.text = ""

            def write(self, line):
                self.text += line  # want CX-2
        """,
    )


def test_a_copy_made_and_then_changed():
    python_job("""
        prices = {}
        for order in orders:
            prices = dict(prices)  # want CX-2
            prices[order.id] = order.cents
    """)


def test_a_helper_that_returns_a_longer_copy():
    typescript_route(
        """
        let all = [];
        for (const order of orders) all = withItem(all, order); // want CX-2
        const index = orders.reduce(indexed, {}); // want CX-2
        """,
        """
        const withItem = (list, item) => [...list, item];
        function indexed(byId, order) { return { ...byId, [order.id]: order }; }
        """,
    )


def test_javascript_spreads_and_their_twins():
    typescript_route("""
        orders.reduce((acc, o) => ({ ...acc, [o.id]: o }), {}); // want CX-2 medium
        orders.reduce((acc, o) => acc.concat(o.lines), []); // want CX-2
        orders.reduce((acc, o) => Object.assign({}, acc, { [o.id]: o }), {}); // want CX-2
        orders.reduce((acc, o) => Object.assign(acc, { [o.id]: o }), {});
        orders.reduce((acc, o) => ({ ...acc, total: acc.total + o.cents }), { total: 0 });
        orders.reduce((acc, o) => { acc.push(o); return acc; }, []);
        orders.reduce((text, o) => text + o.id, '');
        let tags = new Set(), csv = '';
        for (const o of orders) tags = new Set([...tags, o.tag]); // want CX-2
        for (const o of orders) csv = `${csv}${o.id}`;
        orders.map((o) => ({ ...o, lines: [...o.lines, 'tax'] }));
    """)


def test_a_copied_bucket_depends_on_how_many_share_it():
    typescript_route("""
        const byUser = new Map(), byState = {};
        for (const o of orders) byUser.set(o.userId, [...(byUser.get(o.userId) ?? []), o]); // want CX-2 unconfirmed
        for (const o of orders) byState[o.state] = [...(byState[o.state] || []), o]; // want CX-2
    """)


def test_a_persistent_accumulator():
    typescript_route(
        """
        let all = List();
        for (const order of orders) all = all.concat(order.lines);
        """,
        "import { List } from 'immutable';",
    )


def test_a_page_does_not_bound_what_all_pages_add_up_to():
    typescript_route("""
        let file = Buffer.from(''), after = 0, page;
        do {
          page = await prisma.order.findMany({ where: { id: { gt: after } }, take: 40 });
          for (const order of page) {
            file = Buffer.concat([file, Buffer.from(order.line)]); // want CX-2
            after = order.id;
          }
        } while (page.length === 40);
    """)


def test_a_last_trim_does_not_hide_the_copies_before_it():
    python_job("""
        data = b""
        for order in orders:
            if order.is_last:
                data = (data + order.line)[:-1]
                break
            data += order.line  # want CX-2
    """)


def test_a_bucket_that_is_read_into_a_variable_first():
    typescript_route("""
        const groups = new Map();
        for (const order of orders) {
          const earlier = groups.get(order.status) ?? [], common = groups.get('all') ?? [];
          groups.set(order.status, [...earlier, order]); // want CX-2
          groups.set(order.kind, [...common, order]);
        }
    """)


def test_a_field_that_is_spread_alone():
    python_job("""
        report = Report()
        for order in orders:
            report.ids = [*report.ids] + [order.id]  # want CX-2
    """)
