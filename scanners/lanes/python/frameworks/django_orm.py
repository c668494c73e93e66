"""Django's ORM."""

from collections.abc import Sequence

from scanners.lanes.framework import Framework
from scanners.lanes.orm import Advice, Form, Method, Orm, Role
from scanners.lanes.query_forms import Fetch, Hook, Hop, QueryForms, Step, Writing
from scanners.lanes.tables import spelled, words
from scanners.lanes.tree import Call, Name

_MANAGER = (
    r"(\.objects|\._default_manager|\._base_manager|"
    r"[\w)]\.\w+_set(?=\.(all|filter|exclude|order_by|values)\b)|\.get_queryset\(\)|\.queryset)"
)
_STEPS = r"(\.\w+\(\))*"

_WHOLE = (Form.MODEL, Form.QUERY)
_ROW = (Form.ROW,)
_FILTER = Method(args=(Role.FILTER,), named=Role.FILTER)
_LOOKUP = Method(Form.ROW, "read", (Role.FILTER,), Role.FILTER)
_STEP = Method(named=Role.IGNORED)


def _with_async(table: dict[str, Method | tuple[Method, ...]]) -> dict[str, Method | tuple[Method, ...]]:
    return spelled({" ".join(f"{name} a{name}" for name in names.split()): each for names, each in table.items()})


def _load(paths: Sequence[Sequence[Hop]], writing: Writing) -> list[Step]:
    names: dict[str, list[str]] = {}
    for path in paths:
        is_joined = all(each.how == "join" for each in path)
        method = "only" if path[-1].how == "column" else "select_related" if is_joined else "prefetch_related"
        names.setdefault(method, []).append(writing.quoted("__".join(each.name for each in path)))
    return [Step(method, tuple(each), gathers=True, only_gathers=method == "only") for method, each in names.items()]


def _hook(base: str, *given: str) -> Hook:
    head = f"def get_queryset({', '.join(('self', *given))}):"
    return Hook(base, "get_queryset", (head, f"\treturn super().get_queryset({', '.join(given)}){{steps}}"))


def _ending(fetch: Fetch, ending: str, writing: Writing) -> str | None:
    """For a queryset, or for a plain copy of one."""
    node, query = fetch.node, fetch.query
    is_copy = isinstance(node, Call) and isinstance(node.callee, Name) and node.name in ("list", "tuple")
    is_iterated = isinstance(node, Call) and node.name == "iterator"
    is_known = query is not None and (is_copy or (query.start == node.start and not is_iterated))
    return f"{writing.source(query)}{ending}" if query and is_known and not node.is_awaited else None


def _limit(fetch: Fetch, amount: str, writing: Writing) -> str | None:
    sliced = _ending(fetch, f"[:{amount}]", writing)
    is_copy = isinstance(fetch.node, Call) and isinstance(fetch.node.callee, Name)
    return f"{fetch.node.text.partition('(')[0]}({sliced})" if sliced and is_copy else None


def _counting(assertion: str) -> str:
    return (
        "add_rows(2)\nwith CaptureQueriesContext(connection) as few:\n    exercise()\nexpected = len(few)\n"
        f"add_rows(6)\nwith {assertion}(expected):\n    exercise()"
    )


