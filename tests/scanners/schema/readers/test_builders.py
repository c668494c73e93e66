from scanners.cost.facts import Project
from scanners.schema.catalogue import Catalogue
from tests.scanners.schema.readers.script_apps import assert_app
from tests.snippets import snapshot_of

MIGRATIONS = {
    "migrations/1.sql": """
        CREATE TABLE IF NOT EXISTS "shops" (
          id serial PRIMARY KEY, -- the key, of course
          slug varchar(20) UNIQUE DEFAULT 'a,b',
          town_id integer,
          CONSTRAINT in_town FOREIGN KEY (town_id) REFERENCES public.towns (id)
        );
    """,
    "migrations/2.js": """
        exports.up = (knex) => knex.schema.createTable("orders", (table) => {
          table.increments();
          table.integer("shop_id").references("id").inTable("shops");
          table.boolean("paid");
          table.unique(["shop_id", "paid"]);
        });
    """,
}


def test_tables_come_from_migrations():
    project = Project.of(snapshot_of({**MIGRATIONS, "package.json": '{"knex": "3"}', "app.js": "start();"}))
    tables = {each.name: each for each in project.shared(Catalogue).tables(project.index.lane("javascript"))}
    described = {
        name: (list(each.columns), sorted(map(sorted, each.unique_keys)), [one.target.name for one in each.relations])
        for name, each in tables.items()
    }
    assert described == {
        "shops": (["id", "slug", "town_id"], [["id"], ["slug"]], ["towns"]),
        "orders": (["id", "shop_id", "paid"], [["id"], ["paid", "shop_id"]], ["shops"]),
    }


def test_knex_runs_a_builder_where_it_is_awaited():
    assert_app(
        "knex pg",
        MIGRATIONS,
        """
        import type { Knex } from "knex";
        type Db = Knex | Knex.Transaction;
        const ORDERS = "orders";
        class Store {
          constructor(private db: Db) {}
          ofShop(id: number) { return this.db(ORDERS).where({ shop_id: id }); }
          all() { return this.db.select("*").from("shops"); }
        }
        const store = new Store(connect());
        app.get("/orders", async (req, res) => {
          for (const shop of await store.all()) console.log(await store.ofShop(shop.id)); // want DB-1
          await Promise.all(req.body.ids.map((id) => req.db("orders").where({ id }).del())); // want DB-1
        });
        app.get("/search", async (req, res) => {
          const query = store.all();
          for (const id of req.query.ids) query.orWhereExists(store.ofShop(id));
          for (const name of req.query.names) await createHash("sha256").update(name);
          res.json(await query);
        });
        app.get("/count", async (req, res) => {
          const orders = await req.db("orders").where("paid", true); // want DB-3
          const counted = await req.db("orders").count();
          res.json([orders.length, counted[0]]);
        });
    """,
    )


def test_kysely():
    assert_app(
        "kysely pg",
        MIGRATIONS,
        """
        import { Kysely, sql } from "kysely";
        const db = new Kysely<Tables>({});
        app.post("/orders", (req, res) => db.transaction().execute(async (trx) => {
          for (const order of req.body.orders) await trx.insertInto("orders").values(order).execute(); // want DB-1
          for (const id of req.body.ids) await sql`select * from shops where id = ${id}`.execute(trx); // want DB-1
          for (const ids of req.split()) await trx.deleteFrom("orders").where("id", "in", ids).execute();
        }));
    """,
    )


def test_drizzle():
    schema = {
        "schema.ts": """
            import { boolean, integer, pgTable, serial } from "drizzle-orm/pg-core";
            export const shops = pgTable("shops", { id: serial("id").primaryKey() });
            export const orders = pgTable("orders", {
              id: serial("id").primaryKey(),
              paid: boolean("paid"),
              shopId: integer("shop_id").references(() => shops.id),
            });
        """
    }
    assert_app(
        "drizzle-orm pg",
        schema,
        """
        import { count, eq } from "drizzle-orm";
        import * as schema from "./schema";
        import { orders } from "./schema";
        app.get("/shops", async (req, res) => {
          for (const shop of await req.db.query.shops.findMany({ limit: 20 })) {
            await req.db.select().from(orders).where(eq(orders.shopId, shop.id)); // want DB-1 medium
          }
          const remove = (id) => req.db.delete(schema.orders).where(eq(orders.id, id));
          await Promise.all(req.body.ids.map(remove)); // want DB-1
        });
        app.get("/count", async (req, res) => {
          const all = await req.db.select().from(orders); // want DB-3
          const one = await req.db.select().from(orders).where(eq(orders.id, req.params.id));
          const counted = await req.db.select({ total: count() }).from(orders);
          res.json([all.length, one[0], counted[0]]);
        });
    """,
    )


