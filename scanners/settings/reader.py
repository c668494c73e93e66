"""Reads the settings file key by key, so that one mistake costs one key and is told with its line."""

import difflib
import re
from collections.abc import Iterable, Iterator
from typing import Any

import yaml

from scanners.settings.keys import KEYS, VERSION, Key
from scanners.text import NotText, decode

MAX_BYTES = 100_000

_SECTIONS = {name.partition(".")[0] for name in KEYS if "." in name}
_BOOLEANS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_NUMBER = re.compile(r"\d{1,3}([,_ ]\d{3}){1,5}|\d{1,18}(\.0+)?|\d(\.\d{1,6})?e\+?\d{1,2}", re.ASCII | re.IGNORECASE)


class _Mistake(Exception):
    def __init__(self, node: yaml.Node, problem: str) -> None:
        super().__init__(problem)
        self.line = node.start_mark.line + 1


def read_values(content: bytes, name: str) -> tuple[dict[str, Any], list[str]]:
    """The valid values by their target in `Settings`, and a sentence for each mistake."""
    reader = _Reader(name)
    try:
        reader.read_file(content)
    except _Mistake as mistake:
        return {}, [f"{name}:{mistake.line}: {mistake} The defaults are used."]
    except (yaml.YAMLError, NotText, RecursionError) as error:
        return {}, [f"{name}{_syntax_problem(error)}. The defaults are used."]
    return {KEYS[key].target: value for key, value in reader.values.items() if KEYS[key].target}, reader.mistakes


class _Reader:
    def __init__(self, name: str) -> None:
        self.name = name
        self.values: dict[str, Any] = {}
        self.lines: dict[str, int] = {}
        self.mistakes: list[str] = []

    def read_file(self, content: bytes) -> None:
        if len(content) > MAX_BYTES:
            raise NotText(f"larger than {MAX_BYTES:,} bytes")
        text = decode(content).replace("\xa0", " ")  # As pasted from a web page.
        # Nodes, not objects: they keep their lines, and an alias is never expanded.
        documents = [node for node in yaml.compose_all(text, yaml.SafeLoader) if not _is_empty(node)]
        if len(documents) > 1:
            raise _Mistake(documents[1], "a second YAML document starts here; remove the `---` above it.")
        for document in documents:
            self.read_section(document, "")
        self.check_bands()

    def read_section(self, section: yaml.Node, prefix: str) -> None:
        if not isinstance(section, yaml.MappingNode):
            what = f"`{prefix[:-1]}` takes" if prefix else "the file should hold"
            example = next(name for name in KEYS if name.startswith(prefix)).removeprefix(prefix)
            raise _Mistake(section, f"{what} lines of `key: value`, such as `{example}: …`.")
        for label, node in section.value:
            try:
                self.read_key(prefix + _shown(label), label, node)
            except _Mistake as mistake:
                self.mistakes.append(f"{self.name}:{mistake.line}: {mistake} It is left out.")

    def read_key(self, name: str, label: yaml.Node, node: yaml.Node) -> None:
        if name not in KEYS and name not in _SECTIONS:
            raise _Mistake(label, f"`{name}` is not a setting.{_nearest_key(name)}")
        if name in self.lines:
            raise _Mistake(label, f"`{name}` was already set on line {self.lines[name]}.")
        self.lines[name] = label.start_mark.line + 1
        if _is_empty(node):
            return
        if name in _SECTIONS:
            self.read_section(node, f"{name}.")
        elif name == "ignore":
            self.values[name] = tuple(self.valid_patterns(KEYS[name], node))
        else:
            self.values[name] = _value(KEYS[name], node)

    def valid_patterns(self, key: Key, node: yaml.Node) -> Iterator[str]:
        """A bad pattern costs only itself, or all that the others leave out would be scanned."""
        from scanners.index.scope import is_valid_pattern

        for item in _items(node):
            if is_valid_pattern(pattern := _word(key, item)):
                yield pattern
            else:
                problem = f"`{key.name}` has `{_shown(item)}`, which is not a valid pattern. That pattern is left out."
                self.mistakes.append(f"{self.name}:{item.start_mark.line + 1}: {problem}")

    def check_bands(self) -> None:
        names = ("rubric.normal", "rubric.deep")
        normal, deep = (self.values.get(name, KEYS[name].default) for name in names)
        if normal >= deep:
            line = max(self.lines.get(name, 0) for name in names)
            problem = f"`rubric.normal` ({normal}) must be below `rubric.deep` ({deep}). Both are left out."
            self.mistakes.append(f"{self.name}:{line}: {problem}")
            self.values = {name: value for name, value in self.values.items() if name not in names}


