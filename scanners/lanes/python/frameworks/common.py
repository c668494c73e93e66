"""What holds in Python whatever the framework."""

from scanners.lanes.framework import EntryRule, Framework
from scanners.lanes.tables import spelled, words

_VERBS = "get|post|put|patch|delete|head|options"
_INJECTED = (
    r"Depends\(|Security\(|^\w+: *(Request|Response|Session|AsyncSession|BackgroundTasks|WebSocket)\b|^request\b"
)

FRAMEWORK = Framework(
    entries=(
        EntryRule(
            "request",
            "route",
            decorator=rf"\.({_VERBS}|route|api_route|websocket)\(\)$|^(litestar|bottle)\.",
            inputs=".",
            not_inputs=_INJECTED,
        ),
        EntryRule("request", "API view", decorator=r"\b(api_view|action)\(\)$"),
        EntryRule("request", "field validator", base=r"(Serializer|Schema)$", name=r"^validate_", inputs=r"^(?!\*)"),
        EntryRule("request", "view", base=r"(View|ViewSet|ViewSetMixin|Resource|RequestHandler|HTTPEndpoint)$"),
        EntryRule(
            "request",
            "form or serializer",
            base=r"^(django|rest_framework|wtforms|flask_wtf|marshmallow)\b.*(Form|FormSet|Serializer|Schema)$",
            name=r"^(__init__|_?clean|validate|save$|create$|update$|to_|get_|run_validation)",
        ),
        EntryRule(
            "request",
            "validator",
            decorator=r"\b(pre_load|post_load|validates\w*|(field_|model_|root_)?validator)(\(\))?$",
        ),
        EntryRule("request", "admin view", base=r"(ModelAdmin|Inline)$", public=True),
        EntryRule("request", "model hook", base=r"^django\..*\.Model$", name=r"^(save|clean|delete|full_clean)$"),
        EntryRule("request", "signal receiver", decorator=r"\breceiver\(\)$"),
        EntryRule("request", "template tag", decorator=r"\.(simple_tag|inclusion_tag|filter|tag)(\(\))?$"),
        EntryRule("request", "GraphQL resolver", decorator=r"^strawberry\w*\.(field|mutation)", inputs="."),
        EntryRule("request", "GraphQL resolver", base=r"^graphene", name=r"^(resolve_|mutate)", inputs="."),
        EntryRule("request", "view", parameter=r"^request(: *[\w.]*Request)?$", path=r"(^|/)(views?|handlers?|api)\b"),
        EntryRule("request", "view", registrar=r"^django\.\S*\b(path|re_path|url)$"),
        EntryRule(
            "request", "route", registrar=rf"\.add_({_VERBS}|route|url_rule|api_route)$|^aiohttp\.web\.|\bRoute$"
        ),
        EntryRule(
            "job",
            "task",
            decorator=r"(\.task|\bshared_task|\bperiodic_task|\bjob|\.actor|\bscheduled_job|\bsystem_job|\bdb_task"
            r"|\.subscriber|\.agent|\brepeat_every)(\(\))?$",
            inputs=r": *(list|List|dict|Dict|Sequence)",
        ),
        EntryRule("job", "task", base=r"(Task|Job|JobRunner|Consumer)$", name=r"^(run|perform|receive\w*|do)$"),
        EntryRule("job", "start-up task", registrar=r"\.(cleanup_ctx|on_startup)\.append$|^fastapi\.FastAPI$"),
        EntryRule("job", "start-up task", decorator=r"\.(on_event\(\)|before_serving)$"),
        EntryRule("job", "job", registrar=r"\.(enqueue|enqueue_at|enqueue_in|add_job|add_task|basic_consume|do)$"),
        EntryRule("job", "job", registrar=r"^arq\.(\w+\.)?(cron|func)$"),
    ),
    application=rf"\n *@\w+\.({_VERBS}|route|task)\(|\n@(shared_task|\w+\.task)\b|\nurlpatterns *\+?=|\.add_routes\(",
    mounts=words("include_router register_blueprint mount"),
    authenticated=r"(?i)login_?required|permission_?required|IsAuthenticated|jwt|auth\w*_required|require\w*_(auth|log)"
    r"|current_(active_)?user|OAuth2|HTTPBearer|APIKeyHeader|Security\(|PermissionRequired|authed|\bauth\w*[(=)]",
    admin=r"staff_member_required|IsAdminUser|ModelAdmin|admin_required|admins?_only|require_admin|superuser|(get|current)_admin",
    anonymous=r"AllowAny|login_not_required|permission_classes *= *[\[(][\])]",
    global_authentication=r"LoginRequiredMiddleware|DEFAULT_PERMISSION_CLASSES['\"]: *[\[(]\s*['\"](?!\S*AllowAny)",
    body_limit=r"(?:DATA_UPLOAD_MAX_MEMORY_SIZE|MAX_CONTENT_LENGTH['\"]?\]?|client_max_size) *= *(\d[\d *_]*)",
    default_body_limit=r"(?i)\b(django|aiohttp)\b",
    inputs=r"(^|\.)request\.(data|POST|GET|FILES|body|json|form|files|args|values|query_params|query)$"
    r"|(^|\.)request\.(get_json|get_data|json|post|form|body|read|text)\(\)$",
    records=r"^csv\.(reader|DictReader)\(\)$|\.(iter_rows|iterrows|itertuples|readlines|iter_lines|scan_iter"
    r"|smembers|lrange|hgetall|namelist|infolist)\(\)$|^(requests|httpx)\.\w+\(\)\.json\(\)$|\b(resp|response)\.json\(\)$"
    r"|paginator(\(\))?\.paginate\(\)$|^pandas\.read_\w+\(\)$",
    code_sized=r"(^|\.)(settings|_meta|__dict__|__mro__|__bases__|__slots__|__members__|__fields__|model_fields|__table__"
    r"|__annotations__|environ|base_fields|declared_fields)\b|^(dir|vars|inspect\.\w+|dataclasses\.fields)\(\)"
    r"|\.(get_models|get_app_configs|__subclasses__|mro)\(\)$|^sys\.",
    form_fields=r"^fields *=",
    cap_calls=words("MaxLen Le Lt MaxLengthValidator MaxValueValidator"),
    cap_keywords=words("max_length max_items le lt max_value max max_entries max_num choices"),
    schema_lists=words("ListField ListSerializer List conlist"),
    validated=words("validated_data cleaned_data"),
    form_makers=spelled({"get_serializer serializer_class": "serializer_class", "get_form form_class": "form_class"}),
    commands=r"\.command\(\)$",
    registries=("app", "app.state", "app.extensions", "request.state"),
    enqueuers=r"^(delay|enqueue|add_task)$",
    field_validators=r"^validate_(\w+)$",
    deferring=r"^(call_(soon|later|at)|add_done_callback|add\w*back|on_commit|submit|Timer)",
    memoisers=r"(?i)cache|memoi[sz]e",
)
