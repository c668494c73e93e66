"""The ways in which a JavaScript application hands its database around, and runs a callback for each element."""

from tests.scanners.schema.readers.script_apps import assert_app


def test_an_await_covers_a_chain_with_type_arguments():
    assert_app(
        "knex",
        {},
        """
        import type { Knex } from "knex";
        class Store {
          constructor(private db: Knex) {}
          async rank(id: number) { await this.db<Row>("orders").where({ id }).update({ rank: 1 }); }
          ranking(id: number) { this.db<Row>("orders").where({ id }).update({ rank: 1 }); }
        }
        const store = new Store(connect());
        app.post("/ranks", async (req, res) => {
          for (const id of req.body.ids) await store.rank(id); // want DB-1
          for (const id of req.body.ids) store.ranking(id);
        });
    """,
    )


def test_helpers_that_run_a_callback_for_each_element():
    assert_app(
        "pg",
        {"each.ts": "export async function inTurn(items, visit) { for (const item of items) await visit(item); }"},
        """
        import async from "async";
        import Bluebird from "bluebird";
        import pLimit from "p-limit";
        import pMap from "p-map";
        import { inTurn } from "./each";
        const pay = (id) => pool.query("UPDATE orders SET paid = true WHERE id = $1", [id]);
        app.post("/pay", async (req, res) => {
          const limit = pLimit(4);
          await pMap(req.body.ids, pay, { concurrency: 4 }); // want DB-1
          await Bluebird.mapSeries(req.body.ids, (id) => pay(id)); // want DB-1
          await async.eachLimit(req.body.ids, 4, async (id) => { await pay(id); }); // want DB-1
          await Promise.all(req.body.ids.map((id) => limit(() => pay(id)))); // want DB-1
          await inTurn(req.body.ids, (id) => pay(id)); // want DB-1
          await req.queue.addAll(req.body.ids.map((id) => () => pay(id))); // want DB-1
          await Promise.all(req.body.ids.map(pay.bind(null))); // want DB-1
          await pMap([1, 2], pay);
        });
    """,
    )


def test_objects_that_factories_make_are_known_by_their_types():
    files = {
        "orders.ts": """
            import type { Knex } from "knex";
            const basics = (db: Knex, table: string) => ({ get: (id: number) => db(table).where({ id }).first() });
            export const makeStore = (db: Knex) => ({ ...basics(db, "orders"), label: async (id: number) => `#${id}` });
            export type Store = ReturnType<typeof makeStore>;
        """
    }
    assert_app(
        "knex",
        files,
        """
        import type { Store } from "./orders";
        type Needs = { store: Pick<Store, "get" | "label"> } & { clock: Clock };
        export const mount = ({ store }: Needs) => {
          app.post("/orders", async (req, res) => {
            for (const id of req.body.ids) await store.get(id); // want DB-1
            for (const id of req.body.ids) await store.label(id);
          });
        };
    """,
    )


def test_a_container_hands_out_a_file_under_its_name():
    files = {
        "queries/orders.js": """
            const { sql } = require("slonik");
            const get = (id) => ({ one }) => one(sql`select * from ${table} where ${fields.id}=${id}`);
            module.exports = { get };
        """,
        "repositories/shop.js": """
            module.exports = class { load(id) { return this.pool.query("SELECT * FROM shops WHERE id = $1", [id]); } };
        """,
        "labels.js": "module.exports = { get: async (id) => `#${id}`, load: async () => 1 };",
    }
    assert_app(
        "slonik",
        files,
        """
        app.post("/orders", async (req, res) => {
          const { Orders, Labels, Weather, shopRepository } = req.container;
          await Promise.all(req.body.ids.map((id) => Orders.get(id))); // want DB-1
          for (const id of req.body.ids) await shopRepository.load(id); // want DB-1
          for (const id of req.body.ids) await Labels.get(id);
          for (const id of req.body.ids) await Weather.load(id);
        });
    """,
    )


def test_a_rare_name_leads_to_each_backend_that_defines_it():
    files = {
        "store/index.js": "module.exports = require(`./${process.env.STORE}`);",
        "store/postgres.js": """
            module.exports = function (store) {
              store.deleteObject = (key) => store.pool.query("DELETE FROM objects WHERE key = $1", [key]);
            };
        """,
        "store/memory.js": "module.exports = (store) => { store.deleteObject = async (key) => held.delete(key); };",
    }
    assert_app(
        "pg",
        files,
        """
        import { S3 } from "aws-sdk";
        import store from "./store";
        const bucket = new S3();
        app.delete("/objects", async (req, res) => {
          await Promise.all(req.body.keys.map((key) => store.deleteObject(key))); // want DB-1
          await Promise.all(req.body.keys.map((key) => bucket.deleteObject(key)));
        });
    """,
    )


