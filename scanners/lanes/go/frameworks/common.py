"""What holds in Go whatever the framework."""

from scanners.lanes.framework import Framework
from scanners.lanes.serving import EntryRule
from scanners.lanes.tables import words

REQUEST_BODY = "<request body>"
_VERBS = "GET|POST|PUT|PATCH|DELETE|Any|Get|Post|Put|Patch|Delete|All"
_CONTEXT = r"(Context|Ctx|\.ctx)"
_HANDLER_PARAMETER = r"\b(http\.ResponseWriter|(gin|echo|buffalo|iris)\.Context|fiber\.Ctx|RequestCtx)\b"


FRAMEWORK = Framework(
    entries=(
        EntryRule("request", "route", registrar=r"(^|\.)(Handle|HandleFunc|MethodFunc)$"),
        EntryRule(
            "request",
            "route",
            registrar=rf"(?i:\b(r|e|g|v\d)|router|app|mux|group|api)(\(\))?(\.\w+\(\))*\.({_VERBS})$",
        ),
        EntryRule("request", "route", registrar=rf"\.({_VERBS})$", at_path=True),
        EntryRule("request", "handler", parameters=_HANDLER_PARAMETER, is_inner=True),
        EntryRule("request", "handler", registrar=r"\bHandlerFunc$"),
        EntryRule(
            "job",
            "job",
            parameters=r"\b(asynq\.Task|river\.Job|work\.Job|job\.Context|nats\.Msg|amqp\w*\.Delivery|sarama\.Consumer\w+"
            r"|(pubsub|kafka|message)\.Message|workflow\.Context|(ctrl|controllerruntime|reconcile)\.Request)\b",
        ),
        EntryRule(
            "job",
            "job",
            registrar=r"\.(AddFunc|AddJob|NewTask|RegisterActivity|Subscribe|QueueSubscribe)$|\.Every\(\).*\.Do$"
            r"|^lambda\.Start$|^wait\.((Jitter)?Until\w*|Forever)$",
        ),
    ),
    application=r"http\.(ListenAndServe(TLS)?\(|Server\{|HandleFunc\()|asynq\.NewServer\(|lambda\.Start\(|ctrl\.NewManager\(",
    structural_interfaces=r" interface \{",
    feeds=r"^time\.Tick\(\)$|\.C$",
    passes=words("ServeHTTP Routes Handler"),
    routing=words("Handle HandleFunc"),
    groups=words("Group Route PathPrefix Path With"),
    guarding=words("Use"),
    guard_methods=words("ServeHTTP"),
    body_limit=r"(?:MaxBytesReader\([^,\n]+,[^,\n]+, *|BodyLimit(?:\(\"|: *)|RequestSize(?:Limiter)?\()([\w <*]+)",
    inputs=rf"^{REQUEST_BODY}"
    r"|(\.req|\.request|\bRequest|\.Request\(\))\.(Body|Form|PostForm|MultipartForm"
    r"|URL\.Query\(\)(\.Get\(\)|\[\])?|(Post)?FormValue\(\)|FormFile\(\))$"
    rf"|{_CONTEXT}\.((Should|Must)?Bind\w*|\w+Parser|Bind\(\)\.\w+|ReadJSON|Body|GetRawData|FormFile|MultipartForm"
    r"|(Default|Get)?(Query|PostForm)(Array|Map|Params?)?|FormValue|FormParams)\(\)$"
    r"|^render\.(Bind|Decode\w*)\(\)$|\.Input\.RequestBody$|\bTask\.Payload\(\)$|(^|\.)stream\.Recv\(\)$",
    records=r"(^http\.(Get|Post\w*)\(\)|\.Do\(\)|\bhttp\.Response|(?i:client)\.(Get|Post\w*)\(\))\.Body$"
    r"|^csv\.NewReader\(\)\.ReadAll\(\)$|\.(GetRows|SMembers|LRange|HGetAll)\(\)"
    r"|^goquery\.NewDocument\w*\(\)|^goquery\.Document\.Find\(\)$",
    code_sized=r"^os\.(Args|Environ\(\)|Getenv\(\))|^(viper|flag|reflect)\.|\.(NumField|NumMethod)\(\)$",
    cap_calls=words("max"),
    memoisers=r"(?i)memoi[sz]e|\bsync\.Once",
)
