"""One shop in each of four JavaScript ORMs, with a fixed set of endpoints.

An endpoint is the body of a handler. Those in `reducing` answer with a few rows or a number, so the rows that they
fetch must not grow; a leading `!` says that the row must come with a safe patch.
"""

from typing import NamedTuple


class Application(NamedTuple):
    packages: str
    models: str
    imports: str
    listing: tuple[str, ...]
    reducing: tuple[str, ...]


SEQUELIZE = Application(
    "sequelize",
    """
    import { DataTypes, Sequelize } from "sequelize";
    export const db = new Sequelize({ dialect: "sqlite", dialectModule: globalThis.sqlite3, logging: false });
    export const Shop = db.define("shop", { name: DataTypes.TEXT }, { timestamps: false });
    export const Order = db.define("order", { cents: DataTypes.INTEGER, state: DataTypes.TEXT }, { timestamps: false });
    Shop.hasMany(Order);
    Order.belongsTo(Shop);
    """,
    'import { db, Order, Shop } from "./models";',
    (
        "return Promise.all((await Shop.findAll()).map((shop) => shop.getOrders()));",
        "return Promise.all((await Shop.findAll({ include: Order })).map((shop) => shop.getOrders()));",
        "return (await Shop.findAll({ include: Order })).map((shop) => shop.orders.length);",
        "return (await Shop.findAll({ include: { model: Order, separate: true } })).map((shop) => shop.orders);",
        "for (const order of await Order.findAll()) console.assert(await order.getShop());",
        "for (const shop of await Shop.findAll()) await shop.countOrders();",
        "return Promise.all(req.body.ids.map((id) => Shop.findByPk(id)));",
        "return Shop.findAll({ where: { id: req.body.ids } });",
        "for (const state of ['open', 'paid']) await Order.count({ where: { state } });",
        "for (const order of await Order.findAll()) await order.update({ state: 'sent' });",
        "await Order.update({ state: 'sent' }, { where: { id: req.body.ids } });",
        "await Order.bulkCreate(req.body.ids.map((shopId) => ({ shopId })));",
        "await Order.bulkCreate(req.body.ids.map((shopId) => ({ shopId })), { individualHooks: true });",
        "return req.body.ids.map((shopId) => Order.build({ shopId }));",
        "for (const id of req.body.ids) await db.query('DELETE FROM orders WHERE id = ?', { replacements: [id] });",
        "for (const shop of await Shop.findAll()) if (shop.id % 2 === 0) return shop.getOrders();",
    ),
    (
        "!return (await Order.findAll()).length;",
        "!const rows = await Order.findAll({ where: { state: 'open' }, order: ['id'] });\nreturn rows.length;",
        "!const rows = await Order.findAll({ attributes: ['id'] });\nreturn rows.length > 0;",
        "!if (!(await Order.findAll({ where: { state: 'open' } })).length) return 'none';",
        "!return (await Order.findAll({ order: [['cents', 'DESC']] }))[0];",
        "!const rows = await Order.findAll({\n  order: [['cents', 'DESC']],\n});\nreturn rows.slice(0, 3);",
        "return (await Shop.findAll({ include: Order })).length;",
        "return (await Order.findAll()).reduce((sum, order) => sum + order.cents, 0);",
        "return Order.count({ where: { state: 'open' } });",
        "return (await Order.findAll({ limit: 3 })).length;",
    ),
)

