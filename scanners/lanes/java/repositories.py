"""Gives a body to the query methods that Spring Data, JDBI, MyBatis or Room implement from a declaration alone."""

import re
from collections.abc import Sequence

from scanners.lanes.braces import method_call, returned
from scanners.lanes.tree import Call, Constant, Function, Name, Node, Pair, Parameter, TypeRef

ROWS, ROW = "<rows>", "<row>"
_REPOSITORY = re.compile(r"(Repository|Dao|DAO|Mapper)$")
_READS = re.compile(r"(find|get|read|query|search|stream|select|list|load|fetch)")
_MANY = re.compile(r"(List|Set|Collection|Iterable|Stream|Flux|Flow|Page|Slice|Streamable|Array)$")
_FIRST_FEW = re.compile(r"[a-z]+(?:Distinct)?(?:Top|First)(\d{0,9})")
_ONE_COLUMN = re.compile(r"By([A-Z])([a-z]*Id|[a-z]*)(?:OrderBy\w+)?$")
_LIMITING = re.compile(r"Pageable|PageRequest|I?Page|Limit|RowBounds")
_PAGE = re.compile(rb"pageable|pageRequest|new Page<|PageRequest\.|Pageable\.ofSize")
_QUERIES = (b"Query", b"Select")


def query_body(method: Function, parameters: Sequence[Parameter], result: TypeRef | None) -> Node | None:
    """`return <rows>.findByName(sql, name).limit(n)`, for the method of an interface that reads a database."""
    owner, source, at = method.owner, method.home.source, method.end
    if owner is None or owner.form != "interface" or result is None:
        return None
    marks = [each for each in method.decorators if source[each.start : each.end].partition(b"(")[0].endswith(_QUERIES)]
    names = [each.name for each in (*owner.bases, *owner.decorators) if isinstance(each, TypeRef | Call)]
    is_derived = _READS.match(method.name) and any(_REPOSITORY.search(name) for name in (owner.name, *names))
    if not (marks or is_derived):
        return None
    texts = [Constant(each.start, each.end, source[each.start : each.end].decode(errors="replace")) for each in marks]
    given = [Name(each.target.start, each.target.end, each.name) for each in parameters]
    root = Name(at, at, ROWS if _MANY.search(result.name) else ROW)
    query = method_call(method.start, at, root, method.name, *texts, *given)
    if (column := _ONE_COLUMN.search(method.name)) and given and not marks:
        key = Constant(at, at, column[1].lower() + column[2])
        query.args, query.named = given[1:], [Pair(given[0].start, given[0].end, key, given[0])]
    if few := _FIRST_FEW.match(method.name):
        return returned(method_call(method.start, at, query, "setMaxResults", Constant(at, at, int(few[1] or 1))))
    if any(each.type and _LIMITING.fullmatch(each.type.name) for each in parameters):
        return returned(_one_page(query))
    return returned(query)


def paged(call: Node, source: bytes, is_paging: bool = False) -> Node:
    """A read that is given a page to fetch, or that runs after MyBatis's `startPage`, under that limit."""
    if not (isinstance(call, Call) and call.receiver and _READS.match(call.name)):
        return call
    is_given = any(_PAGE.match(source, each.start, each.end) for each in call.args)
    return _one_page(call) if is_given or (is_paging and not call.name.startswith("get")) else call


def _one_page(query: Node) -> Node:
    return method_call(query.start, query.end, query, "setMaxResults", Name(query.end, query.end, "<page size>"))
