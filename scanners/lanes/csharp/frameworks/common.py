"""What holds in C# whatever the framework."""

from scanners.lanes.framework import EntryRule, Framework
from scanners.lanes.tables import words

_INJECTED = (
    r"\[From(Keyed)?Services\b|^(I[A-Z]\w+(Service|Repository|Mediator|Sender|Mapper|Factory)|ILogger\S*|ISender|IMediator"
    r"|\w*(Context|Db|Service|Repository|Client)|CancellationToken|ClaimsPrincipal|HttpResponse) "
)

FRAMEWORK = Framework(
    entries=(
        EntryRule(
            "request",
            "route",
            decorator=r"^(Http(Get|Post|Put|Patch|Delete|Head)|Route|AcceptVerbs)\(\)$",
            inputs=".",
            not_inputs=_INJECTED,
        ),
        EntryRule(
            "request",
            "action",
            base=r"\b(Controller|ControllerBase|ApiController|Hub)$",
            public=True,
            text=r"\b(\w*ActionResult|IResult|Task)\b",
            inputs=".",
            not_inputs=_INJECTED,
        ),
        EntryRule(
            "request", "route", registrar=r"\.Map(Get|Post|Put|Patch|Delete|Methods)$", inputs=".", not_inputs=_INJECTED
        ),
        EntryRule("request", "page", base=r"\bPageModel$", name=r"^On[A-Z]", inputs=".", not_inputs=_INJECTED),
        EntryRule("request", "RPC", parameter=r"^ServerCallContext ", public=True, inputs=".", not_inputs=_INJECTED),
        EntryRule(
            "request",
            "request handler",
            base=r"\b(I(Request|Command|Query)Handler|Endpoint)$",
            name=r"^(Handle|HandleAsync|ExecuteAsync)$",
            inputs=".",
            not_inputs=_INJECTED,
        ),
        EntryRule("request", "middleware", name=r"^Invoke(Async)?$", parameter=r"^HttpContext "),
        EntryRule("request", "function", parameter=r"^\[HttpTrigger\b", inputs=r"\[FromBody\]"),
        EntryRule("job", "function", parameter=r"^\[\w+Trigger\b"),
        EntryRule(
            "job",
            "hosted service",
            base=r"\b(BackgroundService|IHostedService|IJob|IInvocable|I\w*(Scheduled|Scan|Background)Task)$",
            name=r"^(Execute|Start|Run|Invoke)(Async)?$",
        ),
        EntryRule(
            "job",
            "consumer",
            base=r"\b(IConsumer|IHandleMessages|INotificationHandler|I\w*EventHandler)$",
            name=r"^(Consume|Handle|HandleAsync)$",
        ),
        EntryRule("job", "job", registrar=r"(?i:(Recurring|Background)Job\w*)\.(AddOrUpdate|Enqueue|Schedule)$"),
    ),
    application=r"\n *\[ApiController\b|: *(Controller|ControllerBase|BackgroundService|PageModel)\b"
    r"|\bWebApplication\.Create|\.AddHostedService<|\[Function(Name)?\(",
    authenticated=r"\bAuthorize\b|\bRequireAuthorization\(",
    admin=r"\b(Authorize|RequireAuthorization)\([^\n]*(?i:admin|elevat)",
    anonymous=r"\bAllowAnonymous\b",
    global_authentication=r"\bFallbackPolicy *=|new AuthorizeFilter\(|MapControllers\(\)\s*\.RequireAuthorization\(",
    body_limit=r"(?:MaxRequestBodySize *=|RequestSizeLimit\() *(\d[\d *_]*)",
    default_body_limit=r"Microsoft\.NET\.Sdk\.Web",
    inputs=r"(^|\.)(Request|req|request)\.(Body|Form(\.Files)?|Query|ReadFromJsonAsync\(\)|ReadFormAsync\(\))$"
    r"|\.OpenReadStream\(\)$|^context\.Message$",
    records=r"^File\.Read(All)?Lines(Async)?\(\)$|\.(GetRecords|GetFromJsonAsync|GetRecordsAsync)\(\)$"
    r"|\.Content\.ReadFromJsonAsync\(\)$|^Directory\.(Get|Enumerate)\w+\(\)$",
    code_sized=r"^Enum\.Get|^typeof\(\)|\.GetType\(\)|^(Environment|Assembly|AppDomain)\.|(?i:configuration)\.GetSection\("
    r"|(^|\.)_?(?i:options|settings)\.(Current)?Value\b|\.(GetProperties|GetTypes|GetServices)\(\)$",
    field_rules="RuleFor",
    cap_calls=words("MaxLength StringLength MaximumLength"),
    memoisers=r"(?i)memoi[sz]e|\bCached?\b",
)
