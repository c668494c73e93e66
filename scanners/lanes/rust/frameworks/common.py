"""What holds in Rust whatever the framework."""

from scanners.lanes.framework import EntryRule, Framework
from scanners.lanes.tables import words

_VERBS = "get|post|put|patch|delete|head|options|any"
_EXTRACTOR = r"\b(Json|Form|Query|Path|Multipart|MultipartForm|Payload)\b *[<(]"
_BODY = rf"{_EXTRACTOR}|: *&?(\w+::)*(String|str|Bytes|Multipart|Vec<|Option<|[ui]\d+|usize)"
_INJECTED = r"\b(State|Data|Extension)\b *[<(]"

FRAMEWORK = Framework(
    entries=(
        EntryRule(
            "request",
            "route",
            decorator=rf"(^|\.)({_VERBS}|route|handler|endpoint|oai|debug_handler|server)(\(\))?$",
            inputs=_BODY,
            not_inputs=_INJECTED,
        ),
        EntryRule(
            "request",
            "route",
            registrar=rf"^(axum|poem)\S*\.({_VERBS})$|\bweb\.({_VERBS}|resource)\(\)\S*\.to$|\.at\(\)\.({_VERBS})$"
            r"|^warp\S*\.(and_then|then|map)$",
            inputs=_BODY,
            not_inputs=_INJECTED,
        ),
        EntryRule(
            "request", "route", parameter=r"\b(Json|Form|Query)\(.*: *(\w+::)*(Json|Form|Query)<", inputs=_EXTRACTOR
        ),
        EntryRule("request", "route", parameter=r": *web::(Json|Form|Query)<", inputs=_EXTRACTOR),
        EntryRule("request", "extractor", base=r"\bFromRequest(Parts)?$", name=r"^from_request", inputs="."),
        EntryRule(
            "request",
            "gRPC method",
            class_decorator=r"async_trait",
            parameter=r": *(tonic::)?Request<",
            inputs="Request<",
        ),
        EntryRule(
            "request", "GraphQL resolver", class_decorator=r"\b(Object|ComplexObject|graphql_object)\b", inputs=_BODY
        ),
        EntryRule("job", "job", registrar=r"\bJob\.new\w*$|\.build_fn$|^lambda_\w+\.service_fn$|\.schedule$"),
        EntryRule("job", "job", base=r"(Worker|Job|Runnable|Task)$", name=r"^(perform|run|execute|handle)$"),
        EntryRule("job", "background task", registrar=r"^(tokio|actix_\w+|async_std)\S*\.spawn$"),
    ),
    application=rf"\n *#\[(\w+::)?({_VERBS})\(\"|\bRouter::new\(\)\s*\.(route|nest|merge)\("
    r"|\bHttpServer::new\(|\bwarp::serve\(|\.add_service\(",
    authenticated=r": *&?\w*(Auth\w*|Claims|CurrentUser|Identity|Session|Bearer\w*|Token)\b|\w+_required",
    admin=r": *&?\w*Admin\w*|require_admin",
    global_authentication=r"\.(route_layer|layer|wrap)\([^\n]*(?i:auth)",
    body_limit=r"(?:DefaultBodyLimit::max|RequestBodyLimitLayer::new|Config::default\(\)\s*\.limit)\((\d[\d *_]*)",
    default_body_limit=r"(?m)^(axum|actix-web|rocket)\b",
    inputs=r"\b(req|request|payload)\.(json|body_json|body_string|into_body)\(\)$",
    records=r"\.(records|deserialize|into_records|smembers|lrange|hgetall)\(\)$|\bBufReader\.new\(\)\.lines\(\)$"
    r"|(\.send\(\)|\b(resp|response))(\.\w+\(\))*\.json\(\)$",
    code_sized=r"^std\.env\.|^(CONFIG|SETTINGS)\b",
    cap_keywords=words("max equal max_items maximum"),
    memoisers=r"(?i)\bcached\b|memoize|salsa|get_or_init|\bLazy(Lock)?\.new",
)
