"""How GORM queries."""

from scanners.lanes.framework import Framework
from scanners.lanes.orm import Advice, Form, Method, Orm, Role
from scanners.lanes.tables import spelled, words

_ANY = (Form.HANDLE, Form.MODEL, Form.QUERY)
_FILTER = (Role.FILTER, Role.IGNORED)

ORM = Orm(
    name="GORM",
    packages="gorm",
    reader="gorm",
    methods=spelled(
        {
            "WithContext Session Debug Begin": (Method(Form.HANDLE, on=(Form.HANDLE,)), Method()),
            "Model Order Offset Omit Distinct Unscoped Clauses Preload Association": Method(on=_ANY),
            "Table": Method(args=(Role.TABLE, Role.IGNORED), on=_ANY),
            "Where": Method(args=_FILTER, on=_ANY),
            "Or Not Joins InnerJoins Having": Method(on=_ANY, narrows=True),
            "Scopes": Method(on=_ANY, narrows=True, limit="some"),
            "Select": Method(args=(Role.COLUMNS,), on=_ANY),
            "Group": Method(args=(Role.GROUP,), on=_ANY),
            "Limit": Method(args=(Role.LIMIT,), on=_ANY),
            "Raw": Method(args=(Role.SQL, Role.IGNORED), on=_ANY),
            "Find": Method(Form.ROWS, "read", _FILTER, on=_ANY),
            "Scan Pluck Rows": Method(Form.ROWS, "read", on=_ANY, plain=True),
            "First Last Take FirstOrCreate FirstOrInit": Method(Form.ROW, "read", on=_ANY),
            "Count Row": Method(None, "read", on=_ANY),
            "Create Save CreateInBatches": Method(None, "write", (Role.DATA, Role.IGNORED), on=_ANY),
            "Update Updates UpdateColumn UpdateColumns Delete Append Replace": Method(None, "write", on=_ANY),
            "Exec": Method(None, "write", (Role.SQL, Role.IGNORED), on=_ANY),
        }
    ),
    types={"DB": Form.HANDLE},
    filters_are_records=True,
    builds_in_place=True,
    advice=Advice(
        batch_read='`Preload`, or one `Where("id IN ?", ids)`',
        batch_write='one `Create` of the slice, or `Where("id IN ?", ids).Updates(...)`',
        count="`Count`",
        exists="`Limit(1)`",
        aggregate='`Select("SUM(...)")`',
        limit="`Limit`",
        filter="`Where`",
        test="count the statements with a GORM callback or logger",
        recording="var out strings.Builder\n"
        'record := logger.New(log.New(&out, "\\x00", 0), logger.Config{LogLevel: logger.Info})\n'
        "exercise(db.Session(&gorm.Session{Logger: record}))\n"
        'sql = strings.Split(out.String(), "\\x00")',
    ),
)

FRAMEWORK = Framework(packages=words("gorm.io github.com/jinzhu/gorm"), orm=ORM)
