"""JDBC, with Spring's templates and the annotated interfaces of Jdbi and MyBatis."""

from scanners.lanes.framework import Framework
from scanners.lanes.orm import Advice, Form, Method, Orm, Role
from scanners.lanes.tables import spelled, words

_HANDLE = (Form.HANDLE,)
_BOTH = (Form.HANDLE, Form.QUERY)
_SQL = (Role.SQL, Role.IGNORED)

ORM = Orm(
    name="JDBC",
    packages="java.sql jdbc jdbi",
    reader="migrations",
    presenters=("declared_queries",),
    methods=spelled(
        {
            "prepareStatement prepareCall sql createQuery createUpdate": Method(args=_SQL, on=_HANDLE, anywhere=True),
            "createStatement": Method(Form.HANDLE, on=_HANDLE),
            "param params bind bindBean bindList mapTo mapToBean": Method(on=(Form.QUERY,)),
            "query queryForList queryForStream executeQuery list": Method(
                Form.ROWS, "read", _SQL, on=_BOTH, anywhere=True
            ),
            "queryForObject queryForMap execute one findOne": Method(None, "read", _SQL, on=_BOTH, anywhere=True),
            "update executeUpdate": Method(None, "write", _SQL, on=_BOTH, anywhere=True),
        }
    ),
    types={
        **spelled({"Connection Statement JdbcTemplate NamedParameterJdbcTemplate JdbcClient Handle": Form.HANDLE}),
        "PreparedStatement": Form.QUERY,
    },
    builds_in_place=True,
    advice=Advice(
        batch_read="a join, or one query with `IN`",
        batch_write="`addBatch` with one `executeBatch`, or `batchUpdate`",
        test="count the statements with a proxy of the `DataSource`",
        recording="var recorded = ProxyDataSourceBuilder.create(dataSource) // From datasource-proxy.\n"
        "    .afterQuery((run, queries) -> queries.forEach(each -> sql.add(each.getQuery()))).build();\n"
        "exercise(recorded);",
    ),
)

FRAMEWORK = Framework(packages=words("java.sql org.springframework.jdbc org.jdbi org.apache.ibatis"), orm=ORM)