def test_drivers():
    assert_app(
        "pg postgres better-sqlite3 mongodb",
        MIGRATIONS,
        """
        import postgres from "postgres";
        const sql = postgres();
        const run = (text, values) => globalThis.pool.query(text, values);
        app.get("/pg", async (req, res) => {
          const { rows } = await run("SELECT * FROM shops LIMIT 40");
          for (const shop of rows) await run("SELECT * FROM orders WHERE shop_id = $1", [shop.id]); // want DB-1 medium
          for (const id of req.body.ids) await sql`delete from orders where id = ${id}`; // want DB-1
          await sql`select * from orders where ${req.body.ids.map((id) => sql`or id = ${id}`)}`;
        });
        app.post("/sqlite", (req, res) => {
          const find = req.db.prepare("SELECT * FROM orders WHERE id = ?");
          res.json(req.body.ids.map((id) => find.get(id))); // want DB-1
        });
        app.post("/mongo", async (req, res) => {
          for (const order of req.body.orders) await req.db.collection("orders").insertOne(order); // want DB-1
        });
    """,
    )


def test_objection_models_wherever_they_are_kept():
    models = {
        "order.js": """
            const { Model } = require("objection");
            module.exports = class Order extends Model {
              static get tableName() { return "orders"; }
              static async pay(id) { await this.query().findById(id).patch({ paid: true }); }
            };
        """
    }
    assert_app(
        "objection knex",
        models,
        """
        import Order from "./order";
        app.post("/pay", async (req, res) => {
          for (const id of req.body.ids) await req.models.orders.pay(id); // want DB-1
          for (const order of await Order.query()) console.log(await order.$relatedQuery("lines")); // want DB-1
          for (const order of await Order.query().withGraphFetched("lines")) console.log(order.lines);
          await Order.query().findByIds(req.body.ids).patch({ paid: true });
        });
    """,
    )


def test_a_relation_is_fetched_only_for_the_rows_that_lack_it():
    models = {
        "order.js": """
            const { Model } = require("objection");
            module.exports = class Order extends Model {
              static get tableName() { return "orders"; }
              async place() {
                if (!this.shop?.town) await this.$fetchGraph("shop.town");
                return this.shop.town.name;
              }
              async flag() { if (!this.shop) await Order.query().findById(this.parentId); }
            };
        """
    }
    assert_app(
        "objection knex",
        models,
        """
        import Order from "./order";
        app.get("/places", async (req, res) => {
          for (const a of await Order.query().withGraphFetched("shop")) await a.place(); // want DB-1
          for (const b of await Order.query().withGraphFetched("shop.town")) await b.place();
          const [all] = await Promise.all([Order.query().withGraphFetched("shop.town").orderBy("id")]);
          await Promise.all(all.map((c) => c.place()));
          for (const d of await Order.query().withGraphFetched("shop")) await d.flag(); // want DB-1
        });
    """,
    )


def test_a_handler_that_is_handed_over_at_the_start_runs_later():
    routes = """
        import knex from "knex";
        import { guard } from "guards";
        const db = knex({});
        async function tally() {
          for (const shop of await db("shops")) await db("orders").where({ shop: shop.id }).count(); // want DB-1
        }
        async function warm() {
          for (const town of await db("towns")) await db("shops").where({ town: town.id }); // want DB-1 hardening
        }
        export const report = guard({ handler: async () => { await tally(); } });
        (async () => { await warm(); })();
        app.get("/", () => {});
    """
    assert_app("knex", {}, routes)


def test_batches_from_each_of_several_sources():
    routes = """
        import knex from "knex";
        const db = knex({});
        async function shops(ids) { return await db("shops").whereIn("id", ids); }
        export async function sweep(feeds) {
          for (const feed of feeds) {
            for await (const page of feed.pages()) {
              const ids = [];
              for (const [at, id] of page.entries()) if (at) ids.push(id);
              await shops(ids.map(Number));
            }
          }
          for (const feed of feeds) await db("shops").where({ id: feed.shop }); // want DB-1 unconfirmed
        }
        app.post("/sweep", async (req) => { await sweep(req.app.feeds()); });
    """
    assert_app("knex", {}, routes)


def test_mapped_rows_that_are_only_counted():
    routes = """
        import knex from "knex";
        const db = knex({});
        async function orders() { const rows = await db("orders"); return rows.map((row) => ({ id: row.id })); }
        async function latest() { const rows = await db("orders").limit(9); return rows.map((row) => row.id); }
        app.get("/", async (req, res) => {
          res.json((await orders()).length); // want DB-3
          res.json([(await latest()).length, await orders()]);
        });
    """
    assert_app("knex", {}, routes)
