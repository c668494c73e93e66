"""Meteor's collections. Only the calls that give a promise count: in a page, the others read a copy in memory."""

from dataclasses import replace

from scanners.lanes.framework import Framework
from scanners.lanes.javascript.frameworks import mongodb
from scanners.lanes.orm import Form, Method, Role
from scanners.lanes.tables import spelled, words

_WHERE = (Role.FILTER, Role.IGNORED)
_CURSOR = (Form.QUERY,)

ORM = replace(
    mongodb.ORM,
    name="Meteor's collections",
    packages="meteor",
    reader="",
    methods=spelled(
        {
            "find": Method(args=(Role.FILTER, Role.OPTIONS), plain=True),
            "fetchAsync mapAsync forEachAsync": Method(Form.ROWS, "read", on=_CURSOR),
            "countAsync": Method(None, "read", on=_CURSOR),
            "findOneAsync": Method(None, "read", _WHERE),
            "insertAsync": Method(None, "write"),
            "updateAsync upsertAsync removeAsync": Method(None, "write", _WHERE),
        }
    ),
    functions=spelled({"meteor/mongo.Mongo.Collection Mongo.Collection": Method(Form.MODEL, args=(Role.TABLE,))}),
    types={},
    own_names=spelled(
        {
            "findOneAsync insertAsync updateAsync upsertAsync removeAsync": Form.MODEL,
            "fetchAsync countAsync": Form.QUERY,
        }
    ),
    own_keys=frozenset(),
    builds_in_place=True,  # Going through a cursor is not taken to run it.
    advice=replace(
        mongodb.ORM.advice,
        batch_write="one `updateAsync` with `{ $in: ids }` and `multi`, or `rawCollection().bulkWrite`",
        count="`countAsync()`",
        exists="`findOneAsync()`",
        limit="the option `limit`",
    ),
)

FRAMEWORK = Framework(packages=words("meteor meteor-base"), orm=ORM)