def test_a_promise_made_of_a_statement_runs_it():
    assert_app(
        "mysql2",
        {},
        """
        import { R } from "redbean-node";
        app.post("/orders", async (req, res) => {
          for (const id of req.body.ids) await R.getRow("SELECT * FROM orders WHERE id = ?", [id]); // want DB-1
          for (const id of req.body.ids) console.log(R.format("SELECT * FROM orders WHERE id = ?", [id]));
          for (const id of req.body.ids) await notify("Select a shop from the list", id);
        });
    """,
    )


def test_wrapped_and_lazily_imported_functions():
    files = {
        "orders.ts": """
            import { traced } from "tracer";
            function logged(work) { return async function (...args) { return await work.apply(this, args); }; }
            export async function pay(id) { await pool.query("UPDATE orders SET paid = true WHERE id = $1", [id]); }
            export const tracedPay = traced({ span: "orders" })(pay);
            export const loggedPay = logged(pay);
        """
    }
    assert_app(
        "pg",
        files,
        """
        import { loggedPay, tracedPay } from "./orders";
        app.post("/pay", async (req, res) => {
          const { pay } = await import("./orders");
          for (const id of req.body.ids) await pay(id); // want DB-1
          for (const id of req.body.ids) await tracedPay(id); // want DB-1
          for (const id of req.body.ids) await loggedPay(id); // want DB-1
        });
    """,
    )


def test_a_client_from_a_workspace_package():
    files = {
        "packages/db/package.json": '{"name": "@shop/db", "main": "./client.ts"}',
        "packages/db/client.ts": """
            import { Pool } from "pg";
            export const pool = (globalThis.pool ??= new Pool());
        """,
    }
    assert_app(
        "pg",
        files,
        """
        import { pool } from "@shop/db";
        app.post("/pay", async (req, res) => {
          for (const id of req.body.ids) await pool.query(statementFor(id)); // want DB-1 unconfirmed
        });
    """,
    )


def test_a_record_of_options_rules_out_branches():
    assert_app(
        "pg",
        {},
        """
        const read = (id) => pool.query("SELECT * FROM orders WHERE id = $1", [id]);
        async function shown(id, options?) { return options?.withOrder ? read(id) : id; }
        async function cached(id, { fresh = false, full = true } = {}) { return fresh && full ? read(id) : id; }
        app.post("/orders", async (req, res) => {
          for (const id of req.body.ids) await shown(id);
          for (const id of req.body.ids) await shown(id, { locale: req.locale });
          for (const id of req.body.ids) await shown(id, { withOrder: req.query.withOrder }); // want DB-1
          for (const id of req.body.ids) await shown(id, { ...req.query }); // want DB-1
          for (const id of req.body.ids) await cached(id);
          for (const id of req.body.ids) await cached(id, { fresh: true, full: false });
          for (const id of req.body.ids) await cached(id, { fresh: true }); // want DB-1
        });
    """,
    )


def test_plugins_and_groups_are_not_elements():
    assert_app(
        "knex",
        {},
        """
        interface Channel { send(text: string): Promise<void> }
        class Mail implements Channel { async send(text) { await db("mails").insert({ text }); } }
        app.post("/orders", async (req, res) => {
          const channels: Channel[] = req.app.channels;
          for (const channel of channels) await channel.send("paid");
          for (const text of req.body.texts) await channels[0].send(text); // want DB-1
          const byState = grouped(req.body.ids);
          for (const [state, ids] of Object.entries(byState)) await db("orders").whereIn("id", ids).update({ state });
          for (const state of Object.keys(byState)) await db("orders").whereIn("id", byState[state]).update({ state });
          for (const each of req.body.sets) await db("orders").whereIn("id", each.ids).del(); // want DB-1
        });
    """,
    )


def test_a_cursor_gives_one_document_a_round():
    assert_app(
        "mongodb",
        {},
        """
        app.post("/pay", async (req, res) => {
          const orders = req.db.collection("orders");
          const cursor = orders.find({ paid: false });
          while (await cursor.hasNext()) {
            const order = await cursor.next();
            await orders.updateOne({ _id: order._id }, { $set: { paid: true } }); // want DB-1 unconfirmed
          }
        });
    """,
    )


