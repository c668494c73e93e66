from tests.scanners.classes.apps import python_job, typescript_route
from tests.snippets import assert_marks


def test_inclusive_and_strict_cursors_in_django():
    python_job("""
        since, last = None, 0
        while True:  # want RC-4 high
            page = list(Order.objects.filter(created__gte=since).order_by("created")[:100])
            if not page:
                break
            since = page[-1].created
        while True:
            page = list(Order.objects.filter(id__gt=last).order_by("id")[:100])
            if not page:
                break
            last = page[-1].id
        while True:
            page = list(Order.objects.filter(id__gte=last).order_by("id")[:100])
            if not page:
                break
            last = page[-1].id + 1
    """)


def test_cursors_in_other_query_builders():
    typescript_route("""
        let after = 0, rows;
        do { // want RC-4
          rows = await Event.find({ at: { $gte: after } }).sort('at').limit(100);
          if (rows.length) after = rows.at(-1).at;
        } while (rows.length);
        while (true) { // want RC-4
          const batch = await knex('events').where('at', '>=', after).limit(100);
          if (batch.length < 100) break;
          after = batch[batch.length - 1].at;
        }
        while (true) { // want RC-4
          const { rows } = await pool.query('SELECT * FROM events WHERE at >= $1 LIMIT 100', [after]);
          if (!rows.length) break;
          for (const row of rows) after = row.at;
        }
        while (true) {
          const batch = await Event.findAll({ where: { at: { [Op.gte]: after } }, limit: 100 });
          if (!batch.length) break;
          await Event.destroy({ where: { id: batch.map((each) => each.id) } });
          after = batch[batch.length - 1].at;
        }
    """)


def test_a_branch_that_does_not_advance():
    python_job("""
        at = 0
        while at < len(orders):  # want RC-4
            if orders[at].void:
                continue
            at += 1
        while at < len(users):
            if users[at].void:
                at += 1
                continue
            at += 2
        while at < len(ids):
            if ids[at] is None:
                ids.pop()
            else:
                at += 1
    """)


def test_an_idle_branch_in_an_endless_loop_and_on_a_field():
    source = """
        def quoted(text):
            at = 0
            while True:  # want RC-4
                found = text.find('"', at)
                if found < 0:
                    break
                if text[found - 1] == "x":
                    continue
                at = found + 1

        class Lexer:
            def skip(self):
                while self.at < len(self.text):  # want RC-4
                    if self.text[self.at] == "#":
                        continue
                    self.at += 1

            def words(self):
                while self.at < len(self.text):
                    if self.text[self.at] == "#":
                        self.comment()
                        continue
                    self.at += 1
    """
    assert_marks({"lexer.py": source})


def test_a_step_that_the_sender_can_make_zero():
    assert_marks(
        {
            "server.js": """
        app.get('/slots', (req, res) => {
          const step = Number(req.query.step);
          for (let at = 0; at < 100; at += step) res.write(at); // want RC-4 high
          const safe = Math.max(1, Number(req.query.step));
          for (let at = 0; at < 100; at += safe) res.write(at);
          if (step <= 0) return;
          for (let at = 0; at < 100; at += step) res.write(at);
        });
    """
        }
    )


def test_an_exit_on_exact_equality():
    python_job("""
        rate, even = 0.0, 0
        while rate != 1.0:  # want RC-4
            rate += 0.1
        while even != 10:
            even += 2
    """)


def test_a_climb_that_misses_the_root():
    assert_marks(
        {
            "find.js": """
        import { dirname } from 'node:path';
        export function naive(dir) {
          while (dir !== '/') dir = dirname(dir); // want RC-4
        }
        export function careful(dir) {
          while (dir !== dirname(dir)) dir = dirname(dir);
        }
    """
        }
    )


