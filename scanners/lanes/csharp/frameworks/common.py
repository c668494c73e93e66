"""What holds in C# whatever the framework."""

from scanners.lanes.framework import Framework
from scanners.lanes.serving import EntryRule
from scanners.lanes.tables import words

FRAMEWORK = Framework(
    entries=(
        EntryRule("request", "RPC", parameters=r": ServerCallContext\b", public=True, inputs=r"^0 "),
        EntryRule(
            "request",
            "request handler",
            has_route=False,
            base=r"\b(I(Request|Command|Query)Handler|Endpoint)$",
            name=r"^(Handle|HandleAsync|ExecuteAsync)$",
            inputs=r"^0 ",
        ),
        EntryRule("request", "function", parameters=r"@HttpTrigger\b", inputs=r"@FromBody\b"),
        EntryRule("job", "function", parameters=r"@\w+Trigger\b"),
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
    application=r": *BackgroundService\b|\.AddHostedService<|\[Function(Name)?\(",
    inputs=r"(^|\.)(Request|HttpRequest(Data)?)\.(Body|Form(\.Files)?|Query|ReadFromJsonAsync\(\)|ReadFormAsync\(\))$"
    r"|\.OpenReadStream\(\)$|^context\.Message$",
    records=r"^File\.Read(All)?Lines(Async)?\(\)$|\.(GetRecords|GetFromJsonAsync|GetRecordsAsync)\(\)$"
    r"|\.Content\.ReadFromJsonAsync\(\)$|^Directory\.(Get|Enumerate)\w+\(\)$",
    code_sized=r"^Enum\.Get|^typeof\(\)|\.GetType\(\)|^(Environment|Assembly|AppDomain)\.|(?i:configuration)\.GetSection\("
    r"|(^|\.)_?(?i:options|settings)\.(Current)?Value\b|\.(GetProperties|GetTypes|GetServices)\(\)$",
    field_rules="RuleFor",
    cap_calls=words("MaxLength StringLength MaximumLength"),
    memoisers=r"(?i)memoi[sz]e|\bCached?\b",
)
