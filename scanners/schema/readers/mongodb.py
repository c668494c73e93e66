"""MongoDB's collections, of which only the names are known."""

from scanners.lanes.tree import Call
from scanners.schema.readers.scripts import exported_name, later_steps, name_in
from scanners.schema.tables import Reader, Table

_OWN_METHODS = ("insertOne", "updateOne", "deleteOne", "replaceOne", "countDocuments", "findOneAndUpdate", "bulkWrite")


class MongoDbReader(Reader):
    def receiver_of(self, call: Call) -> Table | None:
        if call.name == "collection" and call.args:
            name = name_in(call.args[0], self.project)
        else:
            name = exported_name(call.receiver) if call.name in _OWN_METHODS or _is_listed(call) else ""
        return self.named(name) if name else None


def _is_listed(call: Call) -> bool:
    return call.name in ("find", "aggregate") and any(each.name == "toArray" for each in later_steps(call))


READER = MongoDbReader