ORM = Orm(
    name="Django",
    packages="django mptt treebeard polymorphic",
    reader="django",
    presenters=("django_views", "django_tables", "rest_framework", "templates", "schemas", "graphql"),
    methods={
        **spelled(
            {
                "all get_queryset": Method(cached=True),
                "filter": _FILTER,
                "exclude order_by annotate alias reverse using extra union intersection difference "
                "db_manager select_for_update": _STEP,
                "distinct": Method(named=Role.IGNORED, is_distinct=True),
                "none": Method(None),
                "values values_list dates datetimes": Method(plain=True, named=Role.IGNORED),
                "select_related": Method(args=(Role.LOAD,), loads_all=True, anywhere=True),
                "prefetch_related": Method(args=(Role.LOAD,), anywhere=True),
                "only": Method(args=(Role.ONLY,)),
                "defer": Method(args=(Role.DEFER,)),
                "raw": Method(args=(Role.IGNORED,), named=Role.IGNORED),
                # Trees: django-mptt and django-treebeard.
                "get_descendants get_children get_siblings": Method(on=(Form.ROW, Form.QUERY), named=Role.IGNORED),
                # Paginator and Page.
                "page get_page": Method(limit="page", on=(Form.QUERY, Form.ROWS), cached=True),
            }
        ),
        **_with_async(
            {
                "iterator": Method(Form.ROWS, "read", named=Role.IGNORED),
                "in_bulk": Method(Form.ROWS, "read", (Role.KEYS,), Role.IGNORED),
                "get": _LOOKUP,
                "first last earliest latest": Method(Form.ROW, "read"),
                "get_or_create": Method(Form.ROW, "write", named=Role.FILTER, inside=0),
                "update_or_create": Method(Form.ROW, "write", named=Role.FILTER, inside=0, hooks=True),
                "count exists contains": Method(None, "read", cached=True),
                "aggregate": Method(None, "read", named=Role.IGNORED),
                "create": Method(Form.ROW, "write", named=Role.IGNORED, hooks=True),
                "update clear": Method(None, "write", named=Role.IGNORED),
                "add remove set": Method(None, "write", (Role.KEYS,), Role.IGNORED, on=(Form.QUERY,)),
                "bulk_create bulk_update": Method(None, "write", (Role.KEYS, Role.IGNORED), Role.IGNORED),
                "delete": Method(None, "write", named=Role.IGNORED, on=(*_WHOLE, Form.ROW)),
                "save": Method(None, "write", named=Role.IGNORED, on=_ROW, hooks=True),
                "refresh_from_db": Method(None, "read", named=Role.IGNORED, on=_ROW),
            }
        ),
        "execute": Method(None, "read", (Role.SQL, Role.IGNORED), on=(), anywhere=True),
    },
    attributes=spelled(
        {
            "objects _default_manager _base_manager": Method(Form.MODEL, on=(Form.MODEL,), anywhere=True),
            "model": Method(Form.MODEL),
            "__class__": Method(Form.MODEL, on=_ROW),
            "object_list qs": Method(on=(Form.QUERY,), cached=True),
        }
    ),
    functions=spelled(
        {
            "django.shortcuts.get_object_or_404 django.shortcuts.aget_object_or_404": Method(
                Form.ROW, "read", (Role.SUBJECT, Role.FILTER), Role.FILTER
            ),
            "django.shortcuts.get_list_or_404": Method(Form.ROWS, "read", (Role.SUBJECT, Role.FILTER), Role.FILTER),
            "django.core.paginator.Paginator": Method(
                args=(Role.SUBJECT, Role.LIMIT, Role.IGNORED), limit="page", cached=True
            ),
            "django.db.models.prefetch_related_objects django.db.models.query.prefetch_related_objects": Method(
                None, args=(Role.SUBJECT, Role.LOAD), in_place=True, cached=True
            ),
        }
    ),
    types={"QuerySet": Form.QUERY, "Manager": Form.MODEL},
    options={"per_page": Role.LIMIT, "object_list": Role.SUBJECT},
    separator="__",
    key_lists=words("in"),
    loaders={"Prefetch": Role.LOAD, "GenericPrefetch": Role.LOAD},
    load_names=("lookup",),
    load_nests=words("queryset"),
    load_alias="to_attr",
    relations_are_queries=True,
    knows_parent=True,
    defers_columns=True,
    loads_need_keys=True,
    text_method="__str__",
    probes=words("hasattr getattr is_cached"),
    batches_loads=r"\bFETCH_PEERS\b|\bimport auto_prefetch\b",
    in_process=r"django\.db\.backends\.sqlite3",
    over_network=r"(?i)psycopg|postgres|mysql|mariadb|oracle|dj.database.url",
    advice=Advice(
        load_one='`.select_related("{path}")`',
        load_many='`.prefetch_related("{path}")`',
        load_column='`"{path}"` to the fields that the query fetches',
        batch_read="one `__in` filter, `in_bulk`, `annotate` or a `Prefetch`",
        batch_write="one `update()`, `bulk_create` or `bulk_update`",
        count="`.count()`",
        exists="`.exists()`",
        aggregate="`.aggregate(...)`",
        limit="a slice of the queryset itself",
        filter="`.filter(...)`",
        test="assert the same count under `django_assert_num_queries`",
        recording="with CaptureQueriesContext(connection) as captured:\n"
        "    exercise()\n"
        'sql = [each["sql"] for each in captured]',
        own_tests=(("pytest.django", _counting("django_assert_num_queries")), ("", _counting("self.assertNumQueries"))),
    ),
    forms=QueryForms(
        load=_load,
        count=lambda fetch, writing: _ending(fetch, ".count()", writing),
        exists=lambda fetch, writing: _ending(fetch, ".exists()", writing),
        first=lambda fetch, writing: _ending(fetch, "[0]", writing),
        limit=_limit,
        hooks=(_hook(r"^django\..*\bModelAdmin$", "request"), _hook(r"^django\.views\..*(List|Detail)View$")),
        idle_step="all",
        no_join=words("only defer select_for_update"),
        no_own_query=words("iterator aiterator"),
        no_load=words("union intersection difference raw extra"),
        no_reduction=words("raw extra select_for_update distinct"),
    ),
)

FRAMEWORK = Framework(
    packages=words("django"),
    queries=rf"{_MANAGER}{_STEPS}$|\.(values_list|select_related|prefetch_related|exclude|get_descendants|get_list_or_404)\(\)$",
    lookups=rf"\.(earliest|latest)\(\)$|\bget_object(_or_404)?\(\)$|{_MANAGER}{_STEPS}"
    r"\.(a?get|a?create|get_or_create|update_or_create|aggregate|exists|update|delete)\(\)$",
    query_steps=words(
        "exclude values_list annotate select_related only defer prefetch_related "
        "iterator using select_for_update in_bulk"
    ),
    removals=r"\.bulk_update\(\)$",
    model=r"\b(MPTTModel|MP_Node)$",
    to_many=r"ManyToManyField|GenericRelation",
    to_one=r"OneToOneField",
    tree_library=r"(?i)mptt|treebeard|tree_queries|\b(MP|NS|AL)_Node$",
    writes=r"\.update_or_create\(\)$",
    orm=ORM,
)
