"""Every key of the settings file, declared once for the reader, the JSON Schema and the manual."""

from dataclasses import dataclass
from operator import attrgetter
from typing import Any, Literal

from scanners.model import CLASSES, SEVERITIES
from scanners.settings import Settings

VERSION = 1


@dataclass(frozen=True)
class Key:
    name: str  # Dotted when nested.
    target: str  # The attribute of `Settings` that it sets.
    kind: Literal["boolean", "integer", "string", "array"]
    meaning: str
    choices: tuple[str, ...] = ()
    bounds: tuple[int, int] = (1, 10**15)

    @property
    def default(self) -> Any:
        return attrgetter(self.target)(Settings()) if self.target else VERSION


KEYS = {
    key.name: key
    for key in (
        Key("version", "", "integer", "The version of this file's format.", bounds=(VERSION, VERSION)),
        Key(
            "roots",
            "options.roots",
            "array",
            "The production folders. If empty, all but tests, scripts, vendored and generated code.",
        ),
        Key("ignore", "options.ignore", "array", "Paths to leave out, as patterns in .gitignore."),
        Key("classes", "options.classes", "array", "The classes to look for.", tuple(CLASSES)),
        Key("budget", "options.budget", "integer", "The operations that one request may cost."),
        Key(
            "headroom",
            "options.headroom",
            "integer",
            "How many times their measured size tables are expected to grow.",
            bounds=(1, 1_000_000),
        ),
        Key(
            "fail-on",
            "fail_on",
            "string",
            "The lowest severity of a new finding that fails. If unset, the App never fails and the CLI uses low.",
            (*SEVERITIES, "never"),
        ),
        Key(
            "assume-reachable",
            "options.assume_reachable",
            "boolean",
            "Treat all code but tests as reached, and untraced parameters and fields as sized by the caller. "
            "Any other untraced size makes a row unconfirmed.",
        ),
        Key("proof", "options.proof", "boolean", "Count operations in the sandbox, and verify fixes."),
        Key(
            "entry-points",
            "options.entry_points",
            "array",
            "More functions that production runs, as globs over name, Class.name or path:name.",
        ),
        Key(
            "collections.small",
            "options.small_collections",
            "array",
            "Collections that stay small, as globs over the expression as written.",
        ),
        Key(
            "collections.data-sized",
            "options.data_collections",
            "array",
            "Collections that grow with data, as globs over the expression as written.",
        ),
        Key("drafts", "drafts", "boolean", "App: check draft pull requests."),
        Key("trial", "trial", "boolean", "App: write only the check's summary, whatever post says."),
        Key(
            "post.annotations",
            "post.annotations",
            "string",
            "Which rows are marked on their lines: findings and unconfirmed rows, findings only, or none.",
            ("all", "findings", "none"),
        ),
        Key("post.coverage", "post.coverage", "boolean", "App: add the coverage block as a notice."),
        Key("post.suggestions", "post.suggestions", "boolean", "App: offer safe fixes in a review."),
        Key("post.linked-issues", "post.linked_issues", "boolean", "App: comment the rubric on linked issues."),
        Key("rubric.normal", "rubric.normal", "integer", "The lowest total of the normal band.", bounds=(1, 10)),
        Key("rubric.deep", "rubric.deep", "integer", "The lowest total of the deep band.", bounds=(2, 11)),
    )
}


def json_schema() -> dict[str, Any]:
    def section() -> dict[str, Any]:
        return {"type": ["object", "null"], "additionalProperties": False, "properties": {}}

    schema = {"$schema": "http://json-schema.org/draft-07/schema#", "title": "complexity-bot settings", **section()}
    for key in KEYS.values():
        group, _, name = key.name.rpartition(".")
        parent = schema["properties"].setdefault(group, section()) if group else schema
        parent["properties"][name] = _key_schema(key)
    return schema


def _key_schema(key: Key) -> dict[str, Any]:
    schema: dict[str, Any] = {"description": key.meaning, "type": key.kind}
    choices = {"enum": list(key.choices)} if key.choices else {}
    if key.kind == "array":
        return schema | {"items": {"type": "string", **choices}, "default": list(key.default)}
    if key.kind == "integer":
        schema["minimum"], schema["maximum"] = key.bounds
    return schema | choices | ({} if key.default is None else {"default": key.default})
