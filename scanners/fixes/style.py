"""Writes new code the way the file around it is written: indentation, semicolons, quotes, names and imports."""

import keyword
import re
import sys
from collections.abc import Sequence

from scanners.fixes.edits import Edit
from scanners.fixes.syntax import above_comments, indent_at, line_start, parsed, statement_range
from scanners.lanes.module import Module, word_offsets
from scanners.lanes.tree import Call, Constant, Field, Function, Index, Name, Node

_RESERVED = frozenset({*keyword.kwlist, "default", "function", "new", "var", "case", "switch", "package", "this"})


class NoFix(Exception):
    """No patch can be written. Its text says why, and is empty if the code is only not in the writer's form."""


class Style:
    """New code is given with a tab for each level of indentation, and with semicolons and double quotes."""

    def __init__(self, near: Node) -> None:
        self.module: Module = near.module
        self.is_python = self.module.lane.name == "python"
        source = self.module.source
        self.is_typed = self.module.path.endswith((".ts", ".tsx", ".mts", ".cts")) or b'lang="ts' in source
        if self.is_python:  # A checker reads the functions that have annotations.
            around = (each for each in (near, *near.ancestors()) if isinstance(each, Function))
            self.is_typed = any(each.returns or any(one.type for one in each.parameters) for each in around) or (
                b") -> None:" in source[near.scope.unit.start : near.scope.unit.body.start]
            )
        self._unit = near.scope.unit if near.scope is not self.module.main else None
        self._taken: set[str] = set()
        ended = re.findall(rb"(?m)^\s*(?:const|let|var|import|return) .*?([;\w)\]'\"`])(?: +//.*)?\r?$", source)
        self._semicolon = ";" if 2 * ended.count(b";") >= len(ended) else ""
        self._quote = "'" if source.count(b"'") > source.replace(b'"""', b"").count(b'"') else '"'
        step = re.search(rb"(?m)^([ \t]*)[^\s*/#].*[:{]\r?\n\1([ \t]+)\S", source)
        self.step = step[2].decode() if step else "    " if self.is_python else "  "

    def name(self, *words: str) -> str:
        """A name made of the words, which nothing that could see it uses."""
        parts = [part.lower() for word in words for part in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z\d]+", word)]
        parts = parts if parts and not parts[0][0].isdigit() else ["items", *parts]
        stem = "_".join(parts) if self.is_python else parts[0] + "".join(part.title() for part in parts[1:])
        name, number = stem, 1
        while self.is_taken(name):
            number += 1
            name = f"{stem}{'_' * self.is_python}{number}"
        self._taken.add(name)
        return name

    def element_name(self, collection: Node) -> str:
        """A free name for one of its elements."""
        options = ("" if isinstance(collection, Call) else singular(noun(collection)), "item", "each")
        return self.name(next((each for each in options if each and not self.is_taken(each)), "item"))

    def is_taken(self, name: str) -> bool:
        start, end = (self._unit.start, self._unit.end) if self._unit else (0, None)
        source = self.module.source
        is_used = any(
            source[at - 1 : at] != b"." or source[at - 2 : at] == b".."
            for at in word_offsets(source, name.encode(), start, end)
        )
        return is_used or name in self._taken or name in _RESERVED or name in self.module.variables

    def optional(self, annotation: str) -> str:
        """A Python type or None. In quotes, unless the file shows that its interpreter can join types."""
        source = self.module.source
        is_understood = b"| None" in source or b"import annotations" in source
        return f"{annotation} | None" if is_understood else self.quoted(f"{annotation} | None")

    def quoted(self, text: str) -> str:
        return f"{self._quote}{text}{self._quote}"

    def arrow(self, parameters: str) -> str:
        """An arrow function's head. A lone name goes without brackets if the file has such."""
        is_bare = parameters.isidentifier() and re.search(rb"[(,=] ?\w+ =>", self.module.source)
        return f"{parameters} =>" if is_bare else f"({parameters}) =>"

    def constant(self, name: str, value: str, annotation: str = "") -> str:
        stated = self.typed(f": {annotation}") if annotation else ""
        return f"{name}{stated} = {value}" if self.is_python else f"const {name} = {value};"

    def typed(self, annotation: str) -> str:
        return annotation if self.is_typed else ""

    def lines(self, lines: Sequence[str], indent: str) -> str:
        """The lines as text that starts after the indent."""
        written = (re.sub(r"^\t+", lambda tabs: self.step * len(tabs[0]), line) for line in lines)
        text = f"\n{indent}".join(re.sub(r";$", self._semicolon, line) for line in written)
        return text.replace(f"\n{indent}\n", "\n\n") if "" in lines[1:] else text

    def statement(self, node: Node) -> tuple[int, int, str]:
        """The range and indent of the statement that holds the node. It must have its lines to itself."""
        source = self.module.source
        start, end = statement_range(self.module, node.start, node.end)
        rest = source[end : source.find(b"\n", end) % (len(source) + 1)].strip()
        if source[line_start(source, start) : start].strip() or (rest and not rest.startswith((b"#", b"//"))):
            raise NoFix("a statement that would change shares its line with other code")
        return start, end, indent_at(source, start)

    def before(self, node: Node, lines: Sequence[str]) -> Edit:
        start, _, indent = self.statement(node)
        start = above_comments(self.module.source, start)
        return Edit(start, start, self.lines([*lines, ""], indent))

    def after(self, node: Node, lines: Sequence[str]) -> Edit:
        _, end, indent = self.statement(node)
        end += len(re.split(rb"\r?\n", self.module.source[end : end + 2000])[0])
        return Edit(end, end, f"\n{indent}{self.lines(lines, indent)}")

    def instead(self, node: Node, lines: Sequence[str]) -> Edit:
        start, end, indent = self.statement(node)
        return Edit(start, end, self.lines(lines, indent))

    def without(self, node: Node) -> Edit:
        """Removes the statement's lines."""
        start, end, indent = self.statement(node)
        return Edit(start - len(indent), self.module.source.find(b"\n", end) + 1 or end, "")

    def imported(self, package: str, member: str) -> tuple[str, list[Edit]]:
        """How to spell a member of Python's standard library here, and the import that it needs."""
        imports = [each for each in self.module.imports if each.parent is self.module.main.body]
        for each in imports:
            if (
                each.source == package
                and each.member in (member, None)
                and len(self.module.variables[each.local].definitions) == 1
                and not self._is_shadowed(each.local)
            ):
                return each.local if each.member else f"{each.local}.{member}", []
        if self.is_taken(member):
            raise NoFix(f"the patch needs `{member}`, a name that the file uses for something else")
        sibling = next((each for each in imports if each.source == package and each.member), None)
        listed = re.fullmatch(r"from \S+ import ([\w, ]+)", sibling.text) if sibling else None
        if sibling and listed and " as " not in listed[1]:
            names = sorted(
                [*listed[1].replace(" ", "").split(","), member],
                key=lambda name: (not name.isupper(), name[:1].islower(), name),
            )
            return member, [Edit(sibling.start, sibling.end, f"from {package} import {', '.join(names)}", True)]
        return member, [self._new_import(package, f"from {package} import {member}")]

    def _is_shadowed(self, name: str) -> bool:
        uses = (each for each in self.module.named_in(self._unit).get(name, ())) if self._unit else ()
        return any(isinstance(each, Name) and each.variable and not each.variable.is_top_level for each in uses)

    def _new_import(self, package: str, line: str) -> Edit:
        """Among the standard library's imports in sorted order, or else in a block of its own above the rest."""
        place, ahead = 0, None
        for statement in parsed(self.module).named_children:
            text = self.module.source[statement.start_byte : statement.end_byte].decode()
            source = re.match(r"(from|import) (\w+)", text)
            if source and source[2] != "__future__" and source[2] in sys.stdlib_module_names:
                if source[1] == "from" and source[2] > package:
                    return Edit(statement.start_byte, statement.start_byte, f"{line}\n", True)
                place = statement.end_byte
            elif statement.type == "comment" or (not place and re.match(r"from __future__|[rRuU]?[\"']", text)):
                ahead = ahead if statement.type == "comment" else None
            else:
                ahead = statement
                break
        if place:
            place = self.module.source.find(b"\n", place) + 1
            return Edit(place, place, f"{line}\n", True)
        start = ahead.start_byte if ahead else 0
        return Edit(start, start, line + ("\n\n" if ahead and "import" in ahead.type else "\n\n\n"), True)


