from tests.scanners.schema.readers.script_apps import assert_app

MODELS = {
    "prisma/schema.prisma": """
        model Shop {
          id     Int     @id
          slug   String  @unique // model Ghost {
          orders Order[]
          @@map("shops")
        }
        model Order {
          id     Int     @id
          paid   Boolean
          total  Int
          shopId Int
          shop   Shop    @relation(fields: [shopId], references: [id])
        }
    """,
    "db.ts": """
        import { PrismaClient } from "@prisma/client";
        export const prisma = new PrismaClient();
        export class Database extends PrismaClient {}
    """,
}


def assert_prisma(routes):
    return assert_app(
        "@prisma/client", MODELS, 'import { prisma, Database } from "./db";' + routes.replace("\n        ", "\n")
    )


def test_a_fan_out_and_a_transaction():
    report = assert_prisma("""
        app.get("/totals", async (req, res) => {
          const shops = await prisma.shop.findMany({ take: 20 });
          await Promise.all(shops.map(({ id }) => prisma.order.count({ where: { shopId: id } }))); // want DB-1 medium
        });
        app.post("/pay", async (req, res) => {
          await prisma.$transaction(async (tx) => {
            for (const id of req.body.ids) await tx.order.update({ where: { id }, data: {} }); // want DB-1 high
          });
        });
        app.get("/shops", async (req, res) => {
          const shops = await prisma.shop.findMany({ include: { orders: { select: { total: true } } } });
          res.json(shops.map((shop) => shop.orders.map((order) => order.total)));
        });
    """)
    assert "for each shop, up to 20" in report.shown[-1].message


def test_find_unique_is_batched_only_within_one_tick():
    assert_prisma("""
        app.post("/together", async (req, res) => {
          await Promise.all(req.body.ids.map(async (id) => await prisma.order.findUnique({ where: { id } })));
          await Promise.all(req.body.ids.map((id) => prisma.shop.findUnique({ where: { id } }).orders()));
        });
        app.post("/in-turn", async (req, res) => {
          for (const id of req.body.ids) await prisma.order.findUnique({ where: { id } }); // want DB-1
        });
        app.post("/first", async (req, res) => {
          await Promise.all(req.body.ids.map((id) => prisma.order.findFirst({ where: { id } }))); // want DB-1
        });
    """)


def test_a_client_that_is_extended_or_not_traced():
    assert_prisma("""
        class Orders {
          constructor(private readonly db: Database) {}
          remove(id: number) { return this.db.order.delete({ where: { id } }); }
        }
        const orders = new Orders(new Database());
        app.post("/remove", async (req, res) => {
          for (const id of req.body.ids) await orders.remove(id); // want DB-1
        });
        app.post("/context", async (req, res) => {
          for (const id of req.body.ids) await req.services.store.shop.update({ where: { id }, data: {} }); // want DB-1
          for (const id of req.body.ids) await req.services.payments.order.update(id, { paid: true });
        });
    """)


def test_chunks_and_lists_of_keys():
    assert_prisma("""
        app.post("/import", async (req, res) => {
          for (const some of req.services.split(req.body.orders)) await prisma.order.createMany({ data: some });
          for (const some of req.split(req.body.ids)) await prisma.order.deleteMany({ where: { id: { in: some } } });
        });
        app.get("/count", async (req, res) => {
          const paid = await prisma.order.findMany({ where: { paid: true } }); // want DB-3
          const picked = await prisma.order.findMany({ where: { id: { in: req.query.ids } } });
          res.json([paid.length, picked.length]);
        });
    """)
