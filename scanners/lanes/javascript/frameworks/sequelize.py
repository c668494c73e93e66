"""Sequelize, with its TypeScript decorators."""

from scanners.lanes.framework import Framework
from scanners.lanes.javascript.query_forms import called_with, with_option, written_options
from scanners.lanes.orm import Advice, Form, Method, Orm, Role
from scanners.lanes.query_forms import Fetch, QueryForms, Writing
from scanners.lanes.tables import spelled, words

_ROW = (Form.ROW,)
_OPTIONS = (Role.OPTIONS,)
_SECOND = (Role.IGNORED, Role.OPTIONS)
_WRITE_ROW = Method(None, "write", on=_ROW, hooks=True)

# The methods that an association gives a row, by how their names start.
ACCESSORS = spelled(
    {
        "get": Method(Form.ROWS, "read", _OPTIONS, on=_ROW),
        "count has": Method(None, "read", on=_ROW),
        "set add remove": Method(None, "write", (Role.DATA, Role.IGNORED), on=_ROW),
        "create": Method(Form.ROW, "write", on=_ROW, hooks=True),
    }
)

_NARROWING = words("where transaction paranoid")
_SHAPING = words("order raw attributes")  # They do not change which rows there are.


def _count(fetch: Fetch, writing: Writing) -> str | None:
    options = written_options(fetch, "findAll", _NARROWING | _SHAPING)
    if options is None:
        return None
    return called_with(fetch, "count", [each.text for each in options if each.name in _NARROWING], writing)


def _limit(fetch: Fetch, amount: str, writing: Writing) -> str | None:
    options = written_options(fetch, "findAll", _NARROWING | _SHAPING)
    return None if options is None else with_option(fetch, options, f"limit: {amount}")


ORM = Orm(
    name="Sequelize",
    packages="sequelize",
    reader="sequelize",
    presenters=("resolvers", "row_by_row"),
    methods=spelled(
        {
            "findAll": Method(Form.ROWS, "read", _OPTIONS),
            "findAndCountAll": Method(Form.ROWS, "read", _OPTIONS, inside="rows"),
            "findOne": Method(Form.ROW, "read", _OPTIONS),
            "findByPk findById": Method(Form.ROW, "read", (Role.KEY, Role.IGNORED)),
            "findOrCreate findCreateFind findOrBuild": Method(Form.ROW, "read", _OPTIONS, inside=0),
            "count": Method(None, "read", _OPTIONS),
            "sum min max aggregate": Method(None, "read", _SECOND),
            "create": Method(Form.ROW, "write", hooks=True),
            "upsert": Method(Form.ROW, "write", inside=0, hooks=True),
            "bulkCreate": Method(None, "write", (Role.KEYS, Role.IGNORED), per_row="individualHooks"),
            "update increment decrement": (Method(None, "write", _SECOND), _WRITE_ROW),
            "destroy restore": (Method(None, "write", _OPTIONS), _WRITE_ROW),
            "save": _WRITE_ROW,
            "reload": Method(None, "read", on=_ROW),
            "build": Method(Form.ROW),
            "scope withScope": Method(args=(Role.NARROW,)),
            "unscoped withoutScope schema": Method(),
            "$get": Method(Form.ROWS, "read", (Role.RELATION, Role.OPTIONS), on=_ROW),
            "$count $has": Method(None, "read", (Role.RELATION, Role.IGNORED), on=_ROW),
            "$set $add $remove $create": Method(None, "write", (Role.RELATION, Role.IGNORED), on=_ROW),
            "query": Method(None, "read", (Role.SQL, Role.IGNORED), on=(Form.HANDLE,), anywhere=True),
        }
    ),
    attributes={
        "sequelize": Method(Form.HANDLE, on=(Form.MODEL, Form.ROW)),
        "constructor": Method(Form.MODEL, on=_ROW),
    },
    types={"Sequelize": Form.HANDLE, "ModelStatic": Form.MODEL, "ModelCtor": Form.MODEL, "Repository": Form.MODEL},
    options={"where": Role.FILTER, "limit": Role.LIMIT, "group": Role.GROUP, "attributes": Role.COLUMNS},
    key_lists=words("in any $in"),
    equalities=words("eq $eq"),
    own_names=spelled({"findByPk findAndCountAll findOrCreate bulkCreate": Form.MODEL}),
    own_keys=words("where"),
    row_names=words("save destroy update reload increment decrement"),
    filters_are_records=True,
    matches_bare_lists=True,
    in_process=r"""dialect: *['"]sqlite['"]|['"]sqlite:""",
    over_network=r'"(pg|mysql2|mariadb|tedious|oracledb)": ',
    advice=Advice(
        batch_read="`include` on the list's query and read its property, or one `findAll` with `where: { id: ids }`",
        batch_write="one `bulkCreate` (`updateOnDuplicate` for changes), or an `update` or `destroy` of all the ids",
        count="`count()`",
        exists='`findOne({ attributes: ["id"] })`',
        aggregate="`sum()`, `max()` or `min()`",
        limit="`limit`",
        filter="`where`",
        test="count the calls of Sequelize's `logging` option",
        recording="sequelize.options.logging = (query) => sql.push(query);",
    ),
    forms=QueryForms(
        count=_count,
        limit=_limit,
        no_reduction=words("scope withScope fn literal"),
        reshaping=r"(?i)defaultScope|(before|after)Find",
    ),
)

FRAMEWORK = Framework(
    packages=words("sequelize sequelize-typescript @sequelize"),
    orm=ORM,
    queries=r"\.findAndCountAll\(\)$|(^|\.)sequelize\.(query|raw|all|execute)\(\)$",
    lookups=r"\.findByPk(Or\w+)?\(\)$",
    model=r"\bTable(\(\))?$",
    to_many=r"@(HasMany|BelongsToMany)\b",
    to_one=r"@(BelongsTo|ForeignKey)\b",
)
