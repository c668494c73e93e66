from tests.scanners.schema.readers.script_apps import assert_app

TYPEORM = {
    "entities.ts": """
        import { BeforeUpdate, Column, DataSource, Entity, ManyToOne, OneToMany, PrimaryColumn } from "typeorm";
        @Entity()
        export class Shop {
          @PrimaryColumn() id: number;
          @OneToMany(() => Order, (order) => order.shop) orders: Promise<Order[]>;
          @BeforeUpdate() stamp() {}
        }
        @Entity()
        export class Order {
          @PrimaryColumn() id: number;
          @Column() paid: boolean;
          @ManyToOne(() => Shop, (shop) => shop.orders) shop: Promise<Shop>;
        }
        export const source = new DataSource({ type: "postgres" });
    """
}
MIKRO_ORM = {
    "entities.ts": """
        import { Collection, Entity, ManyToOne, MikroORM, OneToMany, PrimaryKey, Ref } from "@mikro-orm/core";
        @Entity()
        export class Shop {
          @PrimaryKey() id: number;
          @OneToMany(() => Order, (order) => order.shop) orders = new Collection<Order>(this);
        }
        @Entity()
        export class Order {
          @PrimaryKey() id: number;
          @ManyToOne(() => Shop, { ref: true }) shop: Ref<Shop>;
        }
        export const orm = await MikroORM.init();
    """
}


def test_typeorm_repositories_that_nest_injects():
    assert_app(
        "typeorm @nestjs/common",
        TYPEORM,
        """
        import { Controller, Body, Get, Post } from "@nestjs/common";
        import { InjectRepository } from "@nestjs/typeorm";
        import { In, Repository } from "typeorm";
        import { Order, Shop } from "./entities";
        interface Store { pay(id: number): Promise<void> }
        class OrderStore extends Repository<Order> implements Store {
          async pay(id: number) { await this.update(id, { paid: true }); }
        }
        @Controller("orders")
        export class Orders {
          constructor(@InjectRepository(Order) private orders, private shops: Repository<Shop>, private store: Store) {}
          @Get()
          async list(@Body() ids: number[]) {
            const orders = await this.orders.findBy({ id: In(ids) });
            return Promise.all(orders.map((order) => order.shop)); // want DB-2
          }
          @Post("pay")
          async pay(@Body() ids: number[]) {
            for (const id of ids) await this.store.pay(id); // want DB-1
          }
          @Post("touch")
          async touch() {
            for (const shop of await this.shops.find()) await this.shops.save(shop); // want DB-1 unconfirmed
          }
        }
    """,
    )


def test_typeorm_builders_and_transactions():
    report = assert_app(
        "typeorm",
        TYPEORM,
        """
        import { Order, Shop, source } from "./entities";
        app.get("/joined", async (req, res) => {
          const query = source.getRepository(Order).createQueryBuilder("o");
          query.leftJoinAndSelect("o.shop", "s");
          for (const order of await query.getMany()) {
            const shop = await order.shop;
            console.log(await shop.orders); // want DB-2
          }
        });
        app.post("/pay", (req, res) => source.transaction(async (manager) => {
          for (const id of req.body.ids) {
            await manager.createQueryBuilder().update(Order).where("id = :id", { id }).execute(); // want DB-1
          }
        }));
    """,
    )
    assert any("`relations: { shop: { orders: true } }`" in each.fix.text for each in report.shown)


def test_the_key_of_a_joined_table_does_not_pick_one_row():
    assert_app(
        "typeorm",
        TYPEORM,
        """
        import { Order, source } from "./entities";
        const orders = source.getRepository(Order);
        app.post("/pay", async (req, res) => {
          const ofShop = await orders.createQueryBuilder("o").innerJoin("o.shop", "s").where("s.id = :id").getMany();
          for (const order of ofShop) await orders.countBy({ id: order.id }); // want DB-1
          const one = await orders.createQueryBuilder("o").innerJoin("o.shop", "s").where("o.id = :id").getMany();
          for (const order of one) await orders.countBy({ id: order.id });
        });
    """,
    )


def test_typeorm_calls_that_only_look_like_many_rows():
    assert_app(
        "typeorm",
        TYPEORM,
        """
        import { Order, Shop, source } from "./entities";
        const orders = source.getRepository(Order);
        const narrowed = (key) => restrict(orders.createQueryBuilder("o"), key);
        function restrict(query, key) { return query.andWhere(conditionFor(key)); }
        app.post("/orders", async (req, res) => {
          res.write(await narrowed(req.params.key).getOne());
          res.write(await orders.createQueryBuilder("o").getOne()); // want DB-3
          await source.manager.save([new Shop(), ...req.body.ids.map((id) => new Order(id))]);
          await source.manager.save([...(await orders.find())]); // want DB-1
        });
        app.post("/checks", async (req, res) => {
          for (let at = 0; at < req.body.ids.length; at++) if (!(await orders.findOneBy({ id: at }))) break;
          for (let at = 0; at < req.body.ids.length; at++) await orders.findOneBy({ id: at }); // want DB-1
        });
    """,
    )


def test_mikro_orm_loads_only_when_asked_and_writes_when_flushed():
    assert_app(
        "@mikro-orm/core",
        MIKRO_ORM,
        """
        import { Order, Shop, orm } from "./entities";
        app.get("/shops", async (req, res) => {
          for (const shop of await orm.em.find(Shop, {})) await shop.orders.loadItems(); // want DB-2
          for (const shop of await orm.em.find(Shop, {}, { populate: ["orders"] })) await shop.orders.loadItems();
          for (const order of await orm.em.findAll(Order)) console.log(order.shop.id);
          for (const order of await orm.em.findAll(Order)) await order.shop.load(); // want DB-2
        });
        app.post("/orders", async (req, res) => {
          const em = orm.em.fork();
          for (const each of req.body.orders) em.persist(em.create(Order, each));
          await em.flush();
          for (const each of req.body.orders) await em.persistAndFlush(new Order(each)); // want DB-1
        });
    """,
    )
