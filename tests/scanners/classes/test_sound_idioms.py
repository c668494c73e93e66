"""Code that resembles a defect, and is sound for a reason that is easy to overlook."""

import pytest

from tests.scanners.classes.apps import python_job, typescript_route
from tests.snippets import assert_marks, report_of


def test_a_failed_search_that_the_position_gives_away():
    typescript_route("""
        const text = req.body.text;
        let at = 0;
        while (at < text.length) {
          at = text.indexOf('}', at) + 1;
          if (at === 0) break;
        }
        while (at < text.length) {
          const close = text.indexOf('}', at);
          switch (close) {
            case -1: return;
            default: res.write(text.slice(at, close));
          }
          at = close + 1;
        }
    """)


def test_a_mark_that_the_code_puts_at_the_end():
    typescript_route("""
        const text = req.body.text + ';';
        let at = 0;
        while (at < text.length) at = text.indexOf(';', at) + 1;
        while (text[at] !== ';') at++;
    """)


def test_a_climb_that_asks_whether_it_is_still_inside():
    body = """
        let folder = req.query.folder;
        while (folder !== config.home && folder.startsWith(config.home)) folder = path.dirname(folder);
        const { root } = path.parse(folder);
        while (folder !== root) folder = path.dirname(folder);
    """
    typescript_route(body, "import path from 'path';")


def test_a_skipped_row_that_is_handed_on():
    python_job("""
        while batch := list(Order.objects.filter(sent=False)[:200]):
            for order in batch:
                if not order.email:
                    set_aside(order)
                    continue
                order.sent = True
                order.save()
    """)


def test_a_lazy_query_that_is_narrowed_each_round():
    python_job("""
        due = Order.objects.filter(reminded=False)
        while due.exists():
            for order in due[:100]:
                last = order.id
                if not order.phone:
                    continue
                order.reminded = True
                order.save()
            due = due.filter(id__gt=last)
    """)


def test_a_cursor_that_takes_the_last_row_of_its_page():
    python_job("""
        after = 0
        while page := list(Order.objects.filter(id__gt=after)[:100]):
            for at, order in enumerate(page):
                if at == len(page) - 1:
                    after = order.id
    """)


def test_a_round_with_nothing_ready_that_breaks_the_tie():
    body = """
        done, waiting = set(), set(orders)
        while waiting:
            ready = {each for each in waiting if all(need in done for need in each.needs)}
            if not ready:
                ready.add(min(waiting))
            done |= ready
            waiting -= ready
    """
    python_job(body, classes=frozenset({"RC-4"}))


def test_a_step_that_cannot_be_less_than_one():
    typescript_route("""
        const wanted = Number(req.query.size);
        const size = Math.abs(wanted) + 1;
        for (let at = 0; at < 100; at += size) res.write(at);
        const step = wanted > 5 ? wanted : 5;
        for (let at = 0; at < 100; at += step) res.write(at);
    """)


def test_a_total_that_is_rare_or_over_a_window():
    python_job("""
        done, week, month = [], deque(maxlen=7), deque([], 31)
        for order in orders:
            done.append(order)
            if order.closes_year:
                report(sum(each.total for each in done))
        for order in orders:
            week.append(order)
            month.append(order)
            report(sum(each.total for each in week), sum(each.total for each in month))
        so_far = []
        for order in orders:
            so_far.append(order)
            report(sum(each.total for each in so_far))  # want CX-4
    """)


def test_a_walk_that_subtracts_what_it_has_seen():
    source = """
        from celery import shared_task
        from .models import Group

        def below(key, seen):
            seen.add(key)
            found = {each.id for each in Group.objects.filter(parent_id=key)}
            for child in found - seen:
                below(child, seen)

        def under(key, seen):
            seen.add(key)
            for child in Group.objects.filter(parent_id=key).exclude(id__in=seen):
                under(child.id, seen)

        @shared_task
        def job(key):
            below(key, set())
            under(key, set())
    """
    assert_marks({"shop/tasks.py": source}, classes=frozenset({"RC-2"}))


def test_a_depth_that_decides_which_children_there_are():
    source = """
        from celery import shared_task
        from .models import Group

        def below(key, depth):
            children = []
            if depth < 5:
                children = Group.objects.filter(parent_id=key)
            for child in children:
                below(child.id, depth + 1)

        @shared_task
        def job(key):
            below(key, 0)
    """
    assert_marks({"shop/tasks.py": source})


def test_a_depth_that_decides_whether_the_next_row_is_fetched():
    source = """
        async function trail(id, hops = 0) {
          const shelf = hops < 6 ? await Shelf.findById(id) : null;
          return shelf ? [...(await trail(shelf.within, hops + 1)), shelf.label] : [];
        }
        app.get('/trail', async (req, res) => res.json(await trail(req.query.id)));
    """
    assert_marks({"server.js": source})


def test_a_loop_that_ends_when_two_counts_reach_a_limit_together():
    typescript_route("""
        const failed = [];
        let done = 0;
        while (done + failed.length < 500) {
          for (const user of await prisma.user.findMany({ where: { id: { notIn: failed } }, take: 10 })) {
            if (await erase(user)) done++;
            else failed.push(user.id);
          }
        }
    """)