def test_redrawing_from_a_list_but_not_from_a_large_space():
    python_job("""
        winner = code = None
        while winner in used:  # want RC-4
            winner = random.choice(users)
        while code in used:
            code = "".join(random.choice("abcdef") for _ in range(20))
    """)


def test_loops_that_wait_on_something_else():
    python_job("""
        while True:
            handle(channel.receive())
        while not stopped():
            pass
        state = poll()
        while state.pending:
            state.refresh()
    """)


def test_a_batch_that_is_fetched_until_empty():
    python_job("""
        while batch := list(Order.objects.filter(sent=False)[:200]):  # want RC-4
            for order in batch:
                if not order.email:
                    continue
                order.sent = True
                order.save()
        while rest := list(Order.objects.filter(sent=False)[:200]):
            for order in rest:
                order.sent = True
                order.save()
                if not order.email:
                    continue
    """)


def test_an_offset_that_one_branch_forgets():
    python_job("""
        offset = 0
        while True:  # want RC-4
            page = db.execute("SELECT * FROM orders LIMIT 100 OFFSET ?", offset)
            if not page:
                break
            if all(row.void for row in page):
                continue
            offset += len(page)
    """)


def test_redrawing_from_a_small_range():
    typescript_route("""
        let dock, token;
        do dock = Math.floor(Math.random() * 100); while (taken.has(dock)); // want RC-4
        do token = Math.floor(Math.random() * 1e12); while (taken.has(token));
    """)


def test_a_lower_bound_does_not_make_a_step_land():
    typescript_route("""
        const { from, to, minutes } = req.body;
        if (minutes < 1) return;
        for (let at = from; at !== to; at += minutes) send(at); // want RC-4 unconfirmed
    """)


def test_a_commit_takes_no_skipped_row_out_of_its_query():
    python_job("""
        while batch := Trip.query.filter_by(invoiced=False).limit(200).all():  # want RC-4
            for trip in batch:
                if trip.km is None:
                    continue
                trip.invoiced = True
            db.session.commit()
    """)


def test_a_path_that_the_loops_own_test_rules_out():
    python_job("""
        forward, backward = [1], [2]
        while forward or backward:
            if backward:
                backward.pop()
            if forward:
                forward.pop()
    """)


def test_a_negated_test_of_equality():
    typescript_route("""
        const { length } = req.body;
        let minute = 480;
        while (!(minute === 1020)) minute += length; // want RC-4
    """)


def test_a_wait_lets_other_tasks_change_the_object():
    source = "export class Mutex { async lock() { while (this.held) { await this.held; } } }"
    assert_marks({"src/index.ts": source}, assume_reachable=True)


def test_a_zero_step_behind_a_sum_or_a_minimum():
    typescript_route("""
        const size = Number(req.query.size), end = Number(req.query.end);
        let at = 0, left = end;
        while (at + size <= end) at += size; // want RC-4
        while (left > 0) { // want RC-4
          const taken = Math.min(left, size);
          left -= taken;
        }
        while (left > 0) left -= Math.min(left, 24);
        for (let day = dayjs(); !day.isAfter(req.query.until); day = day.add(size, 'day')) res.write(day); // want RC-4
        for (let day = dayjs(); !day.isAfter(req.query.until); day = day.add(1, 'day')) res.write(day);
    """)


def test_a_search_that_finds_nothing_sends_the_position_back():
    typescript_route("""
        const text = req.body.text;
        let at = 0;
        while (at < text.length) { // want RC-4
          const close = text.indexOf('}', at);
          res.write(text.slice(at, close));
          at = close + 1;
        }
        while (at < text.length) {
          const close = text.indexOf('}', at);
          if (close < 0) break;
          at = close + 1;
        }
        while (at < text.length) {
          if (!text.includes('}', at)) break;
          at = text.indexOf('}', at) + 1;
        }
    """)


