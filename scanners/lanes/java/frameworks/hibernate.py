"""How JPA's entity manager and Spring Data's repositories query."""

from scanners.lanes.framework import Framework
from scanners.lanes.orm import Advice, Form, Method, Orm, Role
from scanners.lanes.tables import spelled, words

_HANDLE = (Form.HANDLE,)
_NONE = Role.IGNORED

ORM = Orm(
    name="JPA",
    packages="persistence hibernate springframework micronaut",
    reader="jpa",
    presenters=("declared_queries",),
    methods=spelled(
        {
            "findAll": (Method(Form.ROWS, "read", arity=0), Method(Form.ROWS, "read", narrows=True, limit="some")),
            "findAllById": Method(Form.ROWS, "read", (Role.KEYS,)),
            "findById findByIdOrNull findOne": Method(Form.ROW, "read", (Role.KEY,)),
            "count exists existsById": Method(None, "read"),
            "save delete": Method(None, "write", hooks=True, awaits_flush=True),
            "saveAndFlush deleteById": Method(None, "write", hooks=True),
            "saveAll saveAllAndFlush deleteAll deleteAllById deleteAllInBatch deleteAllByIdInBatch": Method(
                None, "write", (Role.KEYS,)
            ),
            "flush": Method(None, "write", on=(Form.MODEL, Form.HANDLE)),
            "find get": Method(Form.ROW, "read", (Role.TABLE, Role.KEY), on=_HANDLE),
            "refresh": Method(None, "read", on=_HANDLE),
            "createQuery createSelectionQuery createNativeQuery": Method(args=(Role.SQL, _NONE), on=_HANDLE),
            "createNamedQuery": Method(on=_HANDLE, loads=("*",), narrows=True),
            "setParameter setFirstResult setLockMode": Method(),
            "setHint": Method(loads=("*",)),
            "setMaxResults": (Method(args=(Role.LIMIT,)), Method(on=(Form.ROWS,), limit="page")),
            "getResultList getResultStream list": Method(Form.ROWS, "read", on=(Form.QUERY,)),
            "getSingleResult getSingleResultOrNull uniqueResult": Method(Form.ROW, "read", on=(Form.QUERY,)),
            "executeUpdate": Method(None, "write", on=(Form.QUERY,)),
        }
    ),
    types={
        **spelled({"EntityManager Session": Form.HANDLE}),
        **dict.fromkeys(
            (f"{each}Repository" for each in ("", "Jpa", "Crud", "ListCrud", "PagingAndSorting")), Form.MODEL
        ),
    },
    knows_parent=True,
    has_identity_map=True,
    has_proxies=True,
    builds_in_place=True,
    written_loads=r'(?i:fetch)(?: *[" +\n\t]*[\w.]+\.|\([^)]*?){name}\b'
    r"|(?:attributePaths|AttributeNode)[^)]*\b{name}\b",
    unit_of_work=r"\bTransactional\b",
    probes=words("isInitialized isLoaded"),
    advice=Advice(
        load_one='`@EntityGraph(attributePaths = "{path}")` or a `join fetch`',
        load_many='`@EntityGraph(attributePaths = "{path}")`, or for a page `@BatchSize`,',
        batch_read="one `findAllById` or `findBy…In`, or a `join fetch`",
        batch_write="`saveAll` with JDBC batching, or one `@Modifying` query",
        count="a `countBy…` method",
        exists="an `existsBy…` method",
        aggregate="a `@Query` with the aggregate",
        limit="`findTop…` or a `Pageable`",
        filter="a `findBy…` method",
        test="compare Hibernate's `Statistics.getPrepareStatementCount()`",
        recording="var session = sessionFactory.withOptions()\n"
        "    .statementInspector(each -> { sql.add(each); return each; });\n"
        "exercise(session.openSession());",
    ),
)

FRAMEWORK = Framework(
    packages=words(
        "jakarta.persistence javax.persistence org.hibernate org.springframework.data spring-boot-starter-data-jpa "
        "io.quarkus.hibernate io.micronaut.data"
    ),
    orm=ORM,
)
