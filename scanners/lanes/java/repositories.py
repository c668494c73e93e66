"""Gives a body to the query methods that Spring Data, JDBI, MyBatis or Room implement from a declaration alone."""

import re
from collections.abc import Sequence

from scanners.lanes.braces import method_call, returned
from scanners.lanes.tree import Call, Constant, Function, Name, Node, Parameter, TypeRef

ROWS, ROW = "<rows>", "<row>"
_REPOSITORY = re.compile(r"(Repository|^Dao|^Mapper)$")
_READS = re.compile(r"(find|get|read|query|search|stream|select|list|load|fetch)")
_MANY = re.compile(r"(List|Set|Collection|Iterable|Stream|Flux|Flow|Page|Slice|Streamable|Array)$")
_FIRST_FEW = re.compile(r"[a-z]+(?:Distinct)?(?:Top|First)(\d{0,9})")
_LIMITING = re.compile(r"Pageable|PageRequest|Limit|RowBounds")
_QUERIES = (b"Query", b"Select")


def query_body(method: Function, parameters: Sequence[Parameter], result: TypeRef | None) -> Node | None:
    """`return <rows>.findByName(sql, name).limit(n)`, for the method of an interface that reads a database."""
    owner, source, at = method.owner, method.home.source, method.end
    if owner is None or owner.form != "interface" or result is None:
        return None
    marks = [each for each in method.decorators if source[each.start : each.end].partition(b"(")[0].endswith(_QUERIES)]
    names = [each.name for each in owner.bases] + [each.name for each in owner.decorators if isinstance(each, Call)]
    is_derived = _READS.match(method.name) and any(_REPOSITORY.search(name) for name in names)
    if not (marks or is_derived):
        return None
    texts = [Constant(each.start, each.end, source[each.start : each.end].decode(errors="replace")) for each in marks]
    given = [Name(each.target.start, each.target.end, each.name) for each in parameters]
    root = Name(at, at, ROWS if _MANY.search(result.name) else ROW)
    query = method_call(method.start, at, root, method.name, *texts, *given)
    if few := _FIRST_FEW.match(method.name):
        return returned(method_call(method.start, at, query, "setMaxResults", Constant(at, at, int(few[1] or 1))))
    if any(each.type and _LIMITING.fullmatch(each.type.name) for each in parameters):
        return returned(method_call(method.start, at, query, "setMaxResults", Name(at, at, "<page size>")))
    return returned(query)
