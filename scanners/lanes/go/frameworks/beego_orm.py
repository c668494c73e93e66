"""Beego's ORM."""

from scanners.lanes.framework import Framework
from scanners.lanes.orm import Advice, Form, Method, Orm, Role
from scanners.lanes.tables import spelled, words

_HANDLE = (Form.HANDLE,)

ORM = Orm(
    name="Beego's ORM",
    packages="beego",
    reader="gorm",
    methods=spelled(
        {
            "QueryTable": Method(on=_HANDLE, anywhere=True),
            "Raw": Method(args=(Role.SQL, Role.IGNORED), on=_HANDLE),
            "Filter FilterRaw Exclude SetCond": Method(narrows=True),
            "OrderBy Offset Distinct RelatedSel ForUpdate": Method(),
            "GroupBy": Method(args=(Role.GROUP,)),
            "Limit": Method(args=(Role.LIMIT, Role.IGNORED)),
            "All QueryRows": Method(Form.ROWS, "read"),
            "One QueryRow Count Exist": Method(None, "read"),
            "Read ReadOrCreate LoadRelated": Method(None, "read", on=_HANDLE),
            "Insert Update Delete Exec": Method(None, "write", on=(Form.HANDLE, Form.QUERY)),
        }
    ),
    types={"Ormer": Form.HANDLE, "QueryExecutor": Form.HANDLE, "QuerySeter": Form.QUERY},
    builds_in_place=True,
    advice=Advice(
        batch_read='`RelatedSel`, or one `Filter("id__in", ids)`',
        batch_write='`InsertMulti`, or `Filter("id__in", ids).Update(...)`',
        count="`Count`",
        exists="`Exist`",
        limit="`Limit`",
        filter="`Filter`",
    ),
)

FRAMEWORK = Framework(packages=words("github.com/beego github.com/astaxie/beego"), orm=ORM)
