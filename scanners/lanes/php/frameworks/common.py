"""What holds in PHP whatever the framework."""

from scanners.lanes.framework import EntryRule, Framework
from scanners.lanes.tables import words

_VERBS = "get|post|put|patch|delete|options|any|match|map"
_REQUEST = r"(^|\.)(\$?\w*[rR]equest(\(\))?|\$req)"

FRAMEWORK = Framework(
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
    inputs=rf"{_REQUEST}\.(input|all|get|post|json|only|except|collect|array|integer|string|validate|validated|safe|file"
    r"|query|getContent|toArray|getPayload|getParsedBody|getQueryParams|getParams?|getData|get_json_params|get_param)\(\)$"
    rf"|{_REQUEST}\.(request|query|files|getPayload\(\))\.(all|get|getInt)\(\)$|^request\(\)$|^\$_(POST|GET|REQUEST|FILES)$",
    records=r"^(file|fgets|fgetcsv|SplFileObject)\(\)$|\.(getRecords|getRowIterator|smembers|lrange|hgetall)\(\)$"
    r"|(\$resp\w*|\bHttp\.\S+)\.(json|toArray|collect|decodeJson)\(\)$",
    code_sized=r"^(config|env|getenv|get_object_vars|get_class_\w+|class_\w+|func_get_args|Reflection\w+)\(\)|^\$_(ENV|SERVER)"
    r"|\.(cases|getFillable|getAttributes|getFieldNames|getProperties|getMethods|getParameters)\(\)$",
    refusals=r"^\$fail\(\)$|\.(buildViolation|addViolation|addError)\(\)$|\.errors\(\)\.add\(\)$",
    cap_calls=words("max LessThan LessThanOrEqual"),
    cap_keywords=words("max maxItems"),
    validations=r"\.validate(WithBag)?\(\)$|\b(Validator\.make|validator)\(\)$",
    schema_method="rules",
    memoisers=r"(?i)memoi[sz]e|\bonce\b|\.remember(Forever)?\b",
)
