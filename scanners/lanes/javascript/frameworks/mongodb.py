"""MongoDB's own driver."""

from scanners.lanes.framework import Framework
from scanners.lanes.orm import Advice, Form, Method, Orm, Role
from scanners.lanes.tables import spelled, words

_WHERE = (Role.FILTER, Role.IGNORED)
_CURSOR = (Form.ROWS,)

ORM = Orm(
    name="MongoDB's driver",
    packages="mongodb",
    reader="mongodb",
    presenters=("resolvers",),
    methods=spelled(
        {
            "db": Method(Form.HANDLE, on=(Form.HANDLE,)),
            "collection": Method(Form.MODEL, args=(Role.TABLE, Role.IGNORED), on=(Form.HANDLE, Form.MODEL)),
            "find": Method(Form.ROWS, "read", (Role.FILTER, Role.OPTIONS), plain=True),
            "findOne countDocuments estimatedDocumentCount count distinct aggregate": Method(None, "read", _WHERE),
            "insertOne": Method(None, "write"),
            "insertMany bulkWrite": Method(None, "write", (Role.KEYS, Role.IGNORED)),
            "updateOne updateMany replaceOne deleteOne deleteMany findOneAndUpdate findOneAndDelete "
            "findOneAndReplace": Method(None, "write", _WHERE),
            "limit": Method(Form.ROWS, args=(Role.LIMIT,), on=_CURSOR, in_place=True),
            "sort skip project batchSize collation toArray": Method(Form.ROWS, on=_CURSOR),
        }
    ),
    types={"MongoClient": Form.HANDLE, "Db": Form.HANDLE, "Collection": Form.MODEL},
    options={"limit": Role.LIMIT},
    key_lists=words("$in"),
    equalities=words("$eq"),
    own_names=spelled({"insertMany updateMany deleteMany findOneAndDelete findOneAndReplace": Form.MODEL}),
    own_keys=words("_id $in $set $unset $inc $push $pull $or $and $match $ne $gt $gte $lt $lte $exists"),
    filters_are_records=True,
    advice=Advice(
        batch_read="one `find` with `{ $in: ids }`, or a `$lookup` stage",
        batch_write="one `insertMany` or `bulkWrite`",
        count="`countDocuments()`",
        exists="`findOne()`",
        aggregate="a `$group` stage",
        limit="`.limit(...)`",
        filter="a condition of `find`",
        test="count the client's `commandStarted` events",
        recording="// The client needs monitorCommands: true.\n"
        'client.on("commandStarted", (event) => sql.push(JSON.stringify(event.command)));',
    ),
)

FRAMEWORK = Framework(packages=words("mongodb"), orm=ORM)
