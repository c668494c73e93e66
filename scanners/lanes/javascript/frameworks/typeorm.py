"""TypeORM."""

from collections.abc import Sequence
from dataclasses import replace

from scanners.lanes.framework import Framework
from scanners.lanes.javascript.query_forms import awaiting, called_with, steps_in, with_option, written_options
from scanners.lanes.orm import Advice, Form, Method, Orm, Role
from scanners.lanes.query_forms import Fetch, Hop, Option, QueryForms, Writing
from scanners.lanes.tables import spelled, words
from scanners.lanes.tree import Call

_MANAGER = (Form.HANDLE,)
_REPOSITORY = (Form.MODEL,)
_BUILDER = (Form.QUERY,)


def _on_either(method: Method) -> tuple[Method, Method]:
    """The entity manager has each of a repository's methods, with the entity as a further, first argument."""
    return replace(method, on=_REPOSITORY), replace(method, args=(Role.TABLE, *method.args), on=_MANAGER, anywhere=True)


def _of_entities(method: Method, anywhere: bool) -> tuple[Method, ...]:
    """These take an entity or a list of them, and may be an entity's own."""
    return (
        replace(method, args=(Role.DATA, Role.IGNORED), on=(Form.MODEL, Form.ROW)),
        replace(method, args=(Role.SUBJECT, Role.DATA), on=_MANAGER, anywhere=anywhere),
    )


def _relations_option(path: Sequence[tuple[str, str, bool | None]]) -> str:
    nested = "true"
    for _, name, _ in reversed(path):
        nested = f"{{ {name}: {nested} }}"
    return f"`relations: {nested}`"


def _relations(paths: Sequence[Sequence[Hop]]) -> str:
    names = dict.fromkeys(path[0].name for path in paths if path)
    below = {name: [path[1:] for path in paths if len(path) > 1 and path[0].name == name] for name in names}
    return f"{{ {', '.join(f'{name}: {_relations(rest)}' for name, rest in below.items())} }}" if names else "true"


def _load(paths: Sequence[Sequence[Hop]], writing: Writing) -> list[Option]:
    many = dict.fromkeys(f"`{hop.name}`" for path in paths for hop in path if hop.how == "query")
    for name in many:
        writing.assume(f"the order of {name} does not matter: a join may change it")
    if len(many) > 1:
        writing.assume(f"each row has few {' and '.join(many)}, since the join multiplies them")
    return [Option("relations", _relations(paths))]


_NARROWING = words("where withDeleted")
_SHAPING = words("order select")  # They do not change which rows there are.
_PLAIN_STEPS = words("where andWhere orWhere orderBy addOrderBy setParameter setParameters withDeleted")


def _built(fetch: Fetch, *endings: str) -> Call | None:
    """The builder that the fetch runs, if it is written out there and only filters and sorts one table."""
    steps = list(steps_in(fetch.node))
    names = [each.name for each in steps]
    is_plain = "createQueryBuilder" in names and _PLAIN_STEPS.issuperset(names[1 : names.index("createQueryBuilder")])
    return steps[1] if is_plain and names[0] in endings else None


def _count(fetch: Fetch, writing: Writing) -> str | None:
    call = fetch.node
    if builder := _built(fetch, "getMany"):
        return awaiting(fetch, _ending(fetch, builder, "getCount()"))
    if isinstance(call, Call) and call.name == "findBy" and call.receiver and len(call.args) == 1:
        return awaiting(fetch, f"{writing.source(call.receiver)}.countBy({call.args[0].text})")
    options = written_options(fetch, "find", _NARROWING | _SHAPING)
    if options is None:
        return None
    return called_with(fetch, "count", [each.text for each in options if each.name in _NARROWING], writing)


def _ending(fetch: Fetch, builder: Call, *steps: str) -> str:
    """The builder with other last steps, each laid out as the one that it has."""
    assert isinstance(fetch.node, Call)
    gap = builder.module.source[builder.end : fetch.node.callee.end].decode().removesuffix(fetch.node.name)
    return builder.text + "".join(gap + each for each in steps)


