"""Reads the prior on tables' names, and spells a name as a database might."""

import re
import tomllib
from functools import cache
from importlib import resources
from typing import Literal

Group = Literal["modest", "tenants", "people"]
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z0-9]+")
_CODE_WORDS = ("entity", "model", "record", "row", "table", "repository", "repo", "dao", "id")


def is_among(group: Group, name: str) -> bool:
    words = words_of(name)
    is_link = group == "modest" and len(words) > 1 and words[-1] in _groups()["links"]
    return bool(words) and words[-2 if is_link else -1] in _groups()[group]


def words_of(name: str) -> list[str]:
    """`order`, `line` for `OrderLineEntity`, `order_lines` and `orderLineId`."""
    words = [_singular(each.lower()) for each in _WORD.findall(name)]
    return words[:-1] if len(words) > 1 and words[-1] in _CODE_WORDS else words


def _singular(word: str) -> str:
    if word.endswith("ies"):
        return f"{word[:-3]}y"
    if word.endswith(("sses", "tuses", "iases", "xes", "ches", "shes")):
        return word[:-2]
    return "person" if word == "people" else word if word.endswith(("ss", "us", "ias")) else word.removesuffix("s")


@cache
def _groups() -> dict[str, frozenset[str]]:
    listed = tomllib.loads(resources.files(__package__).joinpath("table_names.toml").read_text(encoding="utf-8"))
    return {group: frozenset(words.split()) for group, words in listed.items()}
