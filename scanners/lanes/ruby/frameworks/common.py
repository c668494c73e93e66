"""What holds in Ruby whatever the framework."""

from scanners.lanes.framework import EntryRule, Framework
from scanners.lanes.tables import words

_VERBS = "get|post|put|patch|delete|options"

FRAMEWORK = Framework(
    entries=(
        EntryRule("request", "controller action", base=r"Controller(\.(Base|API|Metal))?$", public=True),
        EntryRule("request", "route", registrar=rf"^(this\.)?({_VERBS})$", path=r"^(?!.*\bconfig/routes)"),
        EntryRule("request", "route", registrar=rf"^r\.({_VERBS}|on|is|root)$"),
        EntryRule("request", "action", base=r"\bAction$", name=r"^(handle|call)$"),
        EntryRule("request", "channel action", base=r"Cable\.Channel", public=True, inputs=r"^data$"),
        EntryRule(
            "request",
            "GraphQL resolver",
            base=r"(^GraphQL\.Schema\.\w+|\bBase(Object|Mutation|Resolver))$",
            public=True,
            inputs=".",
        ),
        EntryRule("request", "view helper", path=r"(^|/)app/helpers/", public=True),
        EntryRule("request", "serializer", base=r"(Serializer|ViewComponent\.Base|Grape\.Entity)$", public=True),
        EntryRule("request", "model hook", decorator=r"\b(validate|(before|after|around)_(?!action)\w+)\(\)$"),
        EntryRule("request", "controller filter", decorator=r"_action\(\)$"),
        EntryRule(
            "job",
            "job",
            base=r"(Job|Worker|ActiveJob\.Base|Consumer|Jobs\.(Base|Scheduled))$",
            name=r"^(perform|run|work|execute|consume|each_iteration)$",
            inputs=".",
            not_inputs=r"^(\*|_|opt|args|attempt|retr)",
        ),
        EntryRule("job", "job", name=r"^perform$", path=r"(^|/)(jobs|workers|sidekiq)/"),
        EntryRule("job", "mailer", base=r"Mailer(\.Base)?$", public=True),
    ),
    application=rf"routes\.draw\b|< *(Application|Action)Controller\b|< *(Sinatra::Base|Grape::API|Roda)\b"
    rf"|\n({_VERBS}) ['\"]/|include Sidekiq::",
    authenticated=r"(?i)(?<!skip_)before_action\W+\w*(authenticat|authoriz|require_(login|user)|logged_in|signed_in)"
    r"|\bauthenticate\w*!|doorkeeper_authorize|protected!|\bcurrent_user\.",
    admin=r"(?i)\bAdmin::|\bAdmin\w*Controller|(require|authenticate|ensure)_(admin|staff)",
    anonymous=r"skip_before_action\W+\w*(authenticat|require_(login|user))|allow_unauthenticated_access",
    global_authentication=r"class ApplicationController\b[\s\S]{0,1500}?"
    r"(before_action\W+(authenticate|require_(login|user|auth))|include Authentication)",
    inputs=r"^(this\.)?params(\[\]|\.(require|permit|expect|fetch|dig)\(\))*$|^(this\.)?declared\(\)$"
    r"|(^|\.)request\.(body(\.read(\(\))?)?|raw_post|params|POST|request_parameters)$",
    records=r"^(CSV\.(parse|read|foreach|open)|CSV|(File|IO)\.(readlines|foreach))\(\)$"
    r"|\.(parsed_response|smembers|lrange|hgetall|auto_paging_each)(\(\))?$|\b(resp|response)\.body$",
    code_sized=r"^(ENV|ARGV|I18n|Settings?|Rails\.(application|configuration))\b|\.(column_names|columns|attribute_names"
    r"|attributes|reflect_on_all_associations|reflections|instance_methods|instance_variables|constants|subclasses)\b",
    cap_keywords=words("maximum less_than less_than_or_equal_to max_size? max"),
    memoisers=r"(?i)memoi[sz]e|memo_wise|\bcache\.fetch",
)
