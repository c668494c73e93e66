"""GORM, with the mappers whose struct tags are alike: Bun, Beego and ent."""

from scanners.lanes.framework import Framework
from scanners.lanes.tables import words

FRAMEWORK = Framework(
    packages=words(
        "gorm.io github.com/jinzhu/gorm github.com/uptrace/bun github.com/beego github.com/astaxie/beego entgo.io"
    ),
    model=r"\b(gorm\.Model|bun\.BaseModel|ent\.Schema)$",
    to_many=r"\[\][\w*.]+\s+`[^`]*(gorm|bun|orm):\"[^\"]*(?i:foreignKey|many2many|has-many|reverse)",
    to_one=r"^\w+\s+\*?[\w.]+\s+`[^`]*(gorm|bun|orm):\"[^\"]*(?i:foreignKey|belongs-to|rel\(fk)",
)
