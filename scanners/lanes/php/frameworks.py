"""PHP's web frameworks, job queues, ORMs and validators."""

from scanners.lanes.tables import EntryRule, Frameworks, words

_VERBS = "get|post|put|patch|delete|options|any|match|map"
_REQUEST = r"(^|\.)(\$?\w*[rR]equest(\(\))?|\$req)"
_BUILDER = (
    "where|whereIn|whereNotIn|whereNull|whereNotNull|whereHas|whereBetween|whereDate|orderBy|orderByDesc|latest|oldest"
    "|query|newQuery|with|withTrashed|select|table"
)
_STATIC = r"^(?!\S*\.(Arr|Str|Cache|Config|Http|Route|Session|Redirect|Request|View|Log)\.)([A-Z]\w*\.)*[A-Z]\w*"

FRAMEWORKS = Frameworks(
    entries=(
        EntryRule(
            "request",
            "route",
            decorator=r"\b(Route|Get|Post|Put|Patch|Delete|\w+Mapping|ApiRoute|FrontpageRoute)(\(\))?$",
            inputs=r"#\[Map(Request|Query|Upload)",
        ),
        EntryRule("request", "route", registrar=rf"(\bRoute|\$(app|router|routes|group))(\.\w+\(\))*\.({_VERBS})$"),
        EntryRule(
            "request", "controller action", path=r"Controller\.php$|(^|/)Controllers?/", name=r"^(?!__c)", public=True
        ),
        EntryRule("request", "Livewire action", base=r"^Livewire\.Component$", public=True),
        EntryRule("request", "handler", base=r"(RequestHandler|Middleware)Interface$", name=r"^(handle|process)$"),
        EntryRule("request", "resource", base=r"(JsonResource|ResourceCollection)$", name=r"^toArray$"),
        EntryRule("request", "API processor", base=r"^ApiPlatform\b", name=r"^(process|provide)$", inputs=r"\$data\b"),
        EntryRule("request", "hook", registrar=r"^(add_action|add_filter|add_shortcode|register_rest_route)$"),
        EntryRule("request", "event listener", base=r"EventSubscriberInterface$", name=r"^on", public=True),
        EntryRule(
            "job", "queued job", base=r"(ShouldQueue\w*|Job|JobInterface)$", name=r"^(handle|__invoke|run|execute)$"
        ),
        EntryRule(
            "job", "message handler", class_decorator=r"\bAs(MessageHandler|CronTask|PeriodicTask)", name="^__invoke$"
        ),
        EntryRule("job", "message handler", decorator=r"\bAs(MessageHandler|CronTask|PeriodicTask|EventListener)"),
        EntryRule("job", "message handler", base=r"(MessageHandler|Consumer)Interface$", name=r"^(__invoke|execute)$"),
        EntryRule("job", "queue worker", base=r"QueueWorkerBase$", name=r"^processItem$"),
        EntryRule("job", "scheduled job", registrar=r"(\bSchedule|\$schedule)\.call$|^dispatch$"),
    ),
    application=rf"\bRoute::({_VERBS}|resource|apiResource)\(|#\[Route\(|@Route\(|\$app->({_VERBS})\(\s*['\"]/"
    r"|\bclass \w+ extends \w*Controller\b|\bimplements ShouldQueue\b|\bregister_rest_route\(",
    authenticated=r"['\"]auth(:[\w,]+)?['\"]|IsGranted|denyAccessUnlessGranted|->authorize\(|->user\(\)->",
    admin=r"ROLE_(SUPER_)?ADMIN|['\"](role:|can:|is_?)?admin['\"]|\\Admin[;\\]|manage_options",
    anonymous=r"PUBLIC_ACCESS|PublicPage|withoutMiddleware\(\W*auth",
    global_authentication=r"Route::middleware\([^)]*['\"]auth\b|['\"]middleware['\"] *=> *\[?['\"]auth\b",
    queries=rf"{_STATIC}\.(all|get|pluck|cursor|lazy|findMany|{_BUILDER})\(\)$"
    rf"|\.({_BUILDER})\(\)(\.\w+\(\))*\.(get|pluck|cursor|lazy)\(\)$|^this\.(hasMany\w*|belongsToMany|morph\w*Many)\(\)$"
    r"|(?i:pdo|db|dbh|conn|connection|mysqli)(\(\))?\.(prepare|query|executeQuery)\(\)$|^(mysqli|pg)_fetch_\w+\(\)$"
    r"|\.(findAll|findBy|getResult|getArrayResult|getScalarResult|toIterable|fetchAll\w*|fetchFirstColumn|fetch_all"
    r"|get_results|get_col|createQueryBuilder|loadMultiple|result_array)\(\)$|^(get_posts|get_users|mysqli_fetch_all)\(\)$",
    lookups=r"\.(find|findOrFail|findOne\w*|first|firstOrFail|firstOrCreate|firstWhere|sole|value|getSingle\w*Result"
    r"|getOneOrNullResult|fetch|fetchOne|fetchAssociative|fetchColumn|get_row|get_var|exists|belongsTo)\(\)$|^get_post\(\)$",
    query_steps=words(
        f"{_BUILDER.replace('|', ' ')} get pluck cursor lazy orWhere andWhere whereRaw join leftJoin innerJoin "
        "distinct groupBy having offset skip addSelect addOrderBy setParameter setParameters setFirstResult getQuery "
        "getResult getArrayResult toIterable from withCount toBase "
        "fetchAll fetchAllAssociative fetchFirstColumn fetch_all get_result"
    ),
    limits=words("limit take paginate simplePaginate cursorPaginate forPage setMaxResults posts_per_page"),
    inputs=rf"{_REQUEST}\.(input|all|get|post|json|only|except|collect|array|integer|string|validate|validated|safe|file"
    r"|query|getContent|toArray|getPayload|getParsedBody|getQueryParams|getParams?|getData|get_json_params|get_param)\(\)$"
    rf"|{_REQUEST}\.(request|query|files|getPayload\(\))\.(all|get|getInt)\(\)$|^request\(\)$|^\$_(POST|GET|REQUEST|FILES)$",
    records=r"^(file|fgets|fgetcsv|SplFileObject)\(\)$|\.(getRecords|getRowIterator|smembers|lrange|hgetall)\(\)$"
    r"|(\$resp\w*|\bHttp\.\S+)\.(json|toArray|collect|decodeJson)\(\)$",
    code_sized=r"^(config|env|getenv|get_object_vars|get_class_\w+|class_\w+|func_get_args|Reflection\w+)\(\)|^\$_(ENV|SERVER)"
    r"|\.(cases|getFillable|getAttributes|getFieldNames|getProperties|getMethods|getParameters)\(\)$",
    cursor_inclusive=r"^[<>]=$",
    cursor_strict=r"^[<>]$",
    removals=r"\.(delete|forceDelete|destroy|update|save|remove|flush|executeStatement)\(\)$",
    model=r"\b(Model|Authenticatable|Pivot|ActiveRecord|Entity(\(\))?|Document(\(\))?)$",
    to_many=r"\b(OneToMany|ManyToMany|hasMany\w*|belongsToMany|morphMany|morphToMany)\b",
    to_one=r"\b(ManyToOne|OneToOne|belongsTo|hasOne)\b",
    scopes=r"function scope(\w+)\(",
    refusals=r"^\$fail\(\)$|\.(buildViolation|addViolation|addError)\(\)$|\.errors\(\)\.add\(\)$",
    tree_library=r"NodeTrait|NestedSet|Gedmo\S*\.Tree|Baum\.Node",
    writes=r"\.(update|create|fill|forceFill|updateOrCreate|insert|upsert|associate)\(\)$",
    cap_calls=words("max LessThan LessThanOrEqual"),
    cap_keywords=words("max maxItems"),
    validations=r"\.validate(WithBag)?\(\)$|\b(Validator\.make|validator)\(\)$",
    schema_method="rules",
    memoisers=r"(?i)memoi[sz]e|\bonce\b|\.remember(Forever)?\b",
)
