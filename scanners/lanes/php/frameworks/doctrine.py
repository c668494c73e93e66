"""Doctrine's ORM, with its connection."""

from scanners.lanes.framework import Framework
from scanners.lanes.orm import Advice, Form, Method, Orm, Role
from scanners.lanes.tables import spelled, words

_HANDLE = (Form.HANDLE,)
_SQL = (Role.SQL, Role.IGNORED)

ORM = Orm(
    name="Doctrine",
    packages="doctrine",
    reader="doctrine",
    methods=spelled(
        {
            "getRepository": Method(Form.MODEL, args=(Role.TABLE,), on=_HANDLE, anywhere=True),
            "getEntityManager getManager getConnection": Method(Form.HANDLE, on=(Form.HANDLE, Form.MODEL)),
            "find": (
                Method(Form.ROW, "read", (Role.KEY,)),
                Method(Form.ROW, "read", (Role.TABLE, Role.KEY), on=_HANDLE),
            ),
            "findAll": Method(Form.ROWS, "read"),
            "findBy": Method(Form.ROWS, "read", (Role.FILTER, Role.IGNORED)),
            "findOneBy": Method(Form.ROW, "read", (Role.FILTER, Role.IGNORED)),
            "count": Method(None, "read", on=(Form.MODEL,)),
            "createQueryBuilder": Method(on=(Form.HANDLE, Form.MODEL)),
            "createQuery": Method(args=_SQL, on=_HANDLE),
            "from": Method(args=(Role.TABLE, Role.IGNORED)),
            "select addSelect": Method(args=(Role.COLUMNS,)),
            "join leftJoin innerJoin": Method(args=(Role.LOAD_JOINED, Role.IGNORED)),
            "where andWhere orWhere having": Method(named=Role.IGNORED, narrows=True),
            "setParameter setParameters orderBy addOrderBy setFirstResult distinct getQuery": Method(),
            "groupBy": Method(args=(Role.GROUP,)),
            "setMaxResults": Method(args=(Role.LIMIT,)),
            "update delete": Method(on=(Form.QUERY,), writes=True),
            "getResult execute toIterable": Method(Form.ROWS, "read"),
            "getArrayResult getScalarResult getSingleColumnResult": Method(Form.ROWS, "read", plain=True),
            "getOneOrNullResult getSingleResult": Method(Form.ROW, "read"),
            "getSingleScalarResult": Method(None, "read"),
            "flush": Method(None, "write", on=_HANDLE),
            "refresh": Method(None, "read", on=_HANDLE),
            "executeQuery executeStatement fetchOne fetchAssociative fetchAllAssociative fetchFirstColumn": Method(
                None, "read", _SQL, on=_HANDLE, anywhere=True
            ),
        }
    ),
    patterns={r"^findOneBy\w+$": Method(Form.ROW, "read"), r"^findBy\w+$": Method(Form.ROWS, "read", narrows=True)},
    types={
        **spelled({"EntityManager EntityManagerInterface ObjectManager ManagerRegistry Connection": Form.HANDLE}),
        **spelled({"ServiceEntityRepository EntityRepository ObjectRepository": Form.MODEL}),
    },
    options={"limit": Role.LIMIT},
    knows_parent=True,
    has_identity_map=True,
    has_proxies=True,
    filters_are_records=True,
    matches_bare_lists=True,
    builds_in_place=True,
    probes=words("isInitialized"),
    advice=Advice(
        load_one="a fetch join of `{path}` (`leftJoin` with `addSelect`)",
        load_many="a fetch join of `{path}` (`leftJoin` with `addSelect`)",
        batch_read="one `findBy` with the list of ids, or a fetch join",
        batch_write="one `flush()` after the loop, or a DQL `UPDATE`",
        count="the repository's `count()`",
        exists="`findOneBy`",
        aggregate="a DQL aggregate",
        limit="`setMaxResults`",
        filter="`findBy` or `andWhere`",
        test="compare the profiler's `getQueryCount()`",
        recording="$log = static::getContainer()->get('doctrine.debug_data_holder');\n"
        "$log->reset();\n"
        "$this->exercise();\n"
        "$sql = array_column($log->getData()['default'] ?? [], 'sql');",
    ),
)

FRAMEWORK = Framework(packages=words("doctrine/orm Doctrine.ORM"), orm=ORM)