def _limit(fetch: Fetch, amount: str, writing: Writing) -> str | None:
    if isinstance(fetch.node, Call) and (builder := _built(fetch, "getMany", "getOne", "getOneOrFail")):
        return awaiting(fetch, _ending(fetch, builder, f"limit({amount})", f"{fetch.node.name}()"))
    # With eager relations, `take` needs the key among the columns.
    options = written_options(fetch, "find", _NARROWING | {"order"})
    return None if options is None else with_option(fetch, options, f"take: {amount}")


_FIND, _WHERE = (Role.OPTIONS,), (Role.FILTER, Role.IGNORED)

ORM = Orm(
    name="TypeORM",
    packages="typeorm",
    reader="typeorm",
    presenters=("resolvers", "row_by_row"),
    methods=spelled(
        {
            "find": _on_either(Method(Form.ROWS, "read", _FIND)),
            "findBy": _on_either(Method(Form.ROWS, "read", _WHERE)),
            "findByIds": _on_either(Method(Form.ROWS, "read", (Role.KEYS, Role.OPTIONS))),
            "findAndCount": _on_either(Method(Form.ROWS, "read", _FIND, inside=0)),
            "findAndCountBy": _on_either(Method(Form.ROWS, "read", _WHERE, inside=0)),
            "findOne findOneOrFail": _on_either(Method(Form.ROW, "read", _FIND)),
            "findOneBy findOneByOrFail findOneById": _on_either(Method(Form.ROW, "read", _WHERE)),
            "count exist exists": _on_either(Method(None, "read", _FIND)),
            "countBy existsBy sum average minimum maximum preload findDescendants findDescendantsTree findAncestors "
            "findAncestorsTree countDescendants countAncestors": _on_either(Method(None, "read", _WHERE)),
            "save": _of_entities(Method(Form.ROW, "write", per_row="changed", hooks=True), anywhere=True),
            "softRemove recover": _of_entities(Method(None, "write", hooks=True), anywhere=True),
            "remove": _of_entities(Method(None, "write", hooks=True), anywhere=False),
            "reload": Method(None, "read", on=(Form.ROW,)),
            "insert upsert": (
                *_on_either(Method(None, "write", (Role.DATA, Role.IGNORED))),
                Method(on=_BUILDER, writes=True),
            ),
            "update delete softDelete restore increment decrement": (
                *_on_either(Method(None, "write", (Role.FILTER, Role.IGNORED))),
                Method(args=(Role.TABLE, Role.IGNORED), on=_BUILDER, writes=True),
            ),
            "query": Method(Form.ROWS, "read", (Role.SQL, Role.IGNORED), on=(*_MANAGER, *_REPOSITORY), anywhere=True),
            "getRepository getTreeRepository getMongoRepository": Method(
                Form.MODEL, args=(Role.TABLE,), on=(*_MANAGER, *_REPOSITORY), anywhere=True
            ),
            "extend": Method(Form.MODEL, on=_REPOSITORY),
            "createQueryRunner createEntityManager initialize": Method(Form.HANDLE, on=_MANAGER),
            "createQueryBuilder": (
                Method(on=_REPOSITORY),
                Method(args=(Role.TABLE, Role.IGNORED), on=_MANAGER, anywhere=True),
                Method(on=_MANAGER, anywhere=True),
            ),
            "from into relation": Method(args=(Role.TABLE, Role.IGNORED), on=_BUILDER),
            "where andWhere orWhere having": Method(args=(Role.FILTER,), on=_BUILDER),
            "whereInIds andWhereInIds": Method(args=(Role.KEYS,), on=_BUILDER),
            "values": Method(args=(Role.DATA,), on=_BUILDER),
            "leftJoinAndSelect innerJoinAndSelect": Method(args=(Role.LOAD_JOINED, Role.IGNORED), on=_BUILDER),
            "setFindOptions": Method(args=_FIND, on=_BUILDER),
            "take limit": Method(args=(Role.LIMIT,), on=_BUILDER),
            "groupBy distinct distinctOn": Method(args=(Role.GROUP,), on=_BUILDER),
            "select addSelect": Method(args=(Role.COLUMNS,), on=_BUILDER),
            "leftJoin innerJoin orderBy addOrderBy addGroupBy skip offset setParameter setParameters setLock "
            "withDeleted cache clone set of orIgnore orUpdate returning": Method(on=_BUILDER),
            "getQuery getSql getParameters getQueryAndParameters": Method(None, on=_BUILDER),
            "getMany": Method(Form.ROWS, "read", on=_BUILDER),
            "getRawMany": Method(Form.ROWS, "read", on=_BUILDER, plain=True),
            "getManyAndCount": Method(Form.ROWS, "read", on=_BUILDER, inside=0),
            "getRawAndEntities": Method(Form.ROWS, "read", on=_BUILDER, inside="entities"),
            "getOne getOneOrFail": Method(Form.ROW, "read", on=_BUILDER, fetches_all=True),
            "getRawOne getCount getExists execute loadOne loadMany": Method(None, "read", on=_BUILDER),
            "add addAndRemove": Method(None, "write", (Role.DATA,), on=_BUILDER),
        }
    ),
    attributes=spelled({"manager connection": Method(Form.HANDLE, on=(*_MANAGER, *_REPOSITORY))}),
    functions=spelled(
        {
            "typeorm.getRepository typeorm.getTreeRepository": Method(Form.MODEL, args=(Role.TABLE, Role.IGNORED)),
            "typeorm.getManager typeorm.getConnection typeorm.createConnection": Method(Form.HANDLE),
        }
    ),
    types=spelled(
        {
            "DataSource Connection EntityManager QueryRunner": Form.HANDLE,
            "Repository TreeRepository MongoRepository": Form.MODEL,
            "SelectQueryBuilder": Form.QUERY,
        }
    ),
    options={"where": Role.FILTER, "take": Role.LIMIT, "relations": Role.LOAD},
    key_lists=words("In Any"),
    equalities=words("Equal"),
    transactions=words("transaction"),
    own_names=spelled(
        {
            "findOneBy findOneByOrFail findOneOrFail findAndCount findAndCountBy existsBy": Form.MODEL,
            "getRepository": Form.HANDLE,
            "getRawMany getRawOne getManyAndCount": Form.QUERY,
        }
    ),
    own_keys=words("where"),
    filters_are_records=True,
    builds_in_place=True,
    in_process=r"""type: *['"](better-)?sql(ite3?|js)['"]""",
    over_network=r'"(pg|mysql2?|mssql|oracledb|mongodb)": ',
    forms=QueryForms(
        load=_load,
        count=_count,  # It also serves for a test, since older versions have no `exists`.
        limit=_limit,
        no_load=words("select lock"),
    ),
    advice=Advice(
        spell=_relations_option,
        batch_read="`relations` on the list's query, or one `find` with `In(ids)`",
        batch_write="one `insert` or `upsert` of an array, or an `update` or `delete` with `In(ids)`",
        count="`count()`",
        exists="`exists()`",
        aggregate="`sum()`, `maximum()` or `minimum()`",
        limit="`take`",
        filter="`where`",
        test="count the calls of `logQuery` in the data source's `logger`",
        recording="dataSource.logger.logQuery = (query) => sql.push(query);",
    ),
)

FRAMEWORK = Framework(
    packages=words("typeorm @nestjs/typeorm"),
    orm=ORM,
    queries=r"\.(getRawMany|getManyAndCount)\(\)$",
    lookups=r"\.findOneBy(Or\w+)?\(\)$",
    cursor_inclusive=r"^(MoreThan|LessThan)OrEqual$",
    cursor_strict=r"^(MoreThan|LessThan)$",
    model=r"\b(BaseEntity|Entity(\(\))?)$",
    to_many=r"@(OneToMany|ManyToMany)\b",
    to_one=r"@(ManyToOne|OneToOne)\b",
    tree_library=r"\bTree\(\)$",
)
