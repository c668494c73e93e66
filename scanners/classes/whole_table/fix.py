"""Has the database count the rows, say whether there is one, or stop after the first few."""

from collections.abc import Iterator, Sequence

from scanners.classes.whole_table.rule import RULE, Waste, find
from scanners.classes.whole_table.uses import Use, readers_of, use_of
from scanners.fixes.edits import Edit, Patch
from scanners.fixes.queries import places
from scanners.fixes.queries.additions import is_idle
from scanners.fixes.queries.draft import QueryDraft
from scanners.fixes.queries.rows import patched_unit, work_of
from scanners.fixes.safety import local_variable, need, quoted
from scanners.fixes.site import Site
from scanners.fixes.style import NoFix, singular
from scanners.fixes.syntax import syntax_at
from scanners.index.patterns import in_bytes
from scanners.lanes.orm import Form
from scanners.lanes.query_forms import Fetch
from scanners.lanes.tables import Op
from scanners.lanes.tree import Assign, Binary, Call, Index, Loop, Node, Slice, Unary
from scanners.resolve.flow import runner
from scanners.resolve.library import number_in
from scanners.schema.queries.evaluation import Evaluation
from scanners.schema.queries.values import SQL, Literal, only
from scanners.verdict.judgement import where

_WRAPPERS = ("await", "await_expression", "parenthesized_expression")
_UNKNOWN_FORM = "the rows are not fetched in a form for which one is written"


def fix_fetch(site: Site) -> Patch:
    waste = work_of(site, RULE)
    rows, purposes = waste.rows, {each.purpose for each in waste.uses}
    is_limit = purposes == {"limit"}
    need(is_limit or purposes <= {"count", "exists"}, "one is written only to count, to test or to keep the first rows")
    need(not any(isinstance(each.node, Loop) for each in waste.uses), "the loop must be rewritten as part of the query")
    draft, forms = QueryDraft(site, waste.site), rows.orm.forms
    need(forms.limit or forms.count, f"none is written for {rows.orm.name}")
    need(not rows.limit, "the query has a limit of its own")
    calls = [*places.calls_in(rows), *waste.site.find(Call)]
    need(not any(_is_sql(given, site) for each in calls for given in each.args), "the query is written in SQL")
    for call in (each for each in calls if each.name in forms.no_reduction):
        draft.assume(f"the database gives the same answer with `{call.name}` at {where(call)}")
    home = rows.table.path if rows.table and forms.reshaping else ""
    if home and in_bytes(forms.reshaping).search(site.project.index.source(home) or b""):
        draft.assume(f"the default scope or hook in {home} does not change which rows there are")
    fetch = Fetch(waste.site, places.unrun_part(waste.site, site.project), rows.table.model if rows.table else None)
    need(
        fetch.query or not _is_from_helper(waste, site),
        "a helper fetches the rows, and its other callers may need them",
    )
    if is_limit:
        return _limited(waste, fetch, draft)
    return _asked_in_place(waste, fetch, draft) if _is_direct(waste, site) else _asked_once(waste, fetch, draft)


def _is_sql(node: Node, site: Site) -> bool:
    evaluation = site.project.shared(Evaluation)
    given = only(Literal, evaluation.value(node, evaluation.root(runner(node))))
    return any(SQL.match(str(each.value)) for each in given)


def _is_from_helper(waste: Waste, site: Site) -> bool:
    return waste.rows.ran is not None and not waste.site.holds(waste.rows.ran)


def _is_direct(waste: Waste, site: Site) -> bool:
    """Whether the rows are fetched right where they are used."""
    return waste.rows.form is Form.QUERY or list(readers_of(waste.site, site.project)) == [waste.site]


def _limited(waste: Waste, fetch: Fetch, draft: QueryDraft) -> Patch:
    amounts = {_amount(each, waste, draft) for each in waste.uses}
    amount = str(max(map(int, amounts))) if all(map(str.isdigit, amounts)) else amounts.pop()
    need(amount.isdigit() or not amounts, "the rows are cut at several lengths")
    forms, use = waste.rows.orm.forms, waste.uses[0].node
    if isinstance(use, Index) and use.owner is waste.site and forms.first and (text := forms.first(fetch, draft)):
        return draft.finish([_instead(use, text)], _summary(text))
    text = forms.limit(fetch, amount, draft) if forms.limit else None
    if text is None:
        raise NoFix(_UNKNOWN_FORM)
    is_whole = isinstance(use, Slice) and use.owner is waste.site and use.lower is None
    summary = f"Have the query stop after {'one row' if amount == '1' else f'{amount} rows'}."
    return draft.finish([_instead(use if is_whole and draft.style.is_python else waste.site, text)], summary)


def _amount(use: Use, waste: Waste, draft: QueryDraft) -> str:
    """How many rows, from the first on, the use can need."""
    node, library = use.node, draft.project.library.use(use.node)
    if node is waste.site or (isinstance(node, Index) and number_in(node.key) == 0):
        return "1"
    ends: Sequence[Node | None] = ()
    if isinstance(node, Slice) and not isinstance(node.owner, Loop) and node.text.rpartition("[")[2].count(":") == 1:
        ends = (node.lower, node.upper)
    elif library and library.op is Op.SLICE:
        ends = library.operands[:2]
    if not ends or ends[1] is None or any((number_in(each) or 0) < 0 for each in ends):
        raise NoFix("the rows that are kept are not the query's first ones")
    if (count := number_in(ends[1])) is not None and (ends[0] is None or number_in(ends[0]) is not None):
        return str(int(count))
    need(node.holds(waste.site) and not any(ends[1].find(Call)), "the number of rows is worked out after the query")
    draft.assume(f"{quoted(next(each for each in ends if each and number_in(each) is None))} is never negative")
    return ends[1].text


