"""The ORMs and query builders that no framework file describes, so that a report can name them as not read."""

import re
from collections.abc import Iterable

from scanners.index.files import Index

_ON_THE_JVM = {
    "MyBatis's XML mappers": "mybatis",
    "jOOQ": "jooq",
    "Querydsl": "querydsl",
    "Panache": r"[\w-]*panache",
    "DataNucleus's fetch groups": "datanucleus",
    "Spring Data MongoDB": r"spring[\w-]*-data-mongodb",
}
# By lane: each one's name, and how a manifest spells it.
_UNMODELLED = {
    "python": {
        "peewee": "peewee",
        "Tortoise": "tortoise-orm",
        "Pony": "pony",
        "MongoEngine": "mongoengine",
        "Beanie": "beanie",
        "Piccolo": "piccolo",
        "ormar": "ormar",
        "PyMongo": "pymongo|motor",
    },
    "javascript": {
        "Bookshelf": "bookshelf",
        "Waterline": "waterline|sails",
        "Lucid": "lucid",
    },
    "ruby": {"Sequel": "sequel", "Mongoid": "mongoid", "ROM": "rom-sql"},
    "php": {"Propel": "propel", "CakePHP's ORM": "cakephp", "Yii's ActiveRecord": "yii2"},
    "java": _ON_THE_JVM,
    "kotlin": {"Exposed": "exposed", "Ktorm": "ktorm", **_ON_THE_JVM},
    "csharp": {"NHibernate": "NHibernate", "LINQ to DB": "linq2db", "MongoDB": r"MongoDB\.Driver"},
    "go": {
        "ent": r"entgo\.io",
        "Bun": "uptrace/bun",
        "XORM": "xorm",
        "SQLBoiler": "sqlboiler",
        "MongoDB": "mongo-driver",
    },
    "rust": {"SeaORM": "sea-orm", "tokio-postgres": "tokio-postgres", "rusqlite": "rusqlite", "MongoDB": "mongodb"},
}


def unmodelled(lanes: Iterable[str], index: Index) -> list[str]:
    known = (each for lane in sorted(lanes) for each in _UNMODELLED.get(lane, {}).items())
    return list(
        dict.fromkeys(name for name, spelled in known if re.search(rf"(?<![\w-])({spelled})(?!\w)", index.manifests))
    )
