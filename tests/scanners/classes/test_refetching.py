"""RC-4: a batch loop that fetches its skipped or failed rows again, however that is spelled."""

from tests.scanners.classes.apps import python_job, typescript_route
from tests.snippets import assert_marks

ONLY = {"classes": frozenset({"RC-4"})}


def test_a_failure_that_is_only_logged():
    body = """
        while True:  # want RC-4 unconfirmed
            batch = list(Order.objects.filter(sent=False)[:100])
            if not batch:
                break
            for order in batch:
                try:
                    mailer.send(order.email)
                    order.sent = True
                    order.save()
                except OSError:
                    logger.exception("not sent")
        while True:
            batch = list(Order.objects.filter(state="new")[:100])
            if not batch:
                break
            for order in batch:
                try:
                    mailer.send(order.email)
                    order.state = "sent"
                except OSError:
                    order.state = "failed"
                order.save()
    """
    python_job(body, **ONLY)


def test_a_failure_that_is_noted_in_another_column():
    body = """
        let more = true;
        while (more) { // want RC-4 unconfirmed
          const batch = await prisma.order.findMany({ where: { sentAt: null }, take: 50 });
          for (const order of batch) {
            try {
              await mailer.send(order);
              await prisma.order.update({ where: { id: order.id }, data: { sentAt: new Date() } });
            } catch (error) {
              await prisma.order.update({ where: { id: order.id }, data: { problem: error.message } });
            }
          }
          more = batch.length > 0;
        }
    """
    typescript_route(body, **ONLY)


def test_a_helper_that_returns_early():
    helpers = """
        def settle(order):
            if order.total is None:
                return
            order.settled = True
            order.save()

        def close(order):
            order.settled = True
            if order.total is None:
                order.note = "empty"
            order.save()
    """
    body = """
        batch = list(Order.objects.filter(settled=False)[:100])
        while batch:  # want RC-4
            for order in batch:
                settle(order)
            batch = list(Order.objects.filter(settled=False)[:100])
        while rest := list(Order.objects.filter(settled=False)[:100]):
            for order in rest:
                close(order)
    """
    python_job(body, helpers, **ONLY)


def test_rows_that_a_filter_or_a_list_of_keys_leaves_out():
    body = """
        for (;;) { // want RC-4
          const batch = await prisma.order.findMany({ where: { archived: 0 }, take: 50 });
          if (batch.length === 0) break;
          const paid = batch.filter((order) => order.paid);
          await prisma.order.updateMany({ where: { id: { in: paid.map((each) => each.id) } }, data: { archived: 1 } });
        }
        for (;;) { // want RC-4
          const batch = await prisma.order.findMany({ where: { archived: 0 }, take: 50 });
          if (batch.length === 0) break;
          const keys = [];
          for (const order of batch) if (order.paid) keys.push(order.id);
          await prisma.order.deleteMany({ where: { id: { in: keys } } });
        }
        for (;;) {
          const batch = await prisma.order.findMany({ where: { archived: 0 }, take: 50 });
          if (batch.length === 0) break;
          const paid = batch.filter((order) => order.paid), open = batch.filter((order) => !order.paid);
          await prisma.order.deleteMany({ where: { id: { in: paid.map((each) => each.id) } } });
          await prisma.order.updateMany({ where: { id: { in: open.map((each) => each.id) } }, data: { archived: 1 } });
        }
    """
    typescript_route(body, **ONLY)


def test_a_callback_that_skips_what_its_helper_fetches_again():
    helpers = """
        async function drain(handle) {
          for (;;) { // want RC-4
            const batch = await prisma.order.findMany({ where: { expired: true }, take: 50 });
            if (!batch.length) return;
            await handle(batch);
          }
        }
    """
    body = """
        await drain(async (batch) => {
          await Promise.all(batch.map(async (order) => {
            if (order.disputed) return;
            await prisma.order.delete({ where: { id: order.id } });
          }));
        });
    """
    typescript_route(body, helpers, **ONLY)


def test_loops_that_notice_a_round_without_progress():
    body = """
        passed = []
        while batch := list(Order.objects.filter(sent=False).exclude(id__in=passed)[:100]):
            for order in batch:
                if not order.email:
                    passed.append(order.id)
                    continue
                order.delete()
        while batch := list(Order.objects.filter(sent=False)[:100]):
            done = 0
            for order in batch:
                if order.email:
                    order.delete()
                    done += 1
            if not done:
                break
        while Order.objects.filter(running=True).exists():
            time.sleep(1)
    """
    python_job(body, "import time", **ONLY)


def test_a_total_that_was_counted_before_the_rows_ran_out():
    body = """
        total, read = Order.objects.count(), 0
        while read < total:  # want RC-4 unconfirmed
            page = list(Order.objects.order_by("id")[read : read + 100])
            read += len(page)
        while read < total:
            page = list(Order.objects.order_by("id")[read : read + 100])
            if not page:
                break
            read += len(page)
    """
    python_job(body, **ONLY)


def test_in_ruby_and_java():
    ruby = """
        class PurgeJob < ApplicationJob
          def perform
            loop do # want RC-4
              uploads = Upload.where(stale: true).limit(100).to_a
              break if uploads.empty?
              uploads.each do |upload|
                next if upload.pinned?
                upload.destroy
              end
            end
          end
        end
    """
    java = """
        interface OrderRepository extends JpaRepository<Order, Long> {
          List<Order> findTop100BySentFalse();
        }

        class Mailer {
          private OrderRepository orderRepository;

          @Scheduled(fixedDelay = 1000)
          public void send() {
            List<Order> batch;
            do { // want RC-4
              batch = orderRepository.findTop100BySentFalse();
              for (Order order : batch) {
                if (order.getEmail() == null) continue;
                order.setSent(true);
                orderRepository.save(order);
              }
            } while (!batch.isEmpty());
          }
        }
    """
    assert_marks({"app/jobs/purge_job.rb": ruby}, **ONLY)
    assert_marks({"src/main/java/Mailer.java": java}, **ONLY)


def test_a_store_that_cannot_be_read_and_options_that_turn_the_page():
    source = """
        const options = {{ skip: 0 }};
        while (true) {{ {mark}
          const mails = await outbox.listUnsent(options);
          if (!mails.length) break;
          for (const mail of mails) {{
            if (!mail.address) continue;
            await outbox.markSent(mail.id);
          }}
          {step}
        }}
    """
    typescript_route(source.format(mark="// want RC-4 unconfirmed", step=""))
    typescript_route(source.format(mark="", step="options.skip += 100;"))
