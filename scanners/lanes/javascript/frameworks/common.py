"""What holds in JavaScript whatever the framework."""

import re

from scanners.lanes.framework import Framework
from scanners.lanes.serving import EntryRule
from scanners.lanes.tables import words
from scanners.lanes.tree import Call, Function, Unknown

_VERBS = "get|post|put|patch|delete|del|all|options"
_ROUTER = r"(?i:app|router|server|fastify|api|routes?|instance|hono)\w*(\(\))?"
_REPLIES = (
    r"(^[\w?]+|\bfetch\(\))\.json\(\)$|^axios\.\w+\(\)$|^\$fetch\(\)$|\.paginate\(\)$"
    r"|\b(useLoaderData|useQuery|useSuspenseQuery|useInfiniteQuery|useSWR|useFetch|useAsyncData)\(\)$|^swr\(\)$"
)
_REQUEST = r"(^|\.)(req|request|Request|ctx|ctx\.request|c\.req|job|event)"
_PARTS = r"^0 \{[^}]*\b(body|query)\b"
_SOCKET = r"\b(socket|ws|wss|io)\.on$"
_VIEW_LIBRARY = r"^(react|preact|vue|svelte|solid-js|@angular/core)($|[./])"


def _is_in_a_page(function: Function) -> bool:
    """Both ends of a socket listen in the same words, so only the file's imports tell which this is."""
    return any(re.match(_VIEW_LIBRARY, each) for each in function.home.import_names.values())


def _renders(function: Function) -> bool:
    return any(
        isinstance(each, Unknown | Call) and each.module.source[each.start] == ord("<") for each in function.walk()
    )


FRAMEWORK = Framework(
    entries=(
        EntryRule("request", "route", registrar=rf"{_ROUTER}(\.\w+\(\))*\.({_VERBS}|use|route)$", inputs=_PARTS),
        EntryRule("request", "route", registrar=rf"\.({_VERBS})$", at_path=True, inputs=_PARTS),
        EntryRule("request", "server", registrar=r"^(node:)?https?\.createServer$|^(Bun|Deno)\.serve$"),
        EntryRule("request", "route", registrar=r"\b(onRequest|onCall)$"),
        EntryRule("browser", "socket message", registrar=_SOCKET, test=_is_in_a_page),
        EntryRule("request", "socket message", has_route=False, registrar=_SOCKET, inputs=r"^0 "),
        EntryRule(
            "request", "GraphQL resolver", key=r"(?i:resolvers?)\.\w+\.\w+$|(Query|Mutation)\.\w+$", inputs=r"^1 "
        ),
        EntryRule(
            "request",
            "handler",
            parameters=r"^0 \w+: [\w.]*Request\b[^;]*; 1 \w+: [\w.]*(Response|Reply)\b",
            is_inner=True,
        ),
        EntryRule(
            "request", "handler", parameters=r"^0 _?(req|request)\b[^;]*; 1 _?(res|reply|response)\b", is_inner=True
        ),
        EntryRule(
            "job",
            "job",
            base=r"(WorkerHost|Task|Processor|Job|Worker)$",
            name=r"^(process|perform|run|execute|handle)$",
        ),
        EntryRule(
            "job",
            "job",
            registrar=r"^bullmq\.Worker$|((?i:queue)\w*|\bbull)(\(\))?\.process$|(?i:cron)\w*\.schedule$|\bCron(Job(\.from)?)?$"
            r"|^croner\b|\bscheduleJob$|\bagenda(\(\))?\.define$|\.consume$|\bconsumer(\(\))?\.run$|\bboss(\(\))?\.work$"
            r"|\.createFunction$",
        ),
        EntryRule("job", "timer", registrar=r"^setInterval$", is_inner=True),
        EntryRule("browser", "component", path=r"\.(vue|svelte)$"),
        EntryRule("browser", "component", name=r"^(render|[A-Z]\w*)?$", path=r"\.(jsx|tsx|js)$", test=_renders),
        EntryRule("browser", "component", registrar=r"\b(defineComponent|defineStore|addEventListener)$"),
    ),
    application=rf"\n[ \t]*(app|router|server|fastify)\.({_VERBS})\(\s*['\"`]|new (Worker|ApolloServer)\(",
    loaders=words("require import glob"),
    passes=words("routes router default bind"),
    groups=words("route"),
    routing=words("use"),
    guarding=words("use"),
    guard_fields=words("middleware middlewares"),
    inputs=rf"{_REQUEST}(?!(?<=ctx)\.data$)\.(body|query|files?|payload|data|input\.body|input\.query)$"
    rf"|{_REQUEST}\.(json|formData|text|valid)\(\)$|^readBody\(\)$",
    records=_REPLIES
    + r"|^(csv-parse\S*|csvtojson\S*|papaparse\.parse|csv-parser|readline\.createInterface)\(\)$|\.sheet_to_json\(\)$"
    + r"|\bcreateReadStream\(\)\.pipe\(\)(\.on\(\))*$",
    replies=_REPLIES,
    props=r"^(vue\.)?defineProps\(\)$|^\$props\(\)$",
    code_sized=r"^process\.(env|argv)|^Reflect\.|\.(rawAttributes|getAttributes\(\))$|^Object\.getOwnProperty",
    cap_calls=words("max length lte lt ArrayMaxSize Max MaxLength maxLength"),
    cap_keywords=words("maxItems maximum maxLength max"),
    schema_lists=words("array Array items of record"),
    sections=words("methods computed watch actions getters data state"),
    registries=("app.locals", "res.locals", "ctx.state"),
    deferring=r"^(then|catch|finally|on|once|nextTick|addEventListener|queueMicrotask)$|^(set|request|use)[A-Z]",
    memoisers=r"(?i)memoi[sz]e|\bcomputed\b|\bcached?\b",
)
