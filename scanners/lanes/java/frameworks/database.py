"""Database drivers, and the spellings that query builders share."""

from scanners.lanes.framework import Framework
from scanners.lanes.java.repositories import ROW, ROWS
from scanners.lanes.tables import words

_REPOSITORY = r"(?i:repo|repository|dao|mapper)"

FRAMEWORK = Framework(
    queries=rf"^{ROWS}\."
    r"|\.(getResultList|getResultStream|executeList|executeResultList|executeQuery|queryForList|queryForStream"
    r"|findAll\w*|listAll|streamAll|selectList|fetchInto)\(\)$"
    rf"|{_REPOSITORY}\.((find|get|read|select|query|search)\w*By\w+In|list\w*|getAll\w*|search\w*)\(\)$"
    r"|(?i:jdbc\w*|template)\.(query|find)\(\)$"
    r"|\.(create\w*Query|sql|select|selectFrom|from)\(\)(\.\w+\(\))*\.(list|fetch)\(\)$",
    lookups=rf"^{ROW}\."
    r"|\.(findById|findOne|getById|getOne|getReferenceById|getSingleResult|uniqueResult|queryForObject|fetchOne"
    r"|selectById|selectOne|getObjectById|getObjectByUuid)\(\)(\.(orElse\w*|get)\(\))?$|\b(em|entityManager)\.find\(\)$",
    query_steps=words(
        "setParameter setFirstResult getResultList getResultStream where and orderBy offset from join fetch list "
        "bind mapTo mapToBean param query"
    ),
    limits=words("setMaxResults limit setMaxRows"),
    cursor_inclusive=r"(Greater|Less)ThanEqual|(?i:(greater|less)(Than)?(Or)?Eq(ual(To)?)?)$|^([gl]e|[gl]te|[gl]oe)$",
    cursor_strict=r"(Greater|Less)Than(?!Equal|OrEqual)|^((greater|less)(Than)?|[gl]t)$",
    removals=r"\.(delete\w*|update\w*|save\w*|remove|executeUpdate|batchUpdate|flush)\(\)$",
    writes=r"\.(save|saveAndFlush|persist|merge|update)\(\)$",
)
