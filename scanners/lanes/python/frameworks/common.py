"""What holds in Python whatever the framework."""

from scanners.lanes.framework import Framework
from scanners.lanes.serving import EntryRule
from scanners.lanes.tables import spelled, words
from scanners.lanes.tree import Function

_VERBS = "get|post|put|patch|delete|head|options"
_INJECTED = (
    r"\b(Depends|Security)\(|: [\w.]*\b(Request|HttpRequest|Response|Session|AsyncSession|BackgroundTasks|WebSocket)\b"
    r"|^0 request\b"
)
_FORM = r"^(django|rest_framework|wtforms|flask_wtf|marshmallow)\w*\b.*(Form|FormSet|Serializer|Schema|Field)$"
_VIEW = r"(View|ViewMixin|Resource|RequestHandler|HTTPEndpoint)$"


def _is_never_named(function: Function) -> bool:
    return function.is_unit and function.owner is None and not function.home.mentions(function.name)


FRAMEWORK = Framework(
    entries=(
        EntryRule(
            "request",
            "route",
            decorator=rf"\.({_VERBS}|route|api_route|websocket)\(\)$|^(litestar|bottle)\.({_VERBS}|route)\b",
            has_path=True,
            inputs=".",
            not_inputs=_INJECTED,
        ),
        EntryRule("request", "view", base=_VIEW, name=rf"^(on_)?({_VERBS})$"),
        EntryRule("request", "view", base=_VIEW, is_inner=True),
        EntryRule(
            "request",
            "view",
            parameters=r"^0 (request(;|$)|\w+: [\w.]*Request\b)",
            path=r"(^|/)(views?|handlers?|api)\b",
            is_inner=True,
        ),
        EntryRule("request", "route", registrar=rf"\.add_({_VERBS}|route|url_rule|api_route)$|\bRoute$"),
        EntryRule(
            "request",
            "field validator",
            has_route=False,
            needs_body=True,
            base=r"(Serializer|Schema)$",
            name=r"^validate_",
            inputs=r"^\d+ \w",
            is_inner=True,
        ),
        EntryRule(
            "request",
            "form or serializer",
            base=_FORM,
            name=r"^(_?clean|validate|save$|create$|update$|to_internal|run_validation)",
            has_route=False,
            needs_body=True,
            is_inner=True,
        ),
        EntryRule(
            "request", "form or serializer", base=_FORM, name=r"^(__init__|to_|get_)", has_route=False, is_inner=True
        ),
        EntryRule("request", "model hook", decorator=r"\blistens_for\(\)$", has_route=False),
        EntryRule(
            "request",
            "validator",
            has_route=False,
            needs_body=True,
            decorator=r"\b(pre_load|post_load|validates\w*|(field_|model_|root_)?validator)(\(\))?$",
            is_inner=True,
        ),
        EntryRule(
            "job",
            "task",
            decorator=r"(\.task|\bshared_task|\bperiodic_task|\bjob|\.actor|\bscheduled_job|\bsystem_job|\bdb_task"
            r"|\.subscriber|\.agent|\brepeat_every|\.crontab|\.cron)(\(\))?$|^[\w.]*\btasks\.task\(\)$",
            inputs=r": (typing\.|collections\.abc\.)?(list|List|dict|Dict|Sequence)",
        ),
        EntryRule("job", "task", base=r"(Task|Job|JobRunner|Consumer|Thread)$", name=r"^(run|perform|receive\w*|do)$"),
        EntryRule("job", "start-up task", decorator=r"\.(on_event\(\)|before_serving)$"),
        EntryRule("job", "job", registrar=r"\.(enqueue|enqueue_at|enqueue_in|add_job|add_task|basic_consume|do)$"),
        EntryRule(
            "job",
            "function",
            name=r"^(lambda_)?handler$",
            parameters=r"^0 [^;]*; 1 [^;]*$",
            inputs=r"^0 ",
            test=_is_never_named,
        ),
    ),
    application=rf"\n[ \t]*@\w+\.({_VERBS}|route|task)\(",
    commands=r"\.command\(\)$",
    feeds=r"^sys\.stdin(\.buffer)?$|\.(listen|consume|get_message|receive\w*|recv_\w+|xread\w*|select)\(\)$|(?i:queue)\w*\.get\(\)$",
    loaders=words("import_module __import__ import_string import_attribute"),
    getters_by_name=words("getattr"),
    routing=words("route api_route add_route add_url_rule add_api_route websocket"),
    guard_fields=words("dependencies decorators method_decorators guards"),
    guard_methods=words("dispatch dispatch_request prepare __call__"),
    inputs=r"((^|\.)request|HttpRequest)\.(data|POST|GET|FILES|body|json|form|files|args|values|query_params|query)$"
    r"|((^|\.)request|\bRequest)\.(get_json|get_data|json|post|form|body|read|text)\(\)$"
    r"|^sys\.stdin|\.(makefile|recv_json|recv_pyobj)\(\)$",
    records=r"^csv\.(reader|DictReader)\(\)$|\.(iter_rows|iterrows|itertuples|readlines|iter_lines|scan_iter"
    r"|smembers|lrange|hgetall|namelist|infolist)\(\)$|^(requests|httpx)\.\w+\(\)\.json\(\)$"
    r"|(^[\w?]+|\.(resp|response))\.json\(\)$|paginator(\(\))?\.paginate\(\)$|^pandas\.read_\w+\(\)$",
    code_sized=r"(^|\.)(settings|_meta|__dict__|__mro__|__bases__|__slots__|__members__|__fields__|model_fields|__table__"
    r"|__annotations__|environ|base_fields|declared_fields)\b|^(dir|vars|inspect\.\w+|dataclasses\.fields)\(\)"
    r"|\.(get_models|get_app_configs|__subclasses__|mro)\(\)$|^sys\.(?!stdin)",
    form_fields=words("fields"),
    cap_calls=words("MaxLen Le Lt MaxLengthValidator MaxValueValidator"),
    cap_keywords=words("max_length max_items le lt max_value max max_entries max_num choices"),
    schema_lists=words("ListField ListSerializer List conlist"),
    validated=words("validated_data cleaned_data"),
    form_makers=spelled({"get_serializer serializer_class": "serializer_class", "get_form form_class": "form_class"}),
    registries=("app", "app.state", "app.extensions", "request.state"),
    enqueuers=r"^(delay|enqueue|add_task)$",
    field_validators=r"^validate_(\w+)$",
    deferring=r"^(call_(soon|later|at)|add_done_callback|add\w*back|on_commit|submit|Timer)",
    memoisers=r"(?i)cache|memoi[sz]e",
)
