"""Helpers between a loop and its cost, or around the loop itself, change nothing."""

from tests.scanners.classes.apps import typescript_route
from tests.snippets import assert_marks, report_of


def test_a_scan_below_many_helpers_that_call_each_other():
    steps = "".join(
        f"def step{n}(key, ids):\n    log(key)\n    return step{n + 1}(key, ids) if key else step0(1, ids)\n"
        for n in range(8)
    )
    source = f"""
from celery import shared_task
{steps}
def step8(key, ids):
    return key in ids
@shared_task
def job():
    ids = [user.id for user in User.objects.all()]
    return [order for order in Order.objects.all() if step0(order.user_id, ids)]
"""
    rows = [row for row in report_of({"shop/tasks.py": source}).shown if row.defect == "CX-1"]
    assert [(row.function, row.status) for row in rows] == [("step8", "finding")]


POOL = """
export async function mapLimit(items, most, work) {
  const results = [];
  let next = 0;
  async function worker() {
    while (next < items.length) results.push(await work(items[next++]));
  }
  await Promise.all(Array.from({ length: most }, worker));
  return results;
}
export async function inBatches(items, size, work) {
  for (let at = 0; at < items.length; at += size) await work(items.slice(at, at + size));
}
export async function retry(attempts, work) {
  for (let attempt = 0; attempt < attempts; attempt++) await work(attempt);
}
"""


def test_the_projects_own_pool_is_a_loop_but_its_batcher_and_its_retry_are_not():
    typescript_route(
        """
        await mapLimit(orders, 4, async (order) => ids.includes(order.userId)); // want CX-1
        const known = (order) => users.find((user) => user.id === order.userId); // want CX-1
        await mapLimit(orders, 4, known);
        await inBatches(orders, 500, (batch) => ids.includes(batch[0].userId));
        await retry(3, (attempt) => ids.includes(attempt));
        """,
        POOL,
    )


def test_a_function_whose_only_loop_is_a_helpers():
    helpers = """
    def repeat(items, run):
        pending = list(items)
        while pending:
            run(pending.pop())
    """
    job = """
    from celery import shared_task
    from .helpers import repeat
    @shared_task
    def job():
        users = list(User.objects.all())
        repeat(run=lambda order: order.user in users, items=Order.objects.all())  # want CX-1
    """
    assert_marks({"shop/helpers.py": helpers, "shop/tasks.py": job})


def test_one_row_cites_every_line_that_grows_one_text():
    source = """
    package main
    func page(w http.ResponseWriter, r *http.Request) {
        var tasks []Task
        db.Find(&tasks)
        out := ""
        for _, task := range tasks {
            out += "<li>" // want CX-2
            if task.Done { out += "done" }
            out += task.Name
        }
        w.Write([]byte(out))
    }
    func main() { http.HandleFunc("/tasks", page) }
    """
    (row,) = assert_marks({"main.go": source}).rows
    assert [each.line for each in row.related if each.role == "operation"] == [8, 9, 10]
