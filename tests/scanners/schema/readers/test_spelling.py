"""Calls that only an ORM spells so, on objects that nothing traces to it."""

import pytest

from tests.scanners.schema.readers.script_apps import assert_app


@pytest.mark.parametrize(
    ("package", "query", "twin"),
    [
        ("sequelize", "await req.registry.orderModel.findByPk(id)", "await req.registry.mailer.findByName(id)"),
        ("sequelize", "await req.registry.orders.findOne({ where: { id } })", "req.files.find({ where: id })"),
        ("typeorm", "await req.orders.findOneBy({ id })", "req.orders.create({ id })"),
        ("@prisma/client", "await req.client[req.params.kind].findMany({ where: { id } })", "await req.cache.find(id)"),
        ("mongodb", "await req.db.orders.findOne({ _id: id })", "await lodash.find(req.orders, { _id: id })"),
        ("mongodb", "await req.db.orders.find({ shop: id }).toArray()", "req.orders.find({ _id: id })"),
        ("mongoose", "await req.model.findOneAndUpdate({ id }, {})", "await req.index.update({ id })"),
        ("meteor-base", "await req.Orders.findOneAsync(id)", "req.Orders.findOne(id)"),
        ("knex", "await req.db(req.table).where({ id }).del()", "await req.store(req.table).del(id)"),
        ("knex", "await req.db(req.table).insert({ id }).queryContext({})", "lodash(req.orders).where({ id })"),
        ("kysely", "await req.db.selectFrom(req.table).executeTakeFirst()", "req.db.selectFrom(req.table)"),
    ],
)
def test_a_call_is_known_by_its_spelling(package, query, twin):
    assert_app(
        package,
        {},
        f"""
        import lodash from "lodash";
        app.post("/orders", async (req, res) => {{
          for (const id of req.body.ids) {query}; // want DB-1
          for (const id of req.body.ids) {twin};
        }});
    """,
    )


def test_rows_of_a_table_that_the_code_picks_are_named_by_their_list():
    report = assert_app(
        "knex",
        {},
        """
        app.post("/orders", async (req, res) => {
          const rows = await req.db(req.table).where({ paid: false });
          for (const row of rows) await req.db("shops").where({ id: row.shop }); // want DB-1
        });
    """,
    )
    assert "for each item of `rows`" in report.shown[0].message


def test_the_elements_of_a_list_that_was_not_traced_are_rows_if_they_are_saved():
    models = {
        "models.js": """
            const Shop = db.define("shop", {});
            const Order = db.define("order", {});
            Shop.hasMany(Order);
        """
    }
    assert_app(
        "sequelize",
        models,
        """
        app.post("/shops", async (req, res) => {
          for (const shop of req.shops) await shop.save(); // want DB-1 unconfirmed
          for (const shop of req.shops) await shop.getOrders(); // want DB-1 unconfirmed
          for (const socket of req.sockets) socket.destroy();
          for (const page of req.pages) await req.session.save();
        });
    """,
    )


def test_a_chunk_is_a_batch_only_if_one_statement_takes_it():
    assert_app(
        "mongodb",
        {},
        """
        import { chunk } from "lodash";
        const dropAll = (ids) => db().collection("orders").deleteMany({ _id: { $in: ids } });
        const drop = (id) => dropAll([id]);
        async function dropAny(ids) {
          if (!Array.isArray(ids)) ids = [ids];
          await Promise.all(ids.map((id) => drop(id))); // want DB-1
        }
        app.post("/orders", async (req, res) => {
          await dropAny(req.body.ids);
          for (const some of req.body.groups) await dropAll(some);
          for (const id of req.body.ids) await drop(id); // want DB-1
          for (const some of chunk(req.body.ids, 4)) await Promise.all(some.map(drop)); // want DB-1 unconfirmed
        });
    """,
    )