def _asked(fetch: Fetch, is_count: bool, waste: Waste, draft: QueryDraft) -> str:
    forms = waste.rows.orm.forms
    reduction = forms.count if is_count else forms.exists
    if fetch.query and is_idle(fetch.query, waste.rows.orm, draft.project):
        fetch = fetch._replace(query=getattr(fetch.query, "receiver", None))
    if text := reduction(fetch, draft) if reduction else None:
        return text
    raise NoFix(_UNKNOWN_FORM)


def _asked_in_place(waste: Waste, fetch: Fetch, draft: QueryDraft) -> Patch:
    """Each use asks the database. A query in a variable has not run, so nothing moves."""
    edits, texts = [], []
    for use, reader in _readers(waste, draft):
        own = fetch if reader is waste.site else Fetch(reader, reader, fetch.model)
        node, is_count, is_negated = _question(use, reader, draft, waste.rows.orm.forms.exists is not None)
        texts.append(_asked(own, is_count, waste, draft))
        edits.append(_instead(node, _answer(texts[-1], is_negated, draft)))
    if waste.rows.form is Form.QUERY and len(edits) > 1:
        draft.assume("no row is written between the uses, each of which now asks the database")
    return draft.finish(edits, _summary(texts[0]))


def _asked_once(waste: Waste, fetch: Fetch, draft: QueryDraft) -> Patch:
    """The variable holds the answer in place of the rows, under a name that says so."""
    assign, style = waste.site.parent, draft.style
    need(isinstance(assign, Assign) and assign.type is None, "the variable that holds the rows is declared as a list")
    assert isinstance(assign, Assign)
    need(len(local_variable(assign.target).definitions) == 1, f"{quoted(assign.target)} also holds other values")
    readers, has_exists = list(_readers(waste, draft)), waste.rows.orm.forms.exists is not None
    is_count = any(_question(use, reader, draft, has_exists)[1] for use, reader in readers)
    name = style.name(singular(assign.target.text), "count") if is_count else style.name("has", assign.target.text)
    text = _asked(fetch, is_count, waste, draft)
    edits = [Edit(assign.target.start, assign.target.end, name), _instead(waste.site, text)]
    for use, reader in readers:
        node, _, is_negated = _question(use, reader, draft, not is_count)
        edits.append(_instead(node, _answer(name, is_negated, draft)))
    return draft.finish(edits, _summary(text))


def _readers(waste: Waste, draft: QueryDraft) -> Iterator[tuple[Use, Node]]:
    """Each use, with its mention of the rows."""
    for reader in readers_of(waste.site, draft.project):
        if use := use_of(reader, waste.rows, draft.project):
            yield use, reader


def _question(use: Use, reader: Node, draft: QueryDraft, may_test: bool) -> tuple[Node, bool, bool]:
    """What the answer replaces, whether that answer is a count, and whether it is the opposite of "there is one"."""
    library, node = draft.project.library, use.node
    if library.measured(node) is not reader:
        need(not library.does(node, Op.IS_EMPTY), _UNKNOWN_FORM)
        return _tested(reader, not may_test)  # The rows' own truth is that of their number.
    sides = library.comparison(node.parent) if node.parent else None
    if not may_test or use.purpose == "count":
        return node, True, False
    if sides is None or node.parent is None:
        return _tested(node, False)
    is_test = sides[0] is node and sides[1] in ("==", "!=", ">")
    return (node.parent, False, sides[1] == "==") if is_test else (node, True, False)


def _tested(node: Node, is_count: bool) -> tuple[Node, bool, bool]:
    above = node.parent
    return (above, is_count, True) if isinstance(above, Unary) and above.op == "not" else (node, is_count, False)


def _answer(text: str, is_negated: bool, draft: QueryDraft) -> str:
    if not is_negated:
        return text
    if text.endswith(" is not None"):
        return f"{text.removesuffix(' not None')} None"
    return f"not {text}" if draft.style.is_python else f"!({text})" if " " in text else f"!{text}"


def _instead(node: Node, text: str) -> Edit:
    """In place of the node with its `await`, and in brackets where it would bind too loosely."""
    syntax = syntax_at(node.module, node.start, node.end)
    start, end = node.start, node.end
    while node.is_awaited and syntax.parent and syntax.parent.type in _WRAPPERS and syntax.type not in _WRAPPERS[:2]:
        syntax = syntax.parent
        start, end = syntax.start_byte, syntax.end_byte
    is_operand = isinstance(node.parent, Binary) and node.parent.op not in ("and", "or")
    is_bare = not (syntax.parent and syntax.parent.type == "parenthesized_expression")
    is_loose = text.startswith("not ") or text.endswith(" None")
    return Edit(start, end, f"({text})" if is_operand and is_bare and is_loose else text)


def _summary(text: str) -> str:
    return f"Ask the database instead: `{' '.join(text.split())}`." if len(text) < 90 else "Ask the database instead."


def is_cured(site: Site, patch: Patch) -> bool:
    before = work_of(site, RULE).site
    start, end = patch.moved(before.start, before.end, widen=True)
    project, unit = patched_unit(site, patch)
    return not any(
        each.site.start < end and start < each.site.end and not each.work.rows.limit for each in find(unit, project)
    )
