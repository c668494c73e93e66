"""Active Record, with Sequel and Mongoid, which are spelled alike."""

from collections.abc import Sequence

from scanners.lanes.framework import Framework
from scanners.lanes.orm import Advice, Form, Method, Orm, Role
from scanners.lanes.tables import spelled, words

_MODEL = r"^(?!(File|Dir|ENV|Rails|Time|Date|JSON|YAML|CSV|I18n|[A-Z_]+)\b)([A-Z]\w*\.)*[A-Z]\w*"
_RELATION = (
    "where|order|reorder|joins|left_joins|includes|preload|eager_load|unscoped|find_each|find_in_batches|find_by_sql"
    "|exclude"
)

_ROW = (Form.ROW,)
_FILTER = (Role.FILTER, Role.IGNORED)
_NONE = Role.IGNORED


def _spell(steps: Sequence[tuple[str, str, bool | None]]) -> str:
    *outer, written = (name for _, name, _ in steps)
    written = f":{written}"
    for depth, name in enumerate(reversed(outer)):
        written = f"{name}: {{ {written} }}" if depth else f"{name}: {written}"
    return f"`.preload({written})`"


ORM = Orm(
    name="Active Record",
    reader="active_record",
    presenters=("rails_views", "ruby_serializers"),
    methods=spelled(
        {
            "all dup clone": Method(),
            "where rewhere": Method(args=_FILTER, named=Role.FILTER),
            "not or and having missing associated excluding without joins from accessible_by ransack": Method(
                named=_NONE, narrows=True
            ),
            "order reorder reverse_order in_order_of left_joins left_outer_joins references distinct offset unscope "
            "unscoped readonly lock extending except only annotate with_deleted result padding without_count": Method(
                named=_NONE
            ),
            "strict_loading": Method(loads=("*",)),  # Reading what it left out raises.
            "none": Method(None),
            # Trees: awesome_nested_set, ancestry and closure_tree.
            "children siblings descendants self_and_descendants subtree leaves": Method(on=_ROW),
            "merge": Method(args=(Role.MERGED,)),
            "select reselect": Method(args=(Role.COLUMNS,), named=_NONE),
            "group": Method(args=(Role.GROUP,)),
            "includes preload eager_load": Method(args=(Role.LOAD,), named=Role.LOAD),
            "limit": Method(args=(Role.LIMIT,)),
            "page paginate": Method(limit="page"),
            "per per_page": Method(args=(Role.LIMIT,), limit="page"),
            "pagy pagy_countless pagy_keyset": Method(
                args=(Role.SUBJECT, _NONE), on=(), anywhere=True, limit="page", inside=1
            ),
            "policy_scope": Method(args=(Role.SUBJECT,), on=(), anywhere=True, narrows=True),
            "to_a to_ary load load_async records": Method(Form.ROWS, "read", cached=True),
            "find_each": Method(Form.ROWS, "read", named=_NONE),
            "find_in_batches in_batches": Method(Form.ROWS, named=_NONE, inside=0),
            "pluck ids": Method(Form.ROWS, "read", (Role.COLUMNS,), plain=True, cached=True),
            "find_by_sql": Method(Form.ROWS, "read", limit="some"),
            "find": Method(Form.ROW, "read", (Role.KEY,), finds_many=True),
            "find_by find_by! find_sole_by find_or_initialize_by find_or_create_by find_or_create_by!": Method(
                Form.ROW, "read", _FILTER, Role.FILTER
            ),
            "first last take": (
                Method(Form.ROWS, "read", (Role.LIMIT,), cached=True, arity=1),
                Method(Form.ROW, "read", cached=True),
            ),
            "first! last! take! second sole first_or_create first_or_create! first_or_initialize": Method(
                Form.ROW, "read", named=_NONE
            ),
            "size empty? none? one? many? blank?": Method(None, "read", cached=True, counts=True),
            "include?": Method(None, "read", cached=True),
            "length": Method(None, "read", cached=True, fetches_all=True),
            "count exists? sum minimum maximum average calculate pick": Method(None, "read", named=_NONE),
            "new build": Method(None),
            "create create! create_or_find_by create_or_find_by!": Method(Form.ROW, "write", named=_NONE, hooks=True),
            "insert upsert update_all delete_all delete_by touch_all": Method(None, "write", named=_NONE),
            "destroy_all destroy_by <<": Method(None, "write", named=_NONE, hooks=True),
            "insert_all insert_all! upsert_all import import!": Method(None, "write", (Role.KEYS, _NONE), _NONE),
            "save save! update update! update_attributes update_attributes! destroy destroy! touch": Method(
                None, "write", named=_NONE, on=_ROW, hooks=True
            ),
            "update_attribute update_column update_columns increment! decrement! delete": Method(
                None, "write", named=_NONE, on=_ROW
            ),
            "reload": (Method(Form.ROW, "read", on=_ROW), Method(Form.ROWS, "read", on=(Form.QUERY,))),
            "connection lease_connection": Method(Form.HANDLE, on=(Form.MODEL,)),
            "execute exec_query select_all select_one select_value select_values select_rows": Method(
                None, "read", (Role.SQL, _NONE), on=(Form.HANDLE,), anywhere=True
            ),
        }
    ),
    patterns={r"^find_by_\w+!?$": Method(Form.ROW, "read")},
    options={"per_page": Role.LIMIT, "limit": Role.LIMIT, "items": Role.LIMIT},
    relations_are_queries=True,
    knows_parent=True,
    caches_queries=True,
    bare_calls=True,
    matches_bare_lists=True,
    text_method="to_s",
    probes=words("loaded? association_cached?"),
    unknown_loads=r"^with_|load|includ",
    late_loads=words("Preloader preload_associations"),
    batches_loads=r"""\bgem ['"](goldiloader|ar_lazy_preload)['"]""",
    advice=Advice(
        spell=_spell,
        batch_read="one `where(id: ids)` with `index_by`, a `group(...).count`, or a preloaded association",
        batch_write="one `update_all`, `delete_all`, `insert_all` or `upsert_all`",
        count="`count`",
        exists="`exists?`",
        aggregate="`sum`, `minimum` or `maximum` with the column's name",
        limit="`limit`",
        filter="`where`",
        test="assert the same count under `assert_queries_count`",
        recording='record = ->(*, event) { sql << event[:sql] unless event[:name] == "SCHEMA" }\n'
        'ActiveSupport::Notifications.subscribed(record, "sql.active_record") { exercise }',
    ),
)