def test_a_search_in_the_test_stalls_unless_it_moves_itself_on():
    typescript_route("""
        const text = req.body.text;
        let from = 0, open = 0;
        while ((open = text.indexOf('{', from)) !== -1) { // want RC-4
          if (text[open - 1] === '!') continue;
          from = open + 1;
        }
        while ((open = text.indexOf('{', open + 1)) !== -1) {
          if (text[open - 1] === '!') continue;
          res.write(open);
        }
    """)


def test_a_lazy_query_that_a_skipped_row_keeps_matching():
    python_job("""
        due = Order.objects.filter(reminded=False)
        while due.exists():  # want RC-4
            for order in due[:100]:
                if not order.phone:
                    continue
                order.reminded = True
                order.save()
        unsent = Order.objects.filter(sent=False)
        while unsent.exists():
            for order in unsent[:100]:
                order.sent = True
                order.save()
    """)


def test_a_read_past_the_end_that_no_test_notices():
    python_job("""
        stream = request.FILES["image"]
        while True:  # want RC-4
            byte = stream.read(1)
            if byte != b"\\xff":
                continue
            break
        while True:
            byte = stream.read(1)
            if not byte:
                raise ValueError("cut short")
            if byte == b"\\xff":
                break
        head = bytearray()
        while len(head) < 16:  # want RC-4
            head += stream.read(16 - len(head))
        line = stream.readline().strip()
        while line.upper() != "END":  # want RC-4
            line = stream.readline().strip()
        while line and line != "END":
            line = stream.readline().strip()
        while byte not in (b"", b";"):
            byte = stream.read(1)
    """)


def test_a_cursor_that_steps_from_its_start_every_time():
    typescript_route("""
        const start = orders[0];
        let at = start, next = start;
        while (at !== null) at = start.wrapper; // want RC-4
        while (next !== null) next = next.wrapper;
    """)


def test_a_climb_to_a_folder_that_it_may_start_outside_of():
    body = """
        let folder = req.query.folder;
        while (folder !== config.home) folder = path.dirname(folder); // want RC-4 unconfirmed
        const top = path.parse(folder).root;
        while (folder !== top) folder = path.dirname(folder);
    """
    typescript_route(body, "import path from 'path';")


def test_a_step_that_a_caller_sets_counts_where_all_is_reachable():
    source = """
        def steps(end, by):
            at = 0
            while at < end:  # want RC-4 %s
                yield at
                at += by
    """
    assert_marks({"numbers/ranges.py": source % "hardening"})
    assert_marks({"numbers/ranges.py": source % "unconfirmed"}, assume_reachable=True)


def test_a_cursor_or_a_single_row_that_moves_on_only_sometimes():
    typescript_route("""
        let after = 0;
        for (;;) { // want RC-4
          const page = await prisma.order.findMany({ where: { id: { gt: after } }, take: 100 });
          if (!page.length) break;
          for (const order of page) if (order.late) after = order.id;
        }
        for (;;) { // want RC-4
          const held = await Order.findOne({ where: { stage: 'held' } });
          if (!held) break;
          if (await release(held)) await held.update({ stage: 'moving' });
        }
        for (;;) {
          const held = await Order.findOne({ where: { stage: 'held' } });
          if (!held) break;
          await held.update({ stage: (await release(held)) ? 'moving' : 'refused' });
        }
    """)


def test_replacing_until_none_is_left():
    typescript_route("""
        let text = req.body.text;
        while (text.includes('g')) text = text.replace('g', 'grams'); // want RC-4
        while (text.includes(req.body.old)) text = text.replace(req.body.old, req.body.new); // want RC-4
        while (text.includes('  ')) text = text.replace('  ', ' ');
    """)


def test_steps_of_dates_and_batches_that_a_request_can_make_zero():
    typescript_route("""
        const size = Number(req.query.size), day = new Date();
        while (orders.length) res.write(orders.splice(0, size)); // want RC-4
        while (users.length) res.write(users.splice(0, 500));
        while (day <= req.query.to) day.setDate(day.getDate() + size); // want RC-4
        while (day <= req.query.to) day.setDate(day.getDate() + 7);
    """)
    python_job("""
        while day < end:  # want RC-4
            day += timedelta(days=request.json["every"])
    """)