TYPEORM = Application(
    "typeorm",
    """
    import { Column, DataSource, Entity, ManyToOne, OneToMany, PrimaryGeneratedColumn } from "typeorm";
    @Entity("shops")
    export class Shop {
      @PrimaryGeneratedColumn() id: number;
      @Column("text") name: string;
      @OneToMany(() => Order, (order) => order.shop, { lazy: true }) orders: Promise<Order[]>;
    }
    @Entity("couriers")
    export class Courier {
      @PrimaryGeneratedColumn() id: number;
      @Column("text") name: string;
    }
    @Entity("orders")
    export class Order {
      @PrimaryGeneratedColumn() id: number;
      @Column("int", { nullable: true }) cents: number;
      @Column("text", { nullable: true }) state: string;
      @ManyToOne(() => Shop, (shop) => shop.orders, { lazy: true }) shop: Promise<Shop>;
      @ManyToOne(() => Courier, { lazy: true }) courier: Promise<Courier>;
    }
    const driver = async () => ({ Database: function () { return globalThis.database; } });
    export const source = new DataSource({ type: "sqljs", driver, entities: [Shop, Courier, Order] });
    export const ready = source.initialize();
    """,
    'import { In } from "typeorm";\nimport { Order, Shop, source } from "./models";\n'
    "const orders = source.getRepository(Order);\nconst shops = source.getRepository(Shop);",
    (
        "!return Promise.all((await orders.find()).map(async (order) => (await order.shop).name));",
        "!const rows = await orders.find({ where: { state: 'open' } });\n"
        "return Promise.all(rows.map(async (order) => (await order.courier)?.name));",
        "const counts = [];\nfor (const shop of await shops.find({ order: { id: 'DESC' } })) "
        "counts.push((await shop.orders).map((order) => order.cents));\nreturn counts;",
        "const names = [];\nfor (const shop of await source.manager.find(Shop)) {\n"
        "  for (const order of await shop.orders) names.push((await order.courier)?.name);\n}\nreturn names;",
        "!const rows = await orders.find({ take: 20, order: { cents: 'ASC' } });\n"
        "return Promise.all(rows.map(async (order) => (await order.shop).name));",
        "!const rows = await source.manager.find(Order);\n"
        "return Promise.all(rows.map(async (order) => [(await order.shop).name, (await order.courier)?.name]));",
        "return Promise.all((await orders.findBy({ state: 'open' })).map((order) => order.shop));",
        "return Promise.all((await orders.find({ relations: { shop: true } })).map((order) => order.shop));",
        "return Promise.all((await orders.find({ relations: ['shop'] })).map((order) => order.courier));",
        "const rows = await orders.createQueryBuilder('o').leftJoinAndSelect('o.shop', 's').getMany();\n"
        "return Promise.all(rows.map((order) => order.shop));",
        "const rows = await orders.createQueryBuilder('o').leftJoin('o.shop', 's').getMany();\n"
        "return Promise.all(rows.map((order) => order.shop));",
        "return Promise.all(req.body.ids.map((id) => shops.findOneBy({ id })));",
        "return shops.findBy({ id: In(req.body.ids) });",
        "const rows = await orders.find();\nfor (const order of rows) order.state = 'sent';\nawait orders.save(rows);",
        "await orders.update({ id: In(req.body.ids) }, { state: 'sent' });",
        "await orders.remove(await orders.find());",
        "return req.body.ids.map((cents) => orders.create({ cents }));",
        "await source.transaction(async (tx) => { for (const id of req.body.ids) await tx.delete(Order, id); });",
    ),
    (
        "!return (await orders.find({ where: { state: 'open' }, order: { id: 'ASC' } })).length;",
        "!const rows = await orders.findBy({ state: 'open' });\nreturn rows.length === 0;",
        "!const rows = await orders\n  .createQueryBuilder('o')\n  .where('o.cents > 1')\n  .getMany();\n"
        "return rows.length;",
        "!return (await orders.find({ order: { cents: 'DESC' } })).slice(0, 2);",
        "!return await orders.createQueryBuilder('o').orderBy('o.cents', 'DESC').getOne();",
        "return await shops.createQueryBuilder('s').leftJoinAndSelect('s.orders', 'o').getOne();",
        "return await orders.createQueryBuilder('o').where('o.id = :id', { id: 1 }).getOne();",
        "return await orders.createQueryBuilder('o').limit(1).getOne();",
        "return orders.countBy({ state: 'open' });",
    ),
)

KNEX = Application(
    "knex",
    """
    import knex from "knex";
    import Client from "knex/lib/dialects/sqlite3";
    class InWebAssembly extends Client { _driver() { return globalThis.sqlite3; } }
    export const db = knex({ client: InWebAssembly, connection: { filename: ":memory:" }, useNullAsDefault: true });
    """,
    'import { db } from "./models";\nconst ofShop = (id) => db("orders").where({ shopId: id });',
    (
        "return Promise.all((await db('shops')).map((shop) => ofShop(shop.id)));",
        "for (const id of req.body.ids) await db<Order>('orders').where({ id }).update({ state: 'sent' });",
        "for (const id of req.body.ids) db('orders').where({ id }).update({ state: 'sent' });",
        "const query = db('shops');\nfor (const id of req.body.ids) query.orWhereExists(ofShop(id));\nreturn query;",
        "return db('orders').whereIn('shopId', req.body.ids);",
        "await db.transaction(async (trx) => { for (const id of req.body.ids) await trx('orders').insert({}); });",
    ),
    (
        "!return (await db('orders').orderBy('cents', 'desc'))[0];",
        "!const rows = await db.select('id').from('orders').orderBy('id');\nreturn rows.slice(0, 2);",
        "return (await db('orders').where('cents', '>', 1)).length;",
        "return (await db('orders').count({ all: '*' }))[0];",
        "return db('orders').orderBy('cents').first();",
    ),
)

DRIZZLE = Application(
    "drizzle-orm",
    """
    import { drizzle } from "drizzle-orm/sql-js";
    import { integer, sqliteTable, text } from "drizzle-orm/sqlite-core";
    export const shops = sqliteTable("shops", { id: integer().primaryKey(), name: text() });
    export const orders = sqliteTable("orders", { id: integer().primaryKey(), cents: integer(), shopId: integer() });
    export const db = drizzle(globalThis.database);
    """,
    'import { count, desc, eq, inArray } from "drizzle-orm";\nimport { db, orders, shops } from "./models";',
    (
        "const rows = await db.select().from(shops);\n"
        "return Promise.all(rows.map((shop) => db.select().from(orders).where(eq(orders.shopId, shop.id))));",
        "for (const id of req.body.ids) await db.delete(orders).where(eq(orders.id, id));",
        "await db.delete(orders).where(inArray(orders.id, req.body.ids));",
        "for (const shopId of req.body.ids) await db.insert(orders).values({ shopId });",
        "await db.insert(orders).values(req.body.ids.map((shopId) => ({ shopId })));",
        "return db.select().from(shops).innerJoin(orders, eq(orders.shopId, shops.id));",
    ),
    (
        "!return (await db.select().from(orders).orderBy(desc(orders.cents)))[0];",
        "return (await db.select().from(orders)).length;",
        "return (await db.select({ all: count() }).from(orders))[0];",
    ),
)

APPLICATIONS = {"sequelize": SEQUELIZE, "typeorm": TYPEORM, "knex": KNEX, "drizzle": DRIZZLE}
