"""Entity Framework Core, with Dapper and ADO.NET."""

from scanners.lanes.framework import Framework
from scanners.lanes.tables import words

# Many things are called `context`, so of a local one only a plural that HTTP and its filters do not use counts.
DATABASE_SET = (
    r"(?:^|\.)(?:(?:\w*(?:[dD]b|[dD]atabase|[dD]bContext|[dD]ataContext)|_context|_ctx)\.[A-Z]\w*"
    r"|(?:[cC]ontext|ctx)\.(?!Items|Headers|Errors|Claims|Features|Properties|\w*(?:Services|Options|Arguments"
    r"|Parameters|Descriptions|Requirements|Values|Filters)\b)[A-Z]\w*(?:s|Children|People))"
)
_STEPS = r"(\.\w+\(\))*"

FRAMEWORK = Framework(
    queries=rf"{DATABASE_SET}{_STEPS}$|(?i:db|database|context|ctx)\.Set\(\){_STEPS}$"
    rf"|\.(FromSql\w*|AsNoTracking|AsQueryable)\(\){_STEPS}$"
    r"|(?i:conn|connection|db)\.(Query|QueryAsync)\(\)$|\.ExecuteReader(Async)?\(\)$"
    r"|(?i:repo|repository)\.(GetAll|List|FindAll)\w*\(\)$|\.To(List|Array|Dictionary|HashSet)Async\(\)$",
    lookups=r"\.((First|Single|Last)(OrDefault)?|Find|Count|Any|Sum|Max|Min)Async\(\)$|\.Query(First|Single)\w*\(\)$"
    rf"|{DATABASE_SET}{_STEPS}\.((First|Single)(OrDefault)?|Find)\(\)$|(?i:repo|repository)\.(Get|Find)ById\w*\(\)$",
    query_steps=words(
        "Where Select SelectMany OrderBy OrderByDescending ThenBy ThenByDescending Include ThenInclude AsNoTracking "
        "AsSplitQuery GroupBy Join"
    ),
    limits=words("Take Limit"),
    cursor_inclusive=r"^[GL]te$",
    cursor_strict=r"^[GL]t$",
    removals=r"\.(Remove|RemoveRange|SaveChanges|Execute(Delete|Update)?|Delete\w*|Update\w*)(Async)?\(\)$",
    unrun_queries=r"(Queryable|DbSet)$",
    model=r"\b(Table\(\)|\w*Entity|EntityBase|AggregateRoot|IAggregateRoot)$",
    to_many=r"\bvirtual (ICollection|I?List)<|\[InverseProperty\b",
    to_one=r"\[ForeignKey\b|\bvirtual [A-Z]\w*\?? ",
    relations_by_name=r"Id \{ get;",
    writes=r"\.(Update|SetProperty|SetValues)\(\)$",
)
