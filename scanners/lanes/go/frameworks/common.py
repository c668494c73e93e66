"""What holds in Go whatever the framework."""

from scanners.lanes.framework import EntryRule, Framework
from scanners.lanes.tables import words

REQUEST_BODY = "<request body>"
_VERBS = "GET|POST|PUT|PATCH|DELETE|Any|Get|Post|Put|Patch|Delete|All"
_HANDLER_PARAMETER = r"\bhttp\.ResponseWriter$|\b(gin|echo|buffalo|iris)\.Context$|\bfiber\.Ctx$|\bRequestCtx$"
_RPC_REQUEST = r"\*(\w+\.)?\w+(Request|Req|Input)$|\bconnect\.Request\["
_CONTEXT = r"(^|\.)(c|ctx|Ctx|context)"

FRAMEWORK = Framework(
    entries=(
        EntryRule("request", "handler", parameter=_HANDLER_PARAMETER),
        EntryRule("request", "route", registrar=r"(^|\.)(Handle|HandleFunc|HandlerFunc|MethodFunc)$"),
        EntryRule(
            "request", "route", registrar=rf"(?i:\b(r|e|g|v\d)|router|app|mux|group|api)(\.\w+\(\))*\.({_VERBS})$"
        ),
        EntryRule("request", "route", registrar=r"^(huma|fuego)\.", inputs=_RPC_REQUEST),
        EntryRule("request", "RPC", base=r"\bUnimplemented\w+(Server|Handler)$", public=True, inputs=_RPC_REQUEST),
        EntryRule(
            "request",
            "RPC",
            text=r"\Afunc \([^)]*\) [A-Z]\w*\(\s*\w+ context\.Context,\s*\w+ \*"
            r"(connect\.Request\[|\w*(pb|proto|v\d)\w*\.)",
            inputs=_RPC_REQUEST,
        ),
        EntryRule(
            "request",
            "operation",
            text=r"\Afunc \([^)]*\) [A-Z][^{]*(\bmiddleware\.Responder|ResponseObject, error\)) \{",
            inputs=r"(Params|RequestObject)$",
        ),
        EntryRule(
            "request",
            "GraphQL resolver",
            text=r"\Afunc \(\w+ \*\w+Resolver\) [A-Z]",
            inputs=".",
            not_inputs=r"context\.Context$|^obj ",
        ),
        EntryRule("request", "controller action", base=r"\b(beego|web|revel)\.Controller$", public=True),
        EntryRule(
            "job",
            "job",
            parameter=r"\basynq\.Task$|\briver\.Job\[|\b(work\.Job|job\.Context|nats\.Msg|amqp\w*\.Delivery)$"
            r"|\bsarama\.Consumer\w+$|\b(pubsub|kafka)\.Message$|\bworkflow\.Context$|\b(ctrl|reconcile)\.Request$",
        ),
        EntryRule(
            "job",
            "job",
            registrar=r"\.(AddFunc|AddJob|NewTask|RegisterActivity|Subscribe|QueueSubscribe)$|\.Every\(\).*\.Do$"
            r"|^lambda\.Start$|^wait\.(Until\w*|Forever)$",
        ),
        EntryRule("job", "worker", text=r"\btime\.(NewTicker|Tick)\(|\bfor \{[\s\S]*\btime\.Sleep\([^\n]*\n\s*\}"),
    ),
    application=r"\bhttp\.(ListenAndServe(TLS)?\(|Server\{|HandleFunc\()|\b(gin\.(Default|New)|echo\.New|fiber\.New"
    r"|(chi|mux)\.NewRouter|grpc\.NewServer|asynq\.NewServer|lambda\.Start|(beego|web)\.Run\w*)\(",
    authenticated=r"(?i)\bauth(?!or\b|ors\b)\w*\b|require\w*(auth|login|user)|\bjwt|current_?user|\.UserID\(|BasicAuth",
    admin=r"(?i)require\w*Admin|isAdmin|adminOnly|AdminMiddleware",
    global_authentication=r"\.Use\([^)\n]*(?i:auth|jwt)|UnaryInterceptor\([^)\n]*(?i:auth)",
    body_limit=r"(?:MaxBytesReader\([^,\n]+,[^,\n]+, *|BodyLimit(?:\(\"|: *)|RequestSize(?:Limiter)?\()([\w <*]+)",
    default_body_limit=r"github\.com/gofiber/fiber",
    inputs=rf"^{REQUEST_BODY}"
    r"|(^|\.)(r|req|request|Request|Request\(\))\.(Body|Form|PostForm|MultipartForm"
    r"|URL\.Query\(\)(\.Get\(\)|\[\])?|(Post)?FormValue\(\)|FormFile\(\))$"
    rf"|{_CONTEXT}\.((Should|Must)?Bind\w*|\w+Parser|Bind\(\)\.\w+|ReadJSON|Body|GetRawData|FormFile|MultipartForm"
    r"|(Default|Get)?(Query|PostForm)(Array|Map|Params?)?|FormValue|FormParams)\(\)$"
    r"|^render\.(Bind|Decode\w*)\(\)$|\.Input\.RequestBody$|(^|\.)(t|task)\.Payload\(\)$|(^|\.)stream\.Recv\(\)$",
    records=r"(^|\.)(resp|res|response)\.Body$|^csv\.NewReader\(\)\.ReadAll\(\)$|\.(GetRows|SMembers|LRange|HGetAll)\(\)"
    r"|^goquery\.NewDocument\w*\(\)|(^|\.)(doc|document)\.Find\(\)$",
    code_sized=r"^os\.(Args|Environ\(\)|Getenv\(\))|^(viper|flag|reflect)\.|\.(NumField|NumMethod)\(\)$",
    cap_calls=words("max"),
    memoisers=r"(?i)memoi[sz]e|\bsync\.Once",
)
