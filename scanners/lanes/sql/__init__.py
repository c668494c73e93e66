"""The SQL lane: recursive queries and self-referencing keys, in SQL files and in other languages' strings."""

from scanners.lanes.sql.queries import RecursiveQuery, recursive_queries
from scanners.lanes.sql.schema import SelfReference, self_references

__all__ = ["RecursiveQuery", "SelfReference", "recursive_queries", "self_references"]
