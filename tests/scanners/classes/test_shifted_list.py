from tests.scanners.classes.apps import python_job, typescript_route


def test_the_front_of_a_list_but_not_its_end_or_a_deque():
    python_job("""
        a, b, c, d, e, newest = list(orders), list(orders), deque(orders), list(orders), list(orders), []
        while a:
            a.pop(0)  # want CX-3 medium
        while b:
            b.pop()
        while c:
            c.popleft()
        while len(d) > 0:
            d = d[1:]  # want CX-3
        while e:
            del e[0]  # want CX-3
        for order in orders:
            newest.insert(0, order)  # want CX-3
    """)


def test_the_front_of_one_elements_own_list():
    python_job("""
        for order in orders:
            parts = order.email.split(".")
            parts.pop(0)
            parts.insert(0, "x")
    """)


def test_a_queue_that_data_fills_and_one_that_is_bounded():
    typescript_route("""
        const queue = [], window = [], reversed = [];
        for (const order of orders) queue.push(order);
        while (queue.length) send(queue.shift()); // want CX-3
        for (const order of orders) {
          window.push(order);
          if (window.length > 20) window.shift();
        }
        orders.forEach((order) => reversed.unshift(order)); // want CX-3
        while (users.length) send(users.splice(0, 500));
    """)


def test_a_tail_copied_to_read_its_start():
    python_job(
        """
        for at, order in enumerate(orders):
            next_paid(orders, at)
        """,
        """
        def next_paid(orders, start):
            for order in orders[start:]:  # want CX-3
                if order.paid:
                    return order
        """,
    )


def test_dropping_a_small_batch_copies_the_rest():
    python_job("""
        while orders:
            send(orders[:10])
            orders = orders[10:]  # want CX-3
        while users:
            send(users[:1000])
            users = users[1000:]
    """)


def test_taking_items_out_while_counting_up():
    typescript_route("""
        for (let at = 0; at < orders.length; at++) {
          if (!orders[at].void) continue;
          orders.splice(at, 1); // want CX-3 unconfirmed
          at--;
        }
    """)


def test_a_splice_that_inserts_at_the_front_and_a_head_split_from_its_tail():
    typescript_route("""
        const rows = [];
        for (const order of orders) rows.splice(0, 0, order.id); // want CX-3
    """)
    python_job("""
        while orders:
            first, orders = orders[0], orders[1:]  # want CX-3
    """)