def test_a_binary_search_between_neighbours():
    python_job("""
        low, high = 0, len(ids)
        while low < high:  # want RC-4
            middle = (low + high) // 2
            if ids[middle] < 7:
                low = middle
            else:
                high = middle
        while low < high:
            middle = (low + high + 1) // 2
            if ids[middle] <= 7:
                low = middle
            else:
                high = middle - 1
    """)


def test_items_that_wait_on_each_other():
    body = """
        done, waiting = set(), set(orders)
        while waiting:  # want RC-4 unconfirmed
            ready = {each for each in waiting if all(need in done for need in each.needs)}
            done |= ready
            waiting -= ready
        while waiting:
            ready = {each for each in waiting if all(need in done for need in each.needs)}
            if not ready:
                raise ValueError("a cycle")
            waiting -= ready
        while users:  # want RC-4 unconfirmed
            user = users.pop()
            if any(need not in done for need in user.needs):
                users.insert(0, user)
    """
    python_job(body, classes=frozenset({"RC-4"}))


def test_a_scan_for_a_mark_with_no_bound_but_no_paging_by_token():
    typescript_route("""
        const text = req.body.text;
        let at = 0, cursor;
        while (text[at] !== ';') at++; // want RC-4 unconfirmed
        while (at < text.length && text[at] !== ';') at++;
        do {
          const reply = await fetch(`/items?cursor=${cursor}`).then((each) => each.json());
          cursor = reply.next;
        } while (cursor);
    """)


def test_an_inclusive_cursor_in_the_loops_own_test():
    python_job("""
        mark = 0
        while rows := Order.query.filter(Order.touched >= mark).limit(100).all():  # want RC-4
            mark = rows[-1].touched
        while rows := Order.query.filter(Order.id > mark).limit(100).all():
            mark = rows[-1].id
    """)


def test_a_prisma_cursor_starts_with_its_own_row():
    typescript_route("""
        let last;
        for (;;) { // want RC-4
          const page = await prisma.order.findMany({ take: 100, cursor: last ? { id: last } : undefined });
          if (!page.length) break;
          last = page.at(-1).id;
        }
        for (;;) {
          const page = await prisma.order.findMany({ take: 100, skip: 1, cursor: { id: last } });
          if (!page.length) break;
          last = page.at(-1).id;
        }
    """)


def test_redrawing_until_the_database_has_no_such_row():
    python_job("""
        pin = code = 0
        while Order.objects.filter(pin=pin).exists():  # want RC-4
            pin = random.randint(1, 999)
        while Order.objects.filter(code=code).exists():
            code = random.randint(1, 999999999)
    """)


def test_an_item_that_fits_into_no_batch():
    python_job("""
        at = 0
        while at < len(orders):  # want RC-4 unconfirmed
            used = 0
            while at < len(orders) and used + orders[at].grams <= 500:
                used += orders[at].grams
                at += 1
        while at < len(orders):
            used = orders[at].grams
            at += 1
            while at < len(orders) and used + orders[at].grams <= 500:
                used += orders[at].grams
                at += 1
    """)


def test_a_word_longer_than_the_line():
    typescript_route("""
        const text = req.body.text;
        let start = 0;
        while (text.length - start > 72) { // want RC-4
          const cut = text.lastIndexOf(' ', start + 72);
          start = cut + 1;
        }
        while (text.length - start > 72) {
          const cut = text.lastIndexOf(' ', start + 72);
          start = cut > start ? cut + 1 : start + 72;
        }
        while (text.length - start > 72) {
          const cut = Math.max(text.lastIndexOf(' ', start + 72), start);
          start = cut + 1;
        }
    """)