def _value(key: Key, node: yaml.Node) -> Any:
    if key.kind == "array":
        return tuple(_word(key, item) for item in _items(node))
    word = _word(key, node)
    if key.kind == "boolean":
        if word.lower() not in _BOOLEANS:
            raise _Mistake(node, f"`{key.name}` takes true or false, not `{_shown(node)}`.")
        return _BOOLEANS[word.lower()]
    return _integer(key, node, word) if key.kind == "integer" else word


def _items(node: yaml.Node) -> list[yaml.Node]:
    items = node.value if isinstance(node, yaml.SequenceNode) else [node]
    return [item for item in items if not _is_empty(item)]


def _word(key: Key, node: yaml.Node) -> str:
    if not isinstance(node, yaml.ScalarNode):
        wanted = "a list of plain values" if key.kind == "array" else "one value"
        raise _Mistake(node, f"`{key.name}` takes {wanted}, not {_shown(node)}.")
    word: str = node.value.strip()
    if not key.choices:
        return word
    if choice := next((each for each in key.choices if each.lower() == word.lower()), None):
        return choice
    hint = _did_you_mean(_nearest(word, key.choices))
    raise _Mistake(node, f"`{key.name}` takes one of {', '.join(key.choices)}, not `{_shown(node)}`.{hint}")


def _integer(key: Key, node: yaml.Node, word: str) -> int:
    low, high = key.bounds
    if _NUMBER.fullmatch(word) and low <= (number := int(float(re.sub("[,_ ]", "", word)))) <= high:
        return number
    if key.name == "version":
        raise _Mistake(node, f"`version` is `{_shown(node)}`, but this release reads version {VERSION}.")
    raise _Mistake(node, f"`{key.name}` takes a whole number from {low:,} to {high:,}, not `{_shown(node)}`.")


def _nearest_key(name: str) -> str:
    """Also finds a key that was put in the wrong section."""
    names = [*KEYS, *_SECTIONS]
    by_last_part = {each.rpartition(".")[2]: each for each in names}
    by_own_name = by_last_part.get(_nearest(name.rpartition(".")[2], by_last_part) or "")
    return _did_you_mean(by_own_name or _nearest(name, names)) or " See the list of settings in docs/settings.md."


def _nearest(word: str, choices: Iterable[str]) -> str | None:
    lowered = {choice.lower(): choice for choice in choices}
    return next((lowered[match] for match in difflib.get_close_matches(word.lower()[:80], lowered, 1)), None)


def _did_you_mean(word: str | None) -> str:
    return f" Did you mean `{word}`?" if word else ""


def _is_empty(node: yaml.Node) -> bool:
    return node.tag == "tag:yaml.org,2002:null"


def _shown(node: yaml.Node) -> str:
    if isinstance(node, yaml.ScalarNode):
        return str(node.value).replace("`", "'")[:80]
    return "a list" if isinstance(node, yaml.SequenceNode) else "a mapping"


def _syntax_problem(error: Exception) -> str:
    if isinstance(error, yaml.MarkedYAMLError) and error.problem_mark:
        problem = error.problem or ""
        if "alias" in f"{error.context} {problem}":
            problem = "a pattern that starts with `*` needs quotes"
        elif "'\\t'" in problem:
            problem = "YAML takes spaces here, not a tab"
        return f":{error.problem_mark.line + 1}: not valid YAML: {problem}"
    cause = "nested too deeply" if isinstance(error, RecursionError) else str(error).partition("\n")[0]
    return f" was not read: {cause}"
