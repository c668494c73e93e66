"""NestJS, and the libraries whose decorators are spelled alike."""

from scanners.lanes.framework import Framework
from scanners.lanes.serving import EntryRule
from scanners.lanes.tables import words

_INPUT = r"@\S*\b(Body|Query|Args|Arg|UploadedFiles?|Payload|MessageBody)\b"


FRAMEWORK = Framework(
    packages=words("@nestjs type-graphql routing-controllers tsoa @tsed"),
    entries=(
        EntryRule(
            "request",
            "route",
            decorator=r"\b(Get|Post|Put|Patch|Delete|All|Sse)\(\)$",
            has_path=True,
            is_whole=True,
            inputs=_INPUT,
        ),
        EntryRule(
            "request",
            "GraphQL resolver",
            decorator=r"\b(Query|Mutation|ResolveField|ResolveProperty|FieldResolver)\(\)$",
            inputs=_INPUT,
        ),
        EntryRule("request", "socket message", decorator=r"\bSubscribeMessage\(\)$", inputs=_INPUT),
        EntryRule(
            "job",
            "job",
            decorator=r"\b(Cron|Interval|Timeout|Process|OnEvent|EventPattern|MessagePattern|OnJob)\(\)$",
            inputs=_INPUT,
        ),
        EntryRule("job", "start-up task", name=r"^on(ModuleInit|ApplicationBootstrap)$"),
    ),
    application=r"\n[ \t]*@(Controller|Cron|Resolver|Processor)\(",
    class_paths=r"\b(\w*Controller|Route)\(\)$",
    global_prefixes=words("setGlobalPrefix"),
    carriers=words("UseGuards applyDecorators UseMiddleware UseBefore"),
    guard_methods=words("canActivate use"),
    global_guards=words("APP_GUARD useGlobalGuards NestMiddleware"),
    bootstraps=words("NestFactory"),
    authenticated=r"\bAuthGuard\b|\b(Authorized|Security)\(\)",
    default_body_limit=r'"@nestjs/platform-\w+"',
)