def test_a_step_is_bounded_by_its_own_field_of_its_own_schema():
    typescript_route(
        """
        const { each, gap } = Plan.parse(req.body);
        for (let at = 0; at < 100; at += each) res.write(at);
        for (let at = 0; at < 100; at += gap) res.write(at); // want RC-4
        """,
        "const Plan = z.object({ each: z.number().positive(), gap: z.number() });",
    )
    source = """
        from rest_framework import serializers
        from rest_framework.decorators import api_view

        class Groups(serializers.Serializer):
            size = serializers.IntegerField(min_value=2)

        class Slots(serializers.Serializer):
            length = serializers.IntegerField(min_value=0)

        def validated(form, request):
            serializer = form(data=request.data)
            serializer.is_valid(raise_exception=True)
            return serializer.validated_data

        @api_view(["POST"])
        def plan(request):
            size, length = validated(Groups, request)["size"], validated(Slots, request)["length"]
            seat = minute = 0
            while seat < 100:
                seat += size
            while minute < 100:  # want RC-4
                minute += length
    """
    assert_marks({"shop/views.py": source})


def test_a_search_that_starts_on_its_last_match():
    typescript_route("""
        const text = req.body.text;
        let at = text.indexOf('$');
        while (at !== -1 && text[at + 1] !== '{') at = text.indexOf('$', at); // want RC-4
        while (at !== -1 && text[at + 1] !== '{') at = text.indexOf('$', at + 1);
    """)


def test_a_new_value_that_is_thrown_away():
    source = """
        class Days {
          @GetMapping("/days")
          public void list(@RequestParam LocalDate day, @RequestParam LocalDate end) {
            while (day.isBefore(end)) day.plusDays(1); // want RC-4
            while (day.isBefore(end)) day = day.plusDays(1);
          }
        }
    """
    assert_marks({"src/main/java/Days.java": source})


def test_a_climb_by_splitting_the_path():
    python_job("""
        folder = orders[0].path
        while folder:  # want RC-4
            folder, name = os.path.split(folder)
        while True:
            folder, name = os.path.split(folder)
            if not name:
                break
    """)


def test_a_length_that_the_input_holds():
    typescript_route("""
        const bytes = req.body;
        for (let at = 0; at < bytes.length; ) at += bytes.readUInt32BE(at); // want RC-4 unconfirmed
        for (let at = 0; at < bytes.length; ) at += 8 + bytes.readUInt32BE(at);
    """)


def test_a_branch_that_does_not_advance_behind_helpers():
    source = """
        class Lexer:
            def done(self):
                return self.at >= len(self.text)

            def step(self):
                self.at += 1

            def blank(self):
                if self.text[self.at] != " ":
                    return
                self.step()

            def skip(self):
                while not self.done():  # want RC-4
                    self.blank()

            def words(self):
                while not self.done():
                    self.blank()
                    self.step()
    """
    assert_marks({"lexer.py": source})


def test_branches_that_cover_every_case_and_states_that_move_on():
    python_job("""
        left = right = 0
        while left < len(ids) and right < len(users):
            if ids[left] < users[right].id:
                left += 1
            elif users[right].id < ids[left]:
                right += 1
            elif ids[left] == users[right].id:
                left += 1
        state = State.OPEN
        while state != State.DONE:
            if state == State.OPEN:
                state = State.PAID
            else:
                state = State.DONE
    """)


def test_a_loop_with_too_many_paths_says_so():
    skips = "".join(f"    if ids[at] & {2**bit}:\n        kept += {2**bit}\n" for bit in range(14))
    report = python_job(
        f"at = kept = 0\nwhile kept * 2 < len(ids):  # want RC-4 unreviewed\n{skips}    kept += 1\n    at -= 1\n"
    )
    assert "too many paths" in next(row.reason for row in report.rows if row.defect == "RC-4")


