"""Knows an ORM's call by its spelling alone, where nothing shows what it is made on."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from scanners.lanes.binding import Variable
from scanners.lanes.orm import Form
from scanners.lanes.tree import Call, Collection, Field, Name, Pair
from scanners.schema.queries.awaiting import is_promised
from scanners.schema.queries.values import Stored, stored_at
from scanners.schema.readers.scripts import exported_name
from scanners.schema.tables import Reader


def receivers_of(call: Call, readers: Sequence[Reader]) -> Iterator[Stored]:
    """What the receiver must be, for each ORM that spells a call so."""
    local = _awaited_local(call)
    for reader in readers if call.receiver else ():
        orm = reader.orm
        form = orm.own_names.get(call.name) or (Form.MODEL if _has_own_key(call, reader) else None)
        if form is Form.MODEL and (name := exported_name(call.receiver)):
            yield stored_at(call, orm, form, reader.named(name))
        elif form:
            yield replace(stored_at(call, orm, form), is_traced=False)
        elif local and ((table := reader.row_of(call)) or _is_rows_own(call, local, reader)):
            yield replace(stored_at(call, orm, Form.ROW, table), is_traced=False)


def _has_own_key(call: Call, reader: Reader) -> bool:
    """The result must be used as a query's is: a list in memory can be searched with the same record."""
    keys = reader.orm.own_keys
    if not (keys and call.name in reader.orm.methods and call.args):
        return False
    is_stepped = isinstance(call.parent, Field) and call.parent.name in reader.orm.methods
    records = (each for each in call.args[:2] if isinstance(each, Collection))
    is_keyed = any(pair.name in keys for each in records for pair in each.find(Pair))
    return is_keyed and (is_promised(call) or is_stepped or len(call.args) > 1)


def _awaited_local(call: Call) -> Variable | None:
    """The local that the call is made on, if it is given only records and its result is a promise."""
    variable = call.receiver.variable if isinstance(call.receiver, Name) else None
    is_plain = all(isinstance(each, Collection) for each in call.args)
    return variable if variable and not variable.is_top_level and is_plain and is_promised(call) else None


def _is_rows_own(call: Call, local: Variable, reader: Reader) -> bool:
    """Many things are saved or destroyed, but few of those that a loop goes through, and then in a promise."""
    return call.name in reader.orm.row_names and "element" in local.sources
