"""Prisma."""

from scanners.lanes.framework import Framework
from scanners.lanes.orm import Advice, Form, Method, Orm, Role
from scanners.lanes.tables import spelled, words

_OPTIONS = (Role.OPTIONS,)
_CLIENT = (Form.HANDLE,)
_SQL = (Role.SQL, Role.IGNORED)

ORM = Orm(
    name="Prisma",
    reader="prisma",
    presenters=("resolvers",),
    methods=spelled(
        {
            "findMany": Method(Form.ROWS, "read", _OPTIONS),
            "findUnique findUniqueOrThrow": Method(Form.ROW, "read", _OPTIONS, shares_tick=True),
            "findFirst findFirstOrThrow": Method(Form.ROW, "read", _OPTIONS),
            "count aggregate groupBy findRaw aggregateRaw": Method(None, "read", _OPTIONS),
            "create update upsert delete": Method(Form.ROW, "write", _OPTIONS),
            "createMany createManyAndReturn": Method(None, "write", _OPTIONS, is_bulk=True),
            "updateMany updateManyAndReturn deleteMany": Method(None, "write", _OPTIONS),
            "$queryRaw $queryRawUnsafe $queryRawTyped": Method(Form.ROWS, "read", _SQL, on=_CLIENT, anywhere=True),
            "$executeRaw $executeRawUnsafe": Method(None, "write", _SQL, on=_CLIENT, anywhere=True),
            "$extends $primary $replica": Method(Form.HANDLE, on=_CLIENT),
        }
    ),
    types=spelled({"PrismaClient TransactionClient": Form.HANDLE}),
    options={"where": Role.FILTER, "take": Role.LIMIT, "data": Role.DATA, "distinct": Role.GROUP},
    key_lists=words("in hasSome"),
    equalities=words("equals"),
    transactions=words("$transaction"),
    own_names=spelled(
        {
            "findMany findUnique findUniqueOrThrow findFirstOrThrow createManyAndReturn": Form.MODEL,
            "$queryRaw $queryRawUnsafe $executeRaw $executeRawUnsafe": Form.HANDLE,
        }
    ),
    filters_are_records=True,
    in_process=r"(?i)adapter-(better-sqlite3|libsql)",
    over_network=r"adapter-(pg|neon|mariadb|mssql|planetscale)",
    advice=Advice(
        batch_read="`include` on the list's query, or one `findMany` or `groupBy` with `{ in: ids }`",
        batch_write="one `createMany`, or an `updateMany` or `deleteMany` with `{ in: ids }`",
        count="`count()`",
        exists="`findFirst({ select: { id: true } })`",
        aggregate="`aggregate()`",
        limit="`take`",
        filter="`where`",
        test='count the events of `prisma.$on("query", ...)`',
        recording='// The client needs log: [{ emit: "event", level: "query" }].\n'
        'prisma.$on("query", (event) => sql.push(event.query));',
    ),
)

FRAMEWORK = Framework(
    packages=words("prisma @prisma/client"),
    orm=ORM,
    queries=r"\.(\$queryRaw|\$queryRawUnsafe)\(\)$|\b(prisma\w*|db|tx)\.\w+\.groupBy\(\)$",
    lookups=r"\.findUnique(Or\w+)?\(\)$",
    cursor_options=words("cursor"),
)