def test_a_quotient_that_rounds_down_to_zero():
    python_job("""
        at = 0
        safe = max(1, len(orders) // 4)
        part = len(orders) // 4
        while at < len(orders):  # want RC-4 unconfirmed
            at += part
        while at < len(orders):
            at += safe
    """)


def test_a_pattern_that_does_not_move_on():
    typescript_route("""
        const text = req.body.text, once = /a+/, each = /a+/g, sought = new RegExp(req.body.query, "g");
        let match;
        while ((match = once.exec(text))) keep(match); // want RC-4
        while ((match = /b/g.exec(text))) keep(match); // want RC-4
        while ((match = sought.exec(text)) !== null) keep(match); // want RC-4 unconfirmed
        while ((match = each.exec(text))) keep(match);
        while ((match = sought.exec(text))) {
          if (!match[0].length) break;
        }
    """)


def test_a_search_for_an_empty_text():
    source = """
        const text = req.body.text, word = req.body.word;
        {}
        for (let at = 0; (at = text.indexOf(word, at)) !== -1; at += word.length) keep(at); // want RC-4 {}
    """
    typescript_route(source.format("", "finding"))
    typescript_route(source.format("if (!word) return;", "refuted"))


def test_a_page_that_is_never_turned():
    typescript_route("""
        let cursor, page = 1;
        const all = [];
        do { // want RC-4 unconfirmed
          const reply = await service.list({ limit: 50 });
          cursor = reply.nextCursor;
        } while (cursor);
        do {
          const reply = await service.list({ cursor });
          cursor = reply.nextCursor;
        } while (cursor);
        while (true) { // want RC-4 unconfirmed
          const found = await service.list({ page });
          if (!found.length) break;
          all.push(...found);
        }
        while (true) {
          const found = await service.list({ page });
          if (!found.length) break;
          await service.archive(found);
        }
    """)


def test_a_free_name_that_is_made_only_once():
    python_job("""
        number, name, ids = 1, "copy", set(ids)
        while name in ids:  # want RC-4
            name = f"copy {number}"
        while name in ids:
            name = f"copy {number}"
            number += 1
    """)


def test_a_failure_that_is_tried_again_at_once():
    python_job("""
        while True:  # want RC-4 unconfirmed
            try:
                gateway.send(ids)
                break
            except OSError:
                pass
        while True:
            try:
                gateway.send(ids)
                break
            except OSError:
                gateway.sleep(5)
    """)


def test_a_climb_that_looks_for_a_file_on_the_way():
    body = """
        let folder = req.body.folder;
        while (folder !== "/" && !fs.existsSync(path.join(folder, "settings.json"))) { // want RC-4
          folder = path.dirname(folder);
        }
        while (folder !== path.parse(folder).root) folder = path.dirname(folder);
    """
    typescript_route(body, "import path from 'path';")


def test_placeholders_a_turn_and_a_draw_that_may_never_end():
    typescript_route(
        """
        let text = req.body.text, at = 0;
        const values = req.body.values, drawn = [];
        while (/{\\w+}/.test(text)) text = text.replace(/{(\\w+)}/, (_, k) => values[k]); // want RC-4 unconfirmed
        while (/{\\w+}/.test(text)) text = text.replace(/{(\\w+)}/, (all, name) => name);
        do at = (at + 1) % users.length; while (users[at].away); // want RC-4 unconfirmed
        do at = (at + 1) % users.length; while (users[at].away && at !== 0);
        while (drawn.length < 5) { // want RC-4 unconfirmed
          const user = users[Math.floor(Math.random() * users.length)];
          if (!drawn.includes(user)) drawn.push(user);
        }
    """,
        classes=frozenset({"RC-4"}),
    )


def test_a_recurrence_whose_interval_is_a_setting():
    python_job("""
        from datetime import timedelta
        rule = schedules.current()
        at = rule.start
        while at < rule.end:  # want RC-4 unconfirmed
            at += timedelta(minutes=rule.every)
    """)
