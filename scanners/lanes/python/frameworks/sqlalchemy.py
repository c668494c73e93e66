"""SQLAlchemy, with SQLModel and Flask-SQLAlchemy."""

from collections.abc import Sequence

from scanners.lanes.framework import Framework
from scanners.lanes.orm import Advice, Form, Method, Orm, Role
from scanners.lanes.query_forms import Fetch, Hop, QueryForms, Step, Writing
from scanners.lanes.tables import spelled, words
from scanners.lanes.tree import Call, Name, Node

_HANDLE = (Form.HANDLE,)
_RESULT = (Form.QUERY, Form.MODEL, Form.ROWS)
_FILTER = Method(args=(Role.FILTER,), named=Role.FILTER)
_FROM = Method(args=(Role.TABLE,), on=_HANDLE, anywhere=True)
_ON_TABLE = Method(named=Role.IGNORED, on=(Form.MODEL,), writes=True, plain=True)  # Core's `books.insert()`.
_STATEMENT = (Role.SUBJECT, Role.IGNORED)
_CORE = "sqlalchemy sqlmodel sqlalchemy.sql sqlalchemy.sql.expression"
_LOADERS = {"join": "joinedload", "query": "selectinload", "column": "undefer"}
_MODULES = (
    "sqlalchemy sqlalchemy.sql sqlalchemy.future sqlalchemy.sql.expression sqlmodel sqlalchemy.dialects.postgresql"
)


def _in_any_module(names: str) -> str:
    return " ".join(f"{module}.{name}" for module in _MODULES.split() for name in names.split())


def _on_session(gives: Form | None, *args: Role) -> tuple[Method, ...]:
    """A session is known by what it is given, since few are declared."""
    return tuple(Method(gives, "read", (each, Role.IGNORED), on=_HANDLE, anywhere=True) for each in args)


def _loader_option(path: Sequence[tuple[str, str, bool | None]]) -> str:
    loaders = {False: "joinedload", True: "selectinload", None: "undefer"}
    return f"`.options({'.'.join(f'{loaders[is_many]}({model}.{name})' for model, name, is_many in path)})`"


def _load(paths: Sequence[Sequence[Hop]], writing: Writing) -> list[Step]:
    options = []
    for path in paths:
        # Two options that load one relation in different ways conflict.
        loaders = ["defaultload" if each.is_loaded else _LOADERS[each.how] for each in path]
        loaders[0] = writing.imported("sqlalchemy.orm", loaders[0])
        options.append(".".join(f"{name}({_attribute(hop, writing)})" for name, hop in zip(loaders, path, strict=True)))
    return [Step("options", tuple(options), gathers=True)]


def _attribute(hop: Hop, writing: Writing) -> str:
    name = f"{writing.model(hop.model)}.{hop.name}"
    declared = next((each.type for each in (hop.model.members if hop.model else ()) if each.name == hop.name), None)
    if declared and not declared.name.endswith("Mapped") and writing.is_type_checked:  # As in SQLModel.
        writing.assume(f"the type checker takes `{name}`, which is declared as a plain value")
    if not hop.is_declared:
        writing.assume(f"the mappers are configured by then, since only that makes the backref `{name}`")
    return name


def _is_listed(fetch: Fetch) -> bool:
    """A query or a result that is not made a list is always true, and has no length."""
    return isinstance(fetch.node, Call) and fetch.node.name in ("all", "fetchall", "list", "tuple")


def _execution(fetch: Fetch) -> tuple[Call, Node] | None:
    """The call that hands a statement to a session, and that session. None for a `Query`, which has its own."""
    call = fetch.query.parent if fetch.query else None
    return (call, call.receiver) if isinstance(call, Call) and call.receiver else None


def _is_simple(fetch: Fetch) -> bool:
    """Whether nothing but the statement is given to the session."""
    execution = _execution(fetch)
    return execution is None or len(execution[0].children()) == 2


