from tests.scanners.classes.apps import python_job, typescript_route


def test_joins_by_equality():
    python_job("""
        for user in users:
            for order in orders:  # want CX-5
                if order.user_id != user.id:
                    continue
                send(user, order)
        a = {u.id: [o for o in orders if o.user_id == u.id] for u in users}  # want CX-5
        b = [(u, o) for u in users for o in orders if o.user_id == u.id]  # want CX-5
        c = [sum(o.cents for o in orders if o.user_id == u.id) for u in users]  # want CX-5
    """)


def test_pairs_of_one_list():
    python_job("""
        for at, one in enumerate(users):
            for other in users[at + 1 :]:  # want CX-5
                if one.email == other.email:
                    report(one, other)
        for i in range(len(users)):
            for j in range(i + 1, len(users)):  # want CX-5
                if users[i].email == users[j].email:
                    report(i, j)
    """)


def test_inner_loops_that_are_no_join():
    python_job("""
        for order in orders:
            for line in order.lines:
                if line.order_id == order.id:
                    pass
            for state in ("new", "paid"):
                if order.state == state:
                    pass
            for user in users:
                notify(user, order)
    """)


def test_javascript_joins_and_a_grouped_twin():
    typescript_route("""
        users.map((u) => orders.filter((o) => o.userId === u.id)); // want CX-5 high
        users.forEach((u) => orders.forEach((o) => { if (o.userId === u.id) link(u, o); })); // want CX-5
        for (let i = 0; i < users.length; i++)
          for (let j = 0; j < orders.length; j++) // want CX-5
            if (orders[j].userId === users[i].id) link(i, j);
        const byUser = Map.groupBy(orders, (o) => o.userId);
        users.map((u) => (byUser.get(u.id) ?? []).filter((o) => o.state === u.state));
    """)


def test_matching_by_prefix_is_a_join():
    python_job("""
        for user in users:
            for order in orders:  # want CX-5
                if order.path.startswith(user.folder):
                    send(order)
    """)


def test_pairs_from_a_generator_that_are_matched_by_key():
    python_job("""
        for order, user in itertools.product(orders, users):  # want CX-5
            if order.user_id == user.id:
                send(order)
        for one, other in itertools.combinations(orders, 2):
            send(distance(one, other))
    """)
