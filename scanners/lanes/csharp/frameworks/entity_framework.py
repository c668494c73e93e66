"""How Entity Framework queries."""

from scanners.lanes.framework import Framework
from scanners.lanes.orm import Advice, Form, Method, Orm, Role
from scanners.lanes.tables import spelled, words

_HANDLE = (Form.HANDLE,)
_FILTER = (Role.FILTER, Role.IGNORED)


def _with_async(table: dict[str, Method]) -> dict[str, Method]:
    return spelled({" ".join(f"{name} {name}Async" for name in names.split()): each for names, each in table.items()})


ORM = Orm(
    name="Entity Framework",
    reader="ef_core",
    methods={
        **spelled(
            {
                "Set": Method(Form.MODEL, on=_HANDLE),
                "Entry": Method(Form.HANDLE, on=_HANDLE),
                "Collection Reference": Method(on=_HANDLE, narrows=True),
                "Where": Method(args=_FILTER),
                "Select SelectMany Join GroupJoin ProjectTo": Method(plain=True),
                "GroupBy": Method(args=(Role.GROUP,), plain=True),
                "OrderBy OrderByDescending ThenBy ThenByDescending Skip Distinct AsQueryable AsNoTracking AsTracking "
                "AsSplitQuery AsSingleQuery IgnoreQueryFilters TagWith OfType Query": Method(),
                "FromSql FromSqlRaw FromSqlInterpolated": Method(narrows=True),
                "Include": Method(args=(Role.LOAD,)),
                "ThenInclude": Method(args=(Role.LOAD_DEEPER,)),
                "Take": Method(args=(Role.LIMIT,)),
                "Add AddAsync AddRange AddRangeAsync Update UpdateRange Remove RemoveRange Attach": Method(None),
                "AsEnumerable AsAsyncEnumerable": Method(Form.ROWS, "read"),
            }
        ),
        **_with_async(
            {
                "ToList ToArray ToHashSet": Method(Form.ROWS, "read"),
                "ToDictionary Load": Method(None, "read"),
                "Find": Method(Form.ROW, "read", (Role.KEY,)),
                "First FirstOrDefault Single SingleOrDefault Last LastOrDefault": Method(Form.ROW, "read", _FILTER),
                "Any IsEmpty All Count LongCount Sum Min Max Average": Method(None, "read"),
                "ExecuteUpdate ExecuteDelete": Method(None, "write"),
                "SaveChanges": Method(None, "write", on=_HANDLE, anywhere=True),
                "ExecuteSql ExecuteSqlRaw ExecuteSqlInterpolated": Method(
                    None, "write", (Role.SQL, Role.IGNORED), on=_HANDLE, anywhere=True
                ),
            }
        ),
    },
    types={"DbContext": Form.HANDLE, "IdentityDbContext": Form.HANDLE, "DbSet": Form.MODEL},
    key_lists=words("Contains"),
    knows_parent=True,
    has_identity_map=True,
    advice=Advice(
        load_one='`.Include("{path}")`',
        load_many='`.Include("{path}").AsSplitQuery()`',
        batch_read="`Include`, a projection, or one query with `ids.Contains(x.Id)`",
        batch_write="one `SaveChanges` after the loop, `ExecuteUpdate` or `ExecuteDelete`",
        count="`CountAsync()`",
        exists="`AnyAsync()`",
        aggregate="`SumAsync`, `MinAsync` or `MaxAsync`",
        limit="`Take` before `ToListAsync`",
        filter="`Where` before `ToListAsync`",
        test="count the commands with a `DbCommandInterceptor`",
        recording="using var db = new AppDb(options.LogTo(sql.Add, [RelationalEventId.CommandExecuted]).Options);\n"
        "await Exercise(db);",
    ),
)

FRAMEWORK = Framework(packages=words("EntityFrameworkCore EntityFramework System.Data.Entity"), orm=ORM)