def _count(fetch: Fetch, writing: Writing) -> str | None:
    if not (fetch.query and _is_listed(fetch) and _is_simple(fetch)):
        return None
    query, execution = writing.source(fetch.query), _execution(fetch)
    if execution is None:
        return f"{query}.count()"
    call, session = execution
    start: Node = fetch.query
    while isinstance(start, Call) and start.receiver and start.name in ("where", "filter", "filter_by"):
        start = start.receiver
    is_plain = isinstance(start, Call) and start.name == "select" and [type(each) for each in start.args] == [Name]
    rows = f"({query}.subquery())"
    if is_plain and isinstance(start, Call):
        rows = f"({start.args[0].text}){query[len(start.text) :]}"
    counting = f"{writing.imported(_CORE, 'select')}({writing.imported(_CORE, 'func')}.count()).select_from{rows}"
    return _answer(counting, call, session, writing)


def _answer(statement: str, call: Call, session: Node, writing: Writing) -> str:
    """Runs it as the call ran its own. Not with `scalar`, whose type lets the answer be None."""
    run, one = ("exec", "one") if call.name == "exec" else ("execute", "scalar_one")
    result = f"{writing.source(session)}.{run}({statement})"
    return f"(await {result}).{one}()" if call.is_awaited else f"{result}.{one}()"


def _exists(fetch: Fetch, writing: Writing) -> str | None:
    if not (fetch.query and _is_listed(fetch) and _is_simple(fetch)):
        return None
    query, execution = writing.source(fetch.query), _execution(fetch)
    if execution is None:
        return f"{query}.first() is not None"
    return _answer(f"{writing.imported(_CORE, 'select')}({query}.exists())", *execution, writing)


def _limit(fetch: Fetch, amount: str, writing: Writing) -> str | None:
    node, query = fetch.node, fetch.query
    if query is None or query is node:
        return None
    source = node.module.source
    return f"{source[node.start : query.end].decode()}.limit({amount}){source[query.end : node.end].decode()}"


