"""Diesel."""

from scanners.lanes.framework import Framework
from scanners.lanes.orm import Advice, Form, Method, Orm, Role
from scanners.lanes.tables import spelled, words

ORM = Orm(
    name="Diesel",
    reader="diesel",
    methods=spelled(
        {
            "filter or_filter": Method(args=(Role.FILTER,)),
            "find": Method(args=(Role.KEY,)),
            "belonging_to": Method(args=(Role.DATA,), narrows=True),
            "select": Method(args=(Role.COLUMNS,)),
            "count": Method(limit=1),
            "limit": Method(args=(Role.LIMIT,)),
            "group_by": Method(args=(Role.GROUP,)),
            "values": Method(args=(Role.DATA,)),
            "order order_by then_order_by offset distinct inner_join left_join into_boxed for_update set returning "
            "on_conflict on_conflict_do_nothing do_update do_nothing bind": Method(),
            "load get_results": Method(Form.ROWS, "read"),
            "first get_result": Method(Form.ROW, "read"),
            "execute": Method(None, "write"),
        }
    ),
    functions={
        **{f"diesel.{each}": Method(writes=True) for each in ("insert_into", "replace_into", "update", "delete")},
        "diesel.sql_query": Method(args=(Role.SQL,)),
    },
    key_lists=words("eq_any"),
    builds_in_place=True,
    advice=Advice(
        batch_read="`belonging_to` with `grouped_by`, or one `eq_any`",
        batch_write="one `insert_into(...).values(&rows)`, or an `update` with `eq_any`",
        count="`.count()`",
        exists="`diesel::dsl::exists`",
        aggregate="`diesel::dsl::sum`, `min` or `max`",
        limit="`.limit(...)`",
        filter="`.filter(...)`",
        test="count the events of the connection's `Instrumentation`",
        recording="let log = sql.clone();\n"
        "conn.set_instrumentation(move |event: InstrumentationEvent<'_>| {\n"
        "    if let InstrumentationEvent::StartQuery { query, .. } = event {\n"
        "        log.lock().unwrap().push(query.to_string());\n"
        "    }\n"
        "});\n"
        "exercise(conn);",
    ),
)

FRAMEWORK = Framework(packages=words("diesel"), orm=ORM)