def test_a_product_that_stops_on_the_length_that_push_gives():
    typescript_route("""
        const pairs = [];
        for (const order of orders)
          for (const user of users) if (pairs.push(order.id + user.id) >= 200) return pairs;
    """)


def test_a_field_that_is_cut_short_in_place():
    typescript_route("""
        const form = req.body;
        form.tags = form.tags.slice(0, 12);
        orders.filter((order) => form.tags.includes(order.tag));
        orders.filter((order) => form.codes.includes(order.code)); // want CX-1
    """)


def test_a_reply_that_is_named_like_a_request():
    typescript_route("""
        {
          const req = await api.post('/breadcrumbs');
          orders.filter((order) => req.data.includes(order.id));
        }
    """)


def test_swapping_the_separator_of_one_name():
    typescript_route("""
        for (const order of orders) res.write(req.body.folder.split(',').join('/') + order.id);
    """)


@pytest.mark.parametrize(
    ("skip", "finish", "mark"),
    [("if (finished.has(id)) return false;", "finished.add(id);", ""), ("", "", "// want RC-3")],
)
def test_a_search_for_cycles_is_linear_if_it_keeps_the_finished_nodes(skip, finish, mark):
    body = f"""
        const links = req.body.links, open = new Set(), finished = new Set();
        function loops(id) {{
          if (open.has(id)) return true;
          {skip}
          open.add(id);
          for (const next of links[id]) {{
            if (loops(next)) return true; {mark}
          }}
          open.delete(id);
          {finish}
          return false;
        }}
        res.json(loops(req.body.start));
    """
    typescript_route(body)


def test_asking_what_kind_of_node_it_is_is_no_visited_set():
    helpers = """
        const isLeaf = (rule) => 'operand' in rule;
        function prune(group) {
          const rules = group.rules.filter((rule) => {
            if (isLeaf(rule)) return rule.operand;
            Object.assign(rule, prune(rule));
            return true;
          });
          return { ...group, rules };
        }
    """
    report = typescript_route("res.json(prune((await prisma.survey.findFirst()).logic));", helpers)
    assert not any("marked only after" in row.message for row in report.rows)


def test_a_search_by_language_or_initial_has_few_values_unless_it_has_a_second_key():
    python_job(
        """
        letters = []
        for user in users:
            letter = user.name[0].upper()
            if letter not in letters:
                letters.append(letter)
        for order in orders:
            next(user for user in users if user.language_code == order.language_code)
        for order in orders:
            next(user for user in users if user.currency == order.currency and user.id == order.user_id)  # want CX-1
        """
    )


def test_a_helper_that_queries_what_it_scans_is_a_query_per_element():
    helpers = """
        async function isTaken(shopId, name) {
          const products = await prisma.product.findMany({ where: { shopId } });
          return products.some((product) => product.name === name);
        }
    """
    typescript_route("for (const order of orders) await isTaken(req.params.shop, order.name);", helpers)


def test_a_message_for_a_failure_and_the_join_of_a_query_are_no_wasted_work():
    typescript_route("""
        for (const order of orders) {
          try { await pay(order); } catch (error) { log(`none of ${ids.join(', ')} was paid`); }
        }
        for (const order of orders) await knex('items').join('users', 'users.id', 'items.owner').where({ order });
        for (const order of orders) log(ids.join(', ')); // want CX-4
    """)


def test_a_list_of_one_level_that_a_helper_consults_is_no_visited_set():
    helpers = """
        function freeSlug(name, used) { return used.includes(name) ? `${name}-2` : name; }
        function render(tree) {
          const used = [];
          return tree.children.map((node) => {
            const inner = render(node), slug = freeSlug(node.name, used);
            used.push(slug);
            return slug + inner;
          });
        }
    """
    report = typescript_route("res.send(render(outline()));", helpers)
    assert not any("marked only after" in row.message for row in report.rows)


def test_a_result_that_is_named_like_a_guard_is_none():
    helpers = """
        function clean(value) {
          const processed = {};
          for (const [key, part] of Object.entries(value)) processed[key] = clean(part);
          return processed;
        }
    """
    report = typescript_route("res.json(clean(details()));", helpers)
    assert not any("never consulted" in row.message for row in report.rows)


def test_a_path_may_be_copied_and_lengthened_in_one_step():
    helpers = """
        function expand(name, links, seen = new Set()) {
          if (seen.has(name)) return name;
          const next = new Set(seen).add(name);
          return expand(links[name], links, next);
        }
    """
    report = report_of({"a.ts": helpers + "app.post('/', (req) => expand(req.body.start, req.body.links));"})
    assert [row.status for row in report.rows if row.defect == "RC-2"] == ["refuted"]


def test_the_data_of_a_context_is_no_request():
    body = "const ctx = useContext(Chart); res.json(ctx.data.filter((one) => ctx.data.includes(one.twin)));"
    assert [row.status for row in typescript_route(body).rows if row.defect == "CX-1"] == ["unreviewed"]