FRAMEWORK = Framework(
    orm=ORM,
    queries=rf"{_MODEL}\.(all|select|distinct|group|ids|dataset|select_map)\(\)$|\.({_RELATION}|pluck)\(\)$"
    r"|\.where\(\)\.not\(\)$|\.(select_all|select_rows|select_values|exec_query)\(\)$|^DB\[\](\.\w+\(\))*$",
    lookups=rf"{_MODEL}(\.\w+(\(\))?)*\.(find|create!?)\(\)$|\.(find_by(?!_sql)\w*!?|find_or_\w+!?|find_sole_by|sole)\(\)$"
    r"|\.(maximum|minimum|average|exists\?|pick|update_all|delete_all)\(\)$",
    query_steps=words(
        f"{_RELATION.replace('|', ' ')} all not or select distinct group having offset pluck ids load reload readonly "
        "references lock with_deleted in_batches"
    ),
    limits=words("limit per per_page page paginate"),
    cursor_inclusive=r"^[<>]=$|^[gl]teq$",
    cursor_strict=r"^[<>]$|^[gl]t$",
    removals=r"\.(delete|destroy|update|save)(_all|_columns?|_by)?!?(\(\))?$",
    model=r"\b(ApplicationRecord|ActiveRecord\.Base|Sequel\.Model|Mongoid\.Document)$",
    to_many=r"\b(has_many|has_and_belongs_to_many|embeds_many|one_to_many|many_to_many)\b",
    to_one=r"\b(belongs_to|has_one|many_to_one)\b",
    scopes=r"\bscope[ (]+:(\w+)\b(?![^\n]*\blimit\b)",
    refusals=r"\berrors\.add\(\)$",
    tree_library=r"has_ancestry|closure_tree|acts_as_nested_set|NestedSet",
    writes=r"\.(update|update_all|update_columns?|update_attributes?|assign_attributes|create|upsert)!?\(\)$",
)
