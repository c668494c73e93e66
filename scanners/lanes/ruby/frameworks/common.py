"""What holds in Ruby whatever the framework."""

from scanners.lanes.framework import Framework
from scanners.lanes.serving import EntryRule
from scanners.lanes.tables import words

_VERBS = "get|post|put|patch|delete|options"


FRAMEWORK = Framework(
    entries=(
        EntryRule("request", "route", registrar=rf"^(this\.)?({_VERBS})$", path=r"^(?!.*\bconfig/routes)"),
        EntryRule("request", "route", registrar=rf"^r\.({_VERBS}|on|is|root)$"),
        EntryRule("request", "action", base=r"\bAction$", name=r"^(handle|call)$"),
        EntryRule(
            "request",
            "GraphQL resolver",
            base=r"(^GraphQL\.Schema\.\w+|\bBase(Object|Mutation|Resolver))$",
            public=True,
            inputs=".",
        ),
        EntryRule(
            "request",
            "serializer",
            has_route=False,
            base=r"(Serializer|ViewComponent\.Base|Grape\.Entity)$",
            public=True,
            is_inner=True,
        ),
        EntryRule(
            "job",
            "job",
            base=r"(Job|Worker|ActiveJob\.Base|Consumer|Jobs\.(Base|Scheduled))$",
            name=r"^(perform|run|work|execute|consume|each_iteration)$",
            inputs=".",
            not_inputs=r"^\d+ (\*|_|opt|args|attempt|retr)",
        ),
        EntryRule("job", "job", name=r"^perform$", path=r"(^|/)(jobs|workers|sidekiq)/"),
    ),
    application=rf"< *(Sinatra::Base|Grape::API|Roda)\b|\n({_VERBS}) ['\"]/|include Sidekiq::",
    getters_by_name=words("method public_method"),
    callers_by_name=words("send public_send __send__ try"),
    groups=words("namespace resource resources group route_param segment"),
    filters=words("before"),
    authenticated=r"^(this\.)?(protected!|doorkeeper_authorize!|http_basic\w*)",
    inputs=r"^(this\.)?params(\[\]|\.(require|permit|expect|fetch|dig)\(\))*$|^(this\.)?declared\(\)$"
    r"|(^|\.)request\.(body(\.read(\(\))?)?|raw_post|params|POST|request_parameters)$",
    records=r"^(CSV\.(parse|read|foreach|open)|CSV|(File|IO)\.(readlines|foreach))\(\)$"
    r"|\.(parsed_response|smembers|lrange|hgetall|auto_paging_each)(\(\))?$"
    r"|(\.response|\b(get|post|get_response|post_form|request|execute)\(\))\.body$",
    code_sized=r"^(ENV|ARGV|I18n|Settings?|Rails\.(application|configuration))\b|\.(column_names|columns|attribute_names"
    r"|attributes|reflect_on_all_associations|reflections|instance_methods|instance_variables|constants|subclasses)\b",
    cap_keywords=words("maximum less_than less_than_or_equal_to max_size? max"),
    memoisers=r"(?i)memoi[sz]e|memo_wise|\bcache\.fetch|^this\.cache(_if|_unless)?$",
)
