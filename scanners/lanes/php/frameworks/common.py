"""What holds in PHP whatever the framework."""

from scanners.lanes.framework import Framework
from scanners.lanes.serving import EntryRule
from scanners.lanes.tables import words

_VERBS = "get|post|put|patch|delete|options|any|match|map"
_REQUEST = r"(^|\.)(\$?\w*[rR]equest(\(\))?|\$req)"


FRAMEWORK = Framework(
    entries=(
        EntryRule(
            "request",
            "route",
            decorator=r"\b(Route|Get|Post|Put|Patch|Delete|\w+Mapping|ApiRoute|FrontpageRoute)(\(\))?$",
            has_path=True,
            inputs=r"@\S*Map(Request|Query|Upload)",
        ),
        EntryRule("request", "route", registrar=rf"(\bRoute|\$(app|router|routes|group))(\.\w+\(\))*\.({_VERBS})$"),
        EntryRule(
            "request",
            "controller action",
            path=r"Controller\.php$|(^|/)[cC]ontrollers?/",
            name=r"^(?!__c)",
            public=True,
        ),
        EntryRule("request", "handler", base=r"(RequestHandler|Middleware)Interface$", name=r"^(handle|process)$"),
        EntryRule(
            "request", "hook", has_route=False, registrar=r"^(add_action|add_filter|add_shortcode|register_rest_route)$"
        ),
        EntryRule(
            "job", "queued job", base=r"(ShouldQueue\w*|Job|JobInterface)$", name=r"^(handle|__invoke|run|execute)$"
        ),
        EntryRule("job", "message handler", base=r"(MessageHandler|Consumer)Interface$", name=r"^(__invoke|execute)$"),
        EntryRule("job", "queue worker", base=r"QueueWorkerBase$", name=r"^processItem$"),
    ),
    application=rf"\$app->({_VERBS})\(\s*['\"]/|class \w+ extends \w*Controller\b|register_rest_route\(",
    class_paths=r"\bRoute(\(\))?$",
    groups=words("group"),
    guard_fields=words("permission_callback"),
    guard_methods=words("handle process __invoke"),
    admin=r"\bmanage_options\b",
    anonymous=r"\bPublicPage\b|^__return_true$",
    inputs=rf"{_REQUEST}\.(input|all|get|post|json|only|except|collect|array|integer|string|validate|validated|safe|file"
    r"|query|getContent|toArray|getPayload|getParsedBody|getQueryParams|getParams?|getData|get_json_params|get_param)\(\)$"
    rf"|{_REQUEST}\.(request|query|files|getPayload\(\))\.(all|get|getInt)\(\)$|^request\(\)$|^\$_(POST|GET|REQUEST|FILES)$",
    records=r"^(file|fgets|fgetcsv|SplFileObject)\(\)$|\.(getRecords|getRowIterator|smembers|lrange|hgetall)\(\)$"
    r"|(Response\w*|\bHttp\.\S+|\.(request|send)\(\))\.(json|toArray|collect|decodeJson)\(\)$|^\?\.json\(\)$",
    code_sized=r"^(config|env|getenv|get_object_vars|get_class_\w+|class_\w+|func_get_args|Reflection\w+)\(\)|^\$_(ENV|SERVER)"
    r"|\.(cases|getFillable|getAttributes|getFieldNames|getProperties|getMethods|getParameters)\(\)$",
    refusals=r"^\$fail\(\)$|\.(buildViolation|addViolation|addError)\(\)$|\.errors\(\)\.add\(\)$",
    cap_calls=words("max LessThan LessThanOrEqual"),
    cap_keywords=words("max maxItems"),
    validations=r"\.validate(WithBag)?\(\)$|\b(Validator\.make|validator)\(\)$",
    schema_method="rules",
    memoisers=r"(?i)memoi[sz]e|\bonce\b|\.remember(Forever)?\b",
)
