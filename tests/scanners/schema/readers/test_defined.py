from tests.scanners.schema.readers.script_apps import assert_app


def test_sequelize_models_in_a_registry():
    models = {
        "models/shop.js": """
            module.exports = (sequelize, types) => {
              const Shop = sequelize.define("Shop", { name: types.STRING });
              Shop.associate = (models) => Shop.hasMany(models.Delivery);
              Shop.rename = (id, name) => Shop.update({ name }, { where: { id } });
              return Shop;
            };
        """,
        "models/delivery.js": """
            const { Model } = require("sequelize");
            module.exports = (sequelize, types) => {
              class Delivery extends Model {
                static associate(models) { this.belongsTo(models.Shop, { as: "seller" }); }
              }
              return Delivery.init({ total: types.INTEGER }, { sequelize });
            };
        """,
        "models/index.js": "const db = {};\nfill(db);\nmodule.exports = db;",
    }
    assert_app(
        "sequelize pg",
        models,
        """
        const db = require("./models");
        const { Delivery } = require("./models");
        app.get("/shops", async (req, res) => {
          for (const shop of await db.Shop.findAll()) await shop.countDeliveries(); // want DB-1
          const picked = await Delivery.findAll({ where: { id: req.query.ids } });
          for (const each of picked) await each.getSeller(); // want DB-1
          for (const each of await Delivery.findAll()) console.log(each.getDataValue("total"));
          for (const { id, name } of req.body.shops) await db.Shop.rename(id, name); // want DB-1
        });
    """,
    )


def test_sequelize_decorators_scopes_and_hooks():
    models = {
        "models.ts": """
            import { BeforeUpdate, BelongsTo, Column, Model, Table } from "sequelize-typescript";
            @Table export class Shop extends Model {
              @BeforeUpdate static stamp(shop: Shop) {}
              static byKey(id: number) { return this.scope("open").findByPk(id); }
            }
            @Table export class Order extends Model {
              @Column total: number;
              @BelongsTo(() => Shop) shop: Shop;
            }
        """
    }
    assert_app(
        "sequelize pg",
        models,
        """
        import { Order, Shop } from "./models";
        app.get("/orders", async (req, res) => {
          const { rows } = await Order.findAndCountAll({ limit: 25 });
          await Promise.all(rows.map((order) => order.$get("shop"))); // want DB-1 medium
          await Promise.all(req.body.ids.map((id) => Shop.byKey(id))); // want DB-1 high
          for (const shop of await Shop.findAll()) await shop.update({ open: true }); // want DB-1 unconfirmed
        });
    """,
    )


def test_mongoose():
    models = {
        "order.js": """
            const mongoose = require("mongoose");
            const schema = new mongoose.Schema({ paid: Boolean, shop: { type: mongoose.ObjectId, ref: "Shop" } });
            schema.statics.pay = function (id) { return this.updateOne({ _id: id }, { paid: true }); };
            module.exports = mongoose.model("Order", schema);
        """
    }
    assert_app(
        "mongoose",
        models,
        """
        const Orders = require("./order");
        app.get("/orders", async (req, res) => {
          const page = await Orders.find().sort("paid").limit(30);
          for (const order of page) await order.populate("shop"); // want DB-1 medium
          for (const order of await Orders.find().populate("shop").exec()) console.log(order.shop.name);
          await Promise.all(req.body.ids.map((id) => Orders.pay(id))); // want DB-1
          const paid = await Orders.find({ paid: true }).lean(); // want DB-3
          res.json(paid.length);
        });
    """,
    )