ORM = Orm(
    name="SQLAlchemy",
    packages="sqlalchemy sqlmodel",
    reader="sqlalchemy",
    presenters=("templates", "schemas", "graphql"),
    methods=spelled(
        {
            "query": _FROM,
            "select": (_FROM, Method(plain=True, on=(Form.MODEL,))),
            "insert": _ON_TABLE,
            "filter filter_by where": _FILTER,
            "join outerjoin join_from select_from order_by group_by having offset with_for_update union "
            "union_all params execution_options populate_existing yield_per values returning on_conflict_do_nothing "
            "on_conflict_do_update add_columns with_parent": Method(named=Role.IGNORED),
            "with_entities with_only_columns": Method(plain=True),
            "distinct": Method(named=Role.IGNORED, is_distinct=True),
            "options": Method(args=(Role.LOAD,), anywhere=True, needs_loader=True),
            "limit": Method(args=(Role.LIMIT,)),
            "slice": Method(limit="page"),
            "subquery cte exists scalar_subquery label": Method(None),
            "execute": (
                Method(Form.ROWS, "read", _STATEMENT, on=_HANDLE, anywhere=True),
                *_on_session(None, Role.SQL),
            ),
            "exec stream stream_scalars": _on_session(Form.ROWS, Role.SUBJECT),
            "scalars": (Method(Form.ROWS, on=(Form.ROWS,)), *_on_session(Form.ROWS, Role.SUBJECT)),
            "unique fetchall tuples": Method(Form.ROWS, on=(Form.ROWS,)),
            "mappings": Method(Form.ROWS, on=(Form.ROWS,), plain=True),
            "all": (Method(Form.ROWS, on=(Form.ROWS,)), Method(Form.ROWS, "read")),
            "first": (Method(Form.ROW, on=(Form.ROWS,), fetches_all=True), Method(Form.ROW, "read")),
            "one one_or_none scalar_one scalar_one_or_none first_or_404 one_or_404 fetchone": (
                Method(Form.ROW, on=(Form.ROWS,)),
                Method(Form.ROW, "read"),
            ),
            "scalar": (
                Method(Form.ROW, on=(Form.ROWS,)),
                Method(Form.ROW, "read"),
                *_on_session(Form.ROW, Role.SUBJECT),
            ),
            "get get_one get_or_404": (
                Method(Form.ROW, "read", (Role.KEY,)),
                Method(Form.ROW, "read", (Role.TABLE, Role.KEY), on=_HANDLE, anywhere=True),
            ),
            "count": Method(None, "read"),
            "update delete": (Method(None, "write", named=Role.IGNORED, on=(Form.QUERY,)), _ON_TABLE),
            "paginate": (
                Method(Form.ROWS, "read", limit="page"),
                Method(Form.ROWS, "read", _STATEMENT, limit="page", on=_HANDLE, anywhere=True),
            ),
            "merge refresh": Method(Form.ROW, "read", _STATEMENT, on=_HANDLE, anywhere=True),
            "commit": Method(None, "write", on=_HANDLE, anywhere=True),
            "flush": Method(None, "write", on=_HANDLE),
        }
    ),
    attributes={
        "query": Method(on=(Form.MODEL,)),
        "__table__": Method(Form.MODEL, on=(Form.MODEL,)),
        "session": Method(Form.HANDLE, on=_HANDLE),
        "items": Method(Form.ROWS, on=(Form.ROWS,)),
    },
    functions=spelled(
        {
            _in_any_module("select"): Method(args=(Role.TABLE,)),
            _in_any_module("insert update delete"): Method(args=(Role.TABLE,), writes=True, plain=True),
            _in_any_module("text"): Method(args=(Role.SQL,), plain=True),
            "paginate_sqlalchemy.SqlalchemyOrmPage": Method(Form.ROWS, "read", _STATEMENT, limit="page"),
            "fastapi_pagination.ext.sqlalchemy.paginate fastapi_pagination.ext.sqlmodel.paginate": Method(
                Form.ROWS, "read", (Role.IGNORED, Role.SUBJECT), limit="page"
            ),
        }
    ),
    types={
        **spelled({"Session AsyncSession SQLAlchemy scoped_session Connection AsyncConnection": Form.HANDLE}),
        "Query": Form.QUERY,
        "Select": Form.QUERY,
    },
    options={"options": Role.LOAD, "per_page": Role.LIMIT, "items_per_page": Role.LIMIT},
    alternatives=words("or_ not_"),
    key_lists=words("in_"),
    loaders=spelled(
        {
            "joinedload selectinload subqueryload contains_eager immediateload noload raiseload": Role.LOAD,
            "defaultload lazyload Load": Role.TABLE,
            "load_only": Role.ONLY,
            "defer": Role.DEFER,
            "undefer undefer_group": Role.UNDEFER,
            "options": Role.OPTIONS,
        }
    ),
    text_method="__str__",
    probes=words("hasattr"),
    knows_parent=True,
    has_identity_map=True,
    defers_columns=True,
    expiring=words("commit"),
    keeps_rows=r"expire_on_commit\W+False",
    in_process=r"sqlite(\+\w+)?://",
    over_network=r"(?i)psycopg|asyncpg|postgres|mysql|mariadb|mssql|oracle",
    advice=Advice(
        spell=_loader_option,
        batch_read="one `in_()` filter, a join or a grouped query",
        batch_write="one `update()` or `insert()` for all the rows, and one commit after the loop",
        count="`select(func.count())`",
        exists="`select(exists())`",
        aggregate="an aggregate of `func`",
        limit="`.limit(...)`",
        filter="`.where(...)`",
        test="count the engine's `before_cursor_execute` events",
        recording="sql = []\n"
        'event.listen(engine, "before_cursor_execute", lambda *call: sql.append(call[2]))\n'
        "exercise()",
    ),
    forms=QueryForms(
        load=_load,
        count=_count,
        exists=_exists,
        limit=_limit,
        no_join=words("group_by distinct with_for_update"),
        no_load=words(
            "union union_all with_entities with_only_columns add_columns from_statement lazyload raiseload noload"
        ),
        no_reduction=words("join outerjoin join_from unique with_for_update union_all"),
    ),
)

FRAMEWORK = Framework(
    packages=words("sqlalchemy sqlmodel flask_sqlalchemy advanced_alchemy"),
    queries=r"\.(filter_by|scalars|exec)\(\)$|\.(execute|exec)\(\)\.(all|mappings|unique)\(\)$",
    lookups=r"\.(one_or_none|scalar|scalar_one|scalar_one_or_none|get_or_404|first_or_404)\(\)$",
    query_steps=words("filter_by outerjoin options scalars unique mappings exec yield_per"),
    model=r"\b(DeclarativeBase|SQLModel|declarative_base|Base)$",
    to_many=r"[lL]ist\[.*relationship\(",
    to_one=r"relationship\(",
    orm=ORM,
)
