"""A row cites the way in, the sizes and the write that belong to it, and not a neighbour's."""

import pytest

from tests.scanners.classes.apps import typescript_route
from tests.snippets import assert_marks

SCAN = """
  const orders = await prisma.order.findMany(), users = await prisma.user.findMany();
  const owners = orders.map((order) => users.find((user) => user.id === order.userId)); // want CX-1
"""
SCHEMA = "".join(
    f"model {name} {{\n  id Int @id\n  parentId Int?\n  parent {name}? @relation(fields: [parentId])\n}}\n"
    for name in ("Comment", "Folder")
)
CLIMB = """
app.get('/path', requireAuth, async (req, res) => {
  let at = await prisma.folder.findUnique({ where: { id: req.params.id } });
  while (at.parentId) { // want RC-2 STATUS
    at = await prisma.folder.findUnique({ where: { id: at.parentId } });
  }
});
"""


def mover(model, check=""):
    update = f"await prisma.{model}.update({{ where: req.query, data: {{ parentId: req.body.parent }} }});"
    return f"app.put('/move', requireAuth, async (req) => {{\n  {check}\n  {update}\n}});\n"


def test_the_way_in_leads_to_the_loop_and_not_to_another_user_of_its_query():
    helpers = """
        function allUsers() { return prisma.user.findMany().then((rows) => rows); }
        app.post('/open', async () => allUsers());
        async function owners(orders) {
          const users = await allUsers();
          return orders.map((order) => users.find((user) => user.id === order.userId)); // want CX-1
        }
    """
    (row,) = typescript_route("await owners(await Order.findAll());", helpers).shown
    assert row.entry == "`GET /report` (authenticated)"


@pytest.mark.parametrize(
    ("path", "head", "label"),
    [
        ("web/app/(shop)/api/orders/[id]/route.ts", "export async function POST(request)", "`POST /api/orders/[id]`"),
        ("src/routes/orders/+server.ts", "export async function GET()", "`GET /orders`"),
        ("pages/api/orders/index.ts", "export default async function handler(req: NextApiRequest)", "`/api/orders`"),
        ("pages/api/reindex.ts", "export default async function handler(req: NextApiRequest)", "`/api/reindex`"),
        ("pages/api/index.ts", "export default async function handler(req: NextApiRequest)", "`/api`"),
        ("app/orders/page.tsx", "export default async function Page()", "`/orders`"),
    ],
)
def test_a_route_that_is_a_file_goes_by_its_url(path, head, label):
    (row,) = assert_marks({path: f"\n{head} {{{SCAN}}}"}).shown
    assert row.entry.startswith(label)


def test_a_counted_loop_is_sized_by_its_limit_and_the_list_by_its_own_source():
    body = """
        for (let at = 0; at < req.body.count; at++) {
          res.write(ids.includes(at)); // want CX-1
        }
    """
    (row,) = typescript_route(body).shown
    assert "`req.body.count` has no cap (request data" in row.sizes
    assert "`ids` has no cap (query rows" in row.sizes


def test_a_cycle_cites_the_write_to_its_own_model():
    files = {"schema.prisma": SCHEMA, "a.ts": mover("comment"), "b.ts": mover("folder")}
    (row,) = assert_marks(files | {"c.ts": CLIMB.replace("STATUS", "")}).shown
    assert "b.ts:3" in row.sizes


def test_a_write_to_another_model_proves_no_cycle():
    assert_marks({"schema.prisma": SCHEMA, "a.ts": mover("comment"), "c.ts": CLIMB.replace("STATUS", "unconfirmed")})


@pytest.mark.parametrize(("checked", "status"), [("comment", ""), ("folder", "hardening")])
def test_only_a_check_of_its_own_model_rules_a_cycle_out(checked, status):
    check = "if (await isBelow(req.body.parent)) throw new Error('Circular parentId');"
    files = {f"{name}.ts": mover(name, check * (name == checked)) for name in ("comment", "folder")}
    assert_marks(files | {"schema.prisma": SCHEMA, "c.ts": CLIMB.replace("STATUS", status)})


def test_a_helper_that_scans_one_list_twice_gets_one_row():
    helpers = """
        function rank(ids, id) {
          if (!ids.includes(id)) return -1; // want CX-1
          return ids.indexOf(id);
        }
    """
    typescript_route("res.json(orders.map((order) => rank(ids, order.userId)));", helpers)
