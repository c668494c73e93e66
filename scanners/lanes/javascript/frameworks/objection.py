"""Objection, whose queries are Knex's with some more steps."""

from dataclasses import replace

from scanners.lanes.framework import Framework
from scanners.lanes.javascript.frameworks import knex
from scanners.lanes.orm import Form, Method, Role
from scanners.lanes.query_forms import QueryForms
from scanners.lanes.tables import spelled, words

_QUERY = (Form.QUERY,)
_FOUND = (Form.ROW, Form.ROWS)  # An awaited query gives rows, even if it asked for one.
_SHARED = {  # Only an aggregate is bare data: rows stay objects of their model, whatever is selected.
    name: replace(method, on=_QUERY, anywhere=False, plain=method.plain and method.limit == "some")
    for name, method in knex.ORM.methods.items()
    if isinstance(method, Method) and Form.QUERY in method.on
}

ORM = replace(
    knex.ORM,
    name="Objection",
    packages="objection",
    reader="objection",
    methods=_SHARED
    | spelled(
        {
            "query relatedQuery": Method(on=(Form.MODEL,)),
            "$query $relatedQuery": Method(args=(Role.NARROW,), on=_FOUND, anywhere=True),
            "$fetchGraph $loadRelated": Method(None, "read", on=_FOUND, anywhere=True),
            "findById": Method(args=(Role.KEY,), on=_QUERY, limit=1),
            "findOne": Method(args=(Role.FILTER,), on=_QUERY, limit=1),
            "findByIds for": Method(args=(Role.KEYS,), on=_QUERY),
            "page range": Method(on=_QUERY, limit="page"),
            "resultSize": Method(None, "read", on=_QUERY),
            "insertAndFetch insertGraph insertGraphAndFetch upsertGraph upsertGraphAndFetch relate": Method(
                args=(Role.DATA, Role.IGNORED), on=_QUERY, writes=True
            ),
            "patch patchAndFetch patchAndFetchById updateAndFetch updateAndFetchById deleteById unrelate": Method(
                on=_QUERY, writes=True
            ),
            "withGraphFetched withGraphJoined": Method(args=(Role.LOAD, Role.IGNORED), on=_QUERY),
            "modifyGraph joinRelated context throwIfNotFound": Method(on=_QUERY),
        }
    ),
    functions={},
    types={},
    own_names={},
    transactions=frozenset(),
    forms=QueryForms(),
    advice=replace(knex.ORM.advice, batch_read="`withGraphFetched` on the list's query, or one `findByIds`"),
)

FRAMEWORK = Framework(packages=words("objection"), orm=ORM)
