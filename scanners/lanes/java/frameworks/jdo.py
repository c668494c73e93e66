"""JDO, as DataNucleus implements it."""

from scanners.lanes.framework import Framework
from scanners.lanes.orm import Advice, Form, Method, Orm, Role
from scanners.lanes.tables import spelled, words

_HANDLE = (Form.HANDLE,)

ORM = Orm(
    name="JDO",
    packages="jdo",
    reader="jdo",
    methods=spelled(
        {
            "newQuery": Method(args=(Role.TABLE, Role.NARROW), on=_HANDLE, anywhere=True),
            "setFilter filter": Method(narrows=True),
            "setParameters setNamedParameters setOrdering orderBy setUnique": Method(),
            "setRange range": Method(limit="some"),
            "setResult result": Method(plain=True, limit="some"),
            "execute executeList executeWithArray executeWithMap executeResultList": Method(Form.ROWS, "read"),
            "executeUnique executeResultUnique": Method(Form.ROW, "read"),
            "deletePersistentAll": Method(None, "write", on=(Form.QUERY,)),
            "makePersistent deletePersistent": Method(None, "write", on=_HANDLE, anywhere=True),
        }
    ),
    attributes={"class": Method(Form.MODEL, on=(Form.MODEL,))},
    types={"PersistenceManager": Form.HANDLE},
    builds_in_place=True,
    advice=Advice(
        batch_read="one query with `:ids.contains(id)`",
        batch_write="`makePersistentAll` or `deletePersistentAll`",
        count='`setResult("count(this)")`',
        limit="`setRange`",
        filter="`setFilter`",
    ),
)

FRAMEWORK = Framework(packages=words("javax.jdo"), orm=ORM)
