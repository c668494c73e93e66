"""What holds in Rust whatever the framework."""

from scanners.lanes.framework import Framework
from scanners.lanes.serving import EntryRule
from scanners.lanes.tables import words

_VERBS = "get|post|put|patch|delete|head|options|any"
_EXTRACTOR = r": (\w+\.)*(Json|Form|Query|Path|Multipart|MultipartForm|Payload)\b"
BODY = rf"{_EXTRACTOR}|: (\w+\.)*(String|str|Bytes|Vec<|Option<|[ui]\d+|usize)"
INJECTED = r": (\w+\.)*(State|Data|Extension)<"


FRAMEWORK = Framework(
    entries=(
        EntryRule(
            "request",
            "route",
            decorator=rf"(^|\.)({_VERBS}|route|handler|endpoint|oai|server)(\(\))?$",
            has_path=True,
            inputs=BODY,
            not_inputs=INJECTED,
        ),
        EntryRule(
            "request",
            "route",
            registrar=rf"^poem\S*\.({_VERBS})$|\.at\(\)\.({_VERBS})$|^warp\S*\.(and_then|then|map)$",
            inputs=BODY,
            not_inputs=INJECTED,
        ),
        EntryRule("request", "route", parameters=r": (\w+\.)*(Json|Form|Query)<", inputs=_EXTRACTOR, is_inner=True),
        EntryRule(
            "request", "extractor", has_route=False, base=r"\bFromRequest(Parts)?$", name=r"^from_request", inputs="."
        ),
        EntryRule(
            "request",
            "gRPC method",
            class_decorator=r"async_trait",
            parameters=r": (tonic\.)?Request<",
            inputs="Request<",
        ),
        EntryRule(
            "request", "GraphQL resolver", class_decorator=r"\b(Object|ComplexObject|graphql_object)\b", inputs=BODY
        ),
        EntryRule("job", "job", registrar=r"\bJob\.new\w*$|\.build_fn$|^lambda_\w+\.service_fn$|\.schedule$"),
        EntryRule("job", "job", base=r"(Worker|Job|Runnable|Task)$", name=r"^(perform|run|execute|handle)$"),
        EntryRule("job", "background task", registrar=r"^(tokio|actix_\w+|async_std)\S*\.spawn$"),
    ),
    application=rf"\n[ \t]*#\[(\w+::)?({_VERBS})\(\"|warp::serve\(|\.add_service\(",
    extractors=r"\bFromRequest(Parts)?$",
    guard_methods=words("from_request from_request_parts call"),
    body_limit=r"(?:DefaultBodyLimit::max|RequestBodyLimitLayer::new|Config::default\(\)\s*\.limit)\((\d[\d *_]*)",
    default_body_limit=r"(?m)^(axum|actix-web|rocket)\b",
    inputs=r"(\b(req|request|payload)|Request)\.(json|body_json|body_string|into_body)\(\)$",
    records=r"\.(records|deserialize|into_records|smembers|lrange|hgetall)\(\)$|\bBufReader\.new\(\)\.lines\(\)$"
    r"|(\.send\(\)|^[\w?]+|\.(resp|response))(\.\w+\(\))*\.json\(\)$",
    code_sized=r"^std\.env\.|^(CONFIG|SETTINGS)\b",
    cap_keywords=words("max equal max_items maximum"),
    memoisers=r"(?i)\bcached\b|memoize|salsa|get_or_init|\bLazy(Lock)?\.new",
)