def test_a_promise_that_is_handed_back_to_its_own_callback_ends():
    report = assert_app(
        "pg",
        {},
        """
        function settled(work, done) {
          return new Promise((resolve) => {
            function finish(result) { resolve(result); }
            work(done, () => finish(settled(work, () => finish(done))));
          });
        }
        app.post("/pay", async (req, res) => {
          for (const id of req.body.ids) await settled(req.work, () => id);
        });
    """,
    )
    assert not report.unread


def test_steps_that_are_started_for_all_elements_at_once_are_no_import():
    assert_app(
        "knex",
        {},
        """
        async function drop(id) {
          await db("lines").where({ order: id }).del();
          await db("notes").where({ order: id }).del();
          await db("orders").where({ id }).del();
        }
        app.delete("/orders", async (req, res) => {
          await Promise.all(req.body.ids.map((id) => drop(id))); // want DB-1 unconfirmed
          for (const id of req.body.ids) await drop(id); // want DB-1 hardening
        });
    """,
    )


def test_a_round_that_waits_for_something_else_is_not_worth_batching():
    assert_app(
        "knex",
        {},
        """
        import mailer from "postmark";
        async function send(to) { await mailer.sendEmail({ to }); }
        const sleep = (time) => new Promise((resolve) => setTimeout(resolve, time));
        async function checked(to) { return to.trim(); }
        app.post("/mail", async (req, res) => {
          for (const to of req.body.addresses) {
            await send(to);
            await db("mails").insert({ to }); // want DB-1 hardening
          }
          for (const to of req.body.addresses) {
            await checked(to);
            await db("mails").insert({ to }); // want DB-1
          }
          for (const to of req.body.addresses) {
            await db("mails").where({ to }).del(); // want DB-1 hardening
            await sleep(100);
          }
        });
    """,
    )


def test_rows_that_several_filters_share_are_needed():
    assert_app(
        "knex",
        {},
        """
        app.get("/orders", async (req, res) => {
          const orders = await db.select("*").from("orders").where("cents", ">", 0); // want DB-3 hardening
          res.json([orders.filter((it) => it.state === "open"), orders.filter((it) => it.state === "paid")]);
        });
        app.get("/open", async (req, res) => {
          const orders = await db.select("*").from("orders").where("cents", ">", 0); // want DB-3
          res.json(orders.filter((it) => it.state === "open"));
        });
    """,
    )


def test_a_list_of_names_runs_each_branch_once():
    assert_app(
        "knex",
        {},
        """
        app.post("/export", async (req, res) => {
          for (const part of req.body.parts) {
            if (part === "shops") res.write(await db("shops").where({ open: true }));
            switch (part) {
              case "orders": res.write(await db("orders").where({ paid: true })); break;
              default: res.write(await db("notes").where({ part })); // want DB-1
            }
          }
          for (const part of req.body.parts) {
            if (part.kind === "shop") res.write(await db("shops").where({ id: part.id })); // want DB-1
          }
        });
    """,
    )


def test_a_base_class_that_a_factory_makes():
    assert_app(
        "pg",
        {},
        """
        class Rows { async get(id) { return pool.query(`SELECT * FROM ${this.table} WHERE id = $1`, [id]); } }
        const rowsOf = (table) => { return class extends Rows { table = table; }; };
        const Base = rowsOf("orders");
        class Orders extends Base {}
        class Shops extends rowsOf("shops") {}
        app.post("/orders", async (req, res) => {
          for (const id of req.body.ids) await new Orders().get(id); // want DB-1
          for (const id of req.body.ids) await new Shops().get(id); // want DB-1
        });
    """,
    )


def test_a_list_that_is_tested_and_then_replaced_is_no_cache():
    assert_app(
        "knex",
        {},
        """
        app.post("/orders", async (req, res) => {
          let orders = req.body.orders;
          if (orders) orders = await Promise.all(orders.map((id) => db("orders").where({ id }))); // want DB-1
          let shop;
          for (const id of req.body.ids) if (!shop) shop = await db("shops").where({ id: req.shopId });
        });
    """,
    )


def test_a_cache_that_a_class_holds():
    assert_app(
        "knex",
        {},
        """
        class Shops {
          static known = new Map();
          async load(name) {
            let shop = Shops.known.get(name);
            if (!shop) {
              shop = await db("shops").where({ name }).first();
              Shops.known.set(name, shop);
            }
            return shop;
          }
        }
        app.post("/orders", async (req, res) => {
          for (const name of req.body.names) await new Shops().load(name); // want DB-1 hardening
        });
    """,
    )
