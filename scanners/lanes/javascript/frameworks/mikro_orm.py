"""MikroORM."""

from dataclasses import replace

from scanners.lanes.framework import Framework
from scanners.lanes.orm import Advice, Form, Method, Orm, Role
from scanners.lanes.tables import spelled, words

_MANAGER = (Form.HANDLE,)
_REPOSITORY = (Form.MODEL,)
_BUILDER = (Form.QUERY,)
_FIND = (Role.FILTER, Role.OPTIONS)
_PACKAGES = ("core", "postgresql", "mysql", "mariadb", "sqlite", "better-sqlite", "libsql", "mongodb")
_NEW = (Role.DATA, Role.IGNORED)


def _on_either(method: Method) -> tuple[Method, Method]:
    """The entity manager has each of a repository's methods, with the entity as a further, first argument."""
    return replace(method, on=_REPOSITORY), replace(method, args=(Role.TABLE, *method.args), on=_MANAGER, anywhere=True)


ORM = Orm(
    name="MikroORM",
    packages="mikro-orm",
    reader="mikro_orm",
    presenters=("resolvers",),
    methods=spelled(
        {
            "find": _on_either(Method(Form.ROWS, "read", _FIND)),
            "findAll": _on_either(Method(Form.ROWS, "read", (Role.OPTIONS,))),
            "findAndCount": _on_either(Method(Form.ROWS, "read", _FIND, inside=0)),
            "findByCursor": _on_either(Method(Form.ROWS, "read", _FIND, limit="page", inside="items")),
            "findOne findOneOrFail": _on_either(Method(Form.ROW, "read", _FIND)),
            "count": _on_either(Method(None, "read", _FIND)),
            "nativeUpdate nativeDelete": _on_either(Method(None, "write", (Role.FILTER, Role.IGNORED))),
            "insert nativeInsert upsert": _on_either(Method(None, "write", _NEW)),
            "insertMany upsertMany": _on_either(Method(None, "write", _NEW, is_bulk=True)),
            "persistAndFlush removeAndFlush": Method(None, "write", (Role.SUBJECT,), on=(*_MANAGER, *_REPOSITORY)),
            "flush": Method(None, "write", on=(*_MANAGER, *_REPOSITORY)),
            "refresh": Method(None, "read", (Role.SUBJECT, Role.IGNORED), on=_MANAGER),
            "populate": Method(
                None, "read", (Role.SUBJECT, Role.LOAD, Role.IGNORED), on=(*_MANAGER, *_REPOSITORY), in_place=True
            ),
            "load loadOrFail": tuple(Method(each, "read", on=(each,), cached=True) for each in (Form.ROW, Form.ROWS)),
            "loadItems": Method(Form.ROWS, "read", on=(Form.ROWS,), cached=True),
            "loadCount loadProperty": Method(None, "read", on=(Form.ROW, Form.ROWS), cached=True),
            "init matching": Method(Form.ROWS, "read", (Role.OPTIONS,), on=(Form.ROWS,)),
            "getRepository repo": Method(Form.MODEL, args=(Role.TABLE,), on=_MANAGER, anywhere=True),
            "fork persist remove getEntityManager": Method(Form.HANDLE, on=(*_MANAGER, *_REPOSITORY)),
            "createQueryBuilder qb": _on_either(Method(args=(Role.IGNORED,))),
            "where andWhere orWhere": Method(args=(Role.FILTER,), on=_BUILDER),
            "limit": Method(args=(Role.LIMIT, Role.IGNORED), on=_BUILDER),
            "leftJoinAndSelect joinAndSelect": Method(args=(Role.LOAD_JOINED, Role.IGNORED), on=_BUILDER),
            "select orderBy offset join leftJoin": Method(on=_BUILDER),
            "update delete": Method(on=_BUILDER, writes=True),
            "getResult getResultList": Method(Form.ROWS, "read", on=_BUILDER),
            "getSingleResult": Method(Form.ROW, "read", on=_BUILDER),
            "getCount": Method(None, "read", on=_BUILDER),
            "execute": (Method(None, "read", on=_BUILDER), Method(None, "read", (Role.SQL, Role.IGNORED), on=_MANAGER)),
        }
    ),
    attributes={"em": Method(Form.HANDLE, on=(*_MANAGER, *_REPOSITORY))},
    functions=spelled({f"@mikro-orm/{each}.MikroORM.init": Method(Form.HANDLE) for each in _PACKAGES}),
    types=spelled({"EntityManager SqlEntityManager MikroORM": Form.HANDLE, "EntityRepository": Form.MODEL}),
    options={"where": Role.FILTER, "limit": Role.LIMIT, "populate": Role.LOAD, "fields": Role.LOAD},
    key_lists=words("$in"),
    equalities=words("$eq"),
    transactions=words("transactional"),
    filters_are_records=True,
    matches_bare_lists=True,
    builds_in_place=True,
    has_identity_map=True,
    probes=words("isInitialized"),
    batches_loads=r"\bdataloader: *(true|DataloaderType\.(ALL|REFERENCE|COLLECTION))",
    in_process=r"@mikro-orm/(better-sqlite|sqlite|libsql)",
    over_network=r"@mikro-orm/(postgresql|mysql|mariadb|mssql|mongodb)",
    advice=Advice(
        load_one='`populate: ["{path}"]`',
        load_many='`populate: ["{path}"]`',
        batch_read="`populate` on the list's query, or one `find` with `{ $in: ids }`",
        batch_write="one `flush()` after the loop, or `upsertMany` or `nativeUpdate` for all the rows",
        count="`em.count()`",
        exists="`em.findOne()`",
        aggregate="an aggregate in a query builder",
        limit="`limit`",
        filter="a condition of `find`",
        test='count the calls of the `logger` with `debug: ["query"]`',
        recording="orm.config.getLogger().logQuery = ({ query }) => sql.push(query);",
    ),
)

FRAMEWORK = Framework(
    packages=words("@mikro-orm"),
    orm=ORM,
    queries=r"\.(getResultList|loadItems)\(\)$",
    removals=r"\.flush\(\)$",
    model=r"\b(BaseEntity|Entity(\(\))?)$",
    to_many=r"@(OneToMany|ManyToMany)\b",
    to_one=r"@(ManyToOne|OneToOne)\b",
    writes=r"\.nativeUpdate\(\)$",
)
