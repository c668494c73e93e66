from tests.scanners.schema.readers.script_apps import assert_app
from tests.scanners.schema.readers.test_prisma import MODELS

SCHEMA = {"schema.graphql": "type Query {\n  shops: [Shop!]!\n  viewer: Viewer\n}\n"}


def test_a_resolver_map():
    report = assert_app(
        "graphql dataloader @prisma/client",
        {**MODELS, **SCHEMA},
        """
        import DataLoader from "dataloader";
        import { prisma } from "./db";
        const loader = (context) =>
          (context.loader ??= new DataLoader((ids) => prisma.order.findMany({ where: { id: { in: ids } } })));
        export const resolvers = {
          Query: { shops: () => prisma.shop.findMany() },
          Viewer: { orders: () => prisma.order.findMany() },
          Shop: {
            unpaid: (shop) => prisma.order.count({ where: { shopId: shop.id } }), // want DB-1 unconfirmed
            orders: (shop) => prisma.shop.findUnique({ where: { id: shop.id } }).orders(),
            latest: (shop, args, context) => loader(context).load(shop.latestId),
          },
        };
    """,
    )
    assert "for each `Shop` in a list" in report.shown[0].message


def test_resolver_classes():
    assert_app(
        "graphql @nestjs/graphql @prisma/client",
        MODELS,
        """
        import { Parent, Query, ResolveField, Resolver } from "@nestjs/graphql";
        import { Database } from "./db";
        @Resolver(() => Order)
        export class Orders {
          constructor(private db: Database) {}
          @Query(() => [Order])
          orders() { return this.db.order.findMany(); }
          @ResolveField()
          shop(@Parent() { id }) { return this.db.shop.findFirst({ where: { id } }); } // want DB-1 unconfirmed
        }
    """,
    )
