"""Mongoose."""

from scanners.lanes.framework import Framework
from scanners.lanes.javascript.frameworks import mongodb
from scanners.lanes.orm import Advice, Form, Method, Orm, Role
from scanners.lanes.tables import spelled, words

# A query is taken to run where it starts, so its further steps work on rows.
_FOUND = (Form.ROWS, Form.ROW)
_FIND = (Role.FILTER, Role.IGNORED, Role.OPTIONS)
_WHERE = (Role.FILTER, Role.IGNORED)
_DOCUMENT = Method(None, "write", on=(Form.ROW,), hooks=True)


def _step(*args: Role) -> tuple[Method, ...]:
    return tuple(Method(each, args=args, on=(each,), in_place=True) for each in _FOUND)


ORM = Orm(
    name="Mongoose",
    packages="mongoose typegoose",
    reader="mongoose",
    presenters=("resolvers",),
    methods=spelled(
        {
            "find": Method(Form.ROWS, "read", _FIND),
            "findOne": Method(Form.ROW, "read", _WHERE),
            "findById": Method(Form.ROW, "read", (Role.KEY, Role.IGNORED)),
            "paginate": Method(Form.ROWS, "read", _WHERE, limit="page", inside="docs"),
            "count countDocuments estimatedDocumentCount exists distinct aggregate": (
                Method(None, "read", _WHERE),
                Method(None, on=(Form.ROWS,)),
            ),
            "create": Method(Form.ROW, "write", (Role.DATA,), hooks=True),
            "insertMany bulkWrite bulkSave": Method(None, "write", (Role.KEYS, Role.IGNORED)),
            "findOneAndUpdate findOneAndDelete findOneAndRemove findOneAndReplace findByIdAndUpdate findByIdAndDelete "
            "findByIdAndRemove": Method(Form.ROW, "write", _WHERE),
            "update updateOne updateMany replaceOne deleteOne deleteMany remove": (
                Method(None, "write", _WHERE),
                _DOCUMENT,
            ),
            "save": _DOCUMENT,
            "populate": (
                Method(None, "read", (Role.DATA, Role.IGNORED)),
                Method(Form.ROWS, on=(Form.ROWS,)),
                Method(Form.ROW, "read", on=(Form.ROW,)),
            ),
            "limit": _step(Role.LIMIT),
            "where equals or and": _step(Role.FILTER),
            "in": _step(Role.KEYS),
            "lean select sort skip exec session orFail cursor collation hint read maxTimeMS": _step(),
        }
    ),
    types=spelled({"Model PaginateModel ReturnModelType": Form.MODEL}),
    options={"limit": Role.LIMIT},
    key_lists=words("$in"),
    equalities=words("$eq"),
    own_names=spelled({"findOneAndUpdate findByIdAndUpdate findByIdAndDelete countDocuments updateOne": Form.MODEL}),
    own_keys=mongodb.ORM.own_keys,
    row_names=words("save deleteOne"),
    filters_are_records=True,
    matches_bare_lists=True,
    advice=Advice(
        batch_read="`populate` on the list's query, or one `find` with `{ $in: ids }`",
        batch_write="one `insertMany` or `bulkWrite`, or an `updateMany` with `{ $in: ids }`",
        count="`countDocuments()`",
        exists="`exists()`",
        aggregate="a `$group` stage",
        limit="`.limit(...)`",
        filter="a condition of `find`",
        test='count the calls of `mongoose.set("debug", ...)`',
        recording='mongoose.set("debug", (_, method, ...given) => sql.push(method + JSON.stringify(given)));',
    ),
)

FRAMEWORK = Framework(
    packages=words("mongoose @nestjs/mongoose @typegoose"),
    orm=ORM,
    query_steps=words("lean"),
    writes=r"\.findByIdAndUpdate\(\)$",
)