def noun(node: Node) -> str:
    """The last name in an expression, to name new variables after."""
    if isinstance(node, Field):
        return noun(node.owner) if node.name in ("value", "current") else node.name
    if isinstance(node, Name):
        return node.id
    if entry := _entry(node):
        return entry[1]
    if isinstance(node, Call):
        return next(map(noun, _operands(node)), "")
    return next((noun(each) for each in node.children() if each), "")


def key_name(key: Node) -> str:
    """The fields that a key reads from its element: "owner id" for `o.owner.id`, "email" for `o["email"].lower()`."""
    return " ".join(_fields(key)) or ("value" if isinstance(key, Name) else "key")


def _fields(node: Node) -> list[str]:
    if entry := _entry(node):
        return [*_fields(entry[0]), entry[1]]
    parts = _operands(node) if isinstance(node, Call) else node.children()
    return [name for part in parts if part for name in _fields(part)]


def _entry(node: Node) -> tuple[Node, str] | None:
    """The owner and the name, in `row.name`, `row["name"]` or `row.get("name")`."""
    if isinstance(node, Field):
        return node.owner, node.name
    if isinstance(node, Index):
        owner, key = node.owner, node.key
    elif isinstance(node, Call) and node.name == "get" and node.receiver and node.args:
        owner, key = node.receiver, node.args[0]
    else:
        return None
    return (owner, key.value) if isinstance(key, Constant) and isinstance(key.value, str) else None


def _operands(call: Call) -> Sequence[Node]:
    """What a call works on: `rows` in `rows.slice(1)`, `list(rows)` and `Object.values(rows)`."""
    receiver = call.receiver
    is_builtin = isinstance(receiver, Name) and receiver.id in ("Array", "JSON", "Math", "Object")
    return call.args[:1] if receiver is None or is_builtin else [receiver]


def singular(name: str) -> str:
    """To name things after one element: `sku_set` for `skus`."""
    return (
        re.sub(r"(?<=[^aeiou])ies$", "y", name)
        if name.endswith("ies")
        else re.sub(r"(?<=ss|us|ch|sh)es$|(?<=x)es$|(?<![sia])(?<!tu|nu|ru|pu)s$", "", name)
    )


def plural(name: str) -> str:
    return re.sub(r"(?<=[^aeiou])y$", "ie", name) + ("es" if name.endswith(("s", "x", "ch", "sh")) else "s")
