"""Ruby's web frameworks, job queues and ORMs."""

from scanners.lanes.tables import EntryRule, Frameworks, words

_VERBS = "get|post|put|patch|delete|options"
_MODEL = r"^(?!(File|Dir|ENV|Rails|Time|Date|JSON|YAML|CSV|I18n|[A-Z_]+)\b)([A-Z]\w*\.)*[A-Z]\w*"
_RELATION = "where|order|reorder|joins|left_joins|includes|preload|eager_load|unscoped|find_each|find_by_sql|exclude"

FRAMEWORKS = Frameworks(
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
    queries=rf"{_MODEL}\.(all|select|distinct|ids|dataset|select_map)\(\)$|\.({_RELATION}|pluck)\(\)$|\.where\(\)\.not\(\)$"
    r"|\.(select_all|select_rows|select_values|exec_query)\(\)$|^DB\[\](\.\w+\(\))*$",
    lookups=rf"{_MODEL}(\.\w+(\(\))?)*\.(find|create!?)\(\)$|\.(find_by(?!_sql)\w*!?|find_or_\w+!?|find_sole_by|sole)\(\)$"
    r"|\.(maximum|minimum|average|exists\?|pick|update_all|delete_all)\(\)$",
    query_steps=words(
        f"{_RELATION.replace('|', ' ')} all not or select distinct group having offset pluck ids load reload readonly "
        "references lock with_deleted in_batches find_in_batches"
    ),
    limits=words("limit per per_page page paginate"),
    inputs=r"^(this\.)?params(\[\]|\.(require|permit|expect|fetch|dig)\(\))*$|^(this\.)?declared\(\)$"
    r"|(^|\.)request\.(body(\.read(\(\))?)?|raw_post|params|POST|request_parameters)$",
    records=r"^(CSV\.(parse|read|foreach|open)|CSV|(File|IO)\.(readlines|foreach))\(\)$"
    r"|\.(parsed_response|smembers|lrange|hgetall|auto_paging_each)(\(\))?$|\b(resp|response)\.body$",
    code_sized=r"^(ENV|ARGV|I18n|Settings?|Rails\.(application|configuration))\b|\.(column_names|columns|attribute_names"
    r"|attributes|reflect_on_all_associations|reflections|instance_methods|instance_variables|constants|subclasses)\b",
    cursor_inclusive=r"^[<>]=$|^[gl]teq$",
    cursor_strict=r"^[<>]$|^[gl]t$",
    removals=r"\.(delete|destroy|update|save)(_all|_columns?|_by)?!?(\(\))?$",
    model=r"\b(ApplicationRecord|ActiveRecord\.Base|Sequel\.Model|Mongoid\.Document)$",
    to_many=r"\b(has_many|has_and_belongs_to_many|embeds_many|one_to_many|many_to_many)\b",
    to_one=r"\b(belongs_to|has_one|many_to_one)\b",
    scopes=r"\bscope[ (]+:(\w+)\b(?![^\n]*\blimit\b)",
    refusals=r"\berrors\.add\(\)$",
    tree_library=r"has_ancestry|closure_tree|acts_as_nested_set|NestedSet",
    writes=r"\.(update|update_all|update_columns?|update_attributes?|assign_attributes|create|upsert)!?\(\)$",
    cap_keywords=words("maximum less_than less_than_or_equal_to max_size? max"),
    memoisers=r"(?i)memoi[sz]e|memo_wise|\bcache\.fetch",
)
