"""Ruby's methods, classes and class-level declarations, lowered to the shared tree."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from tree_sitter import Node as Syntax

from scanners.lanes.module import Module
from scanners.lanes.results import returning
from scanners.lanes.ruby.calls import Calls
from scanners.lanes.ruby.frameworks import active_record
from scanners.lanes.ruby.source import parse_source
from scanners.lanes.tree import (
    Assign,
    Call,
    Class,
    Constant,
    Details,
    Function,
    Member,
    Name,
    Node,
    Parameter,
    TypeRef,
)

_METHODS = ("method", "singleton_method")
_ASSOCIATION = re.compile(f"{active_record.FRAMEWORK.to_many}|{active_record.FRAMEWORK.to_one}")
_HOOK = re.compile(r"validate|(before|after|around)_\w+|memoize|memo_wise")
_TREES = ("acts_as_tree", "has_ancestry", "has_closure_tree", "acts_as_nested_set")


def lower(module: Module) -> None:
    Definitions(module).lower_file(parse_source(module.source))


@dataclass
class _Body:
    """What the statements of a class have declared so far."""

    name: str
    bases: list[TypeRef] = field(default_factory=list)
    definitions: list[Function | Class] = field(default_factory=list)
    members: list[Member] = field(default_factory=list)
    macros: list[Node] = field(default_factory=list)
    is_public: bool = True


class Definitions(Calls):
    def parameters(self, syntax: Syntax | None) -> list[Parameter]:
        parameters = []
        shadows = syntax.children_by_field_name("locals") if syntax else []
        for each in self.named(syntax) if syntax else ():
            name = each if each.type in ("identifier", "destructured_parameter") else each.child_by_field_name("name")
            if each in shadows or (each.type == "block_parameter" and name is None):
                continue
            parameter = Parameter(
                each.start_byte, each.end_byte, self.target(name or each), default=self.optional(each, "value")
            )
            if "splat" in each.type or each.type == "forward_parameter":
                parameter.gathers = "named" if each.type.startswith("hash") else "positional"
            elif each.type == "block_parameter":
                parameter.default, parameter.takes_block = Constant(each.end_byte, each.end_byte, None), True
            parameters.append(parameter)
        return parameters

    def on_method(self, syntax: Syntax) -> Function:
        name, class_name = self.field_text(syntax, "name"), self.class_name
        listed = syntax.child_by_field_name("parameters")

        def details() -> Details:
            outer = self.locals, self.method_name, self.class_name, self.in_callback
            self.locals, self.method_name, self.class_name, self.in_callback = set(), name, class_name, False
            try:
                return self.parameters(listed), None, returning(self.body(syntax.child_by_field_name("body"), syntax))
            finally:
                self.locals, self.method_name, self.class_name, self.in_callback = outer

        function = self.function(syntax, name, details, declares=not class_name)
        function.on_class = syntax.type == "singleton_method"
        if name == "initialize":
            function.role, function.is_public = "constructor", False
        elif re.fullmatch(r"\w+=", name):
            function.name, function.role = name[:-1], "setter"
        elif class_name and all(each.type != "identifier" for each in (listed.named_children if listed else ())):
            function.role = "getter"
        elif syntax.type == "singleton_method":
            function.role = "static"
        return function

    on_singleton_method = on_method

    def on_class(self, syntax: Syntax) -> Node:
        written, parent = syntax.child_by_field_name("name"), syntax.child_by_field_name("superclass")
        body = _Body(self.text(written).rpartition("::")[2])
        if parent and (base := re.search(r"[A-Z][\w:]*", self.text(parent))):
            body.bases.append(_type(base[0]))
        outer = self.locals, self.class_name
        self.locals, self.class_name = set(), body.name
        try:
            self._declare_all(syntax, body)
        finally:
            self.locals, self.class_name = outer
        # Where a class method and an instance method share a name, the later one is meant: make it the instance's.
        body.definitions.sort(key=lambda each: not self.source.startswith(b"def self.", each.start))
        start, end = syntax.start_byte, syntax.end_byte
        return Class(
            start, end, body.name, self.module, body.bases, body.definitions, lambda: body.members, body.macros
        )

    on_module = on_class

    def _declare_all(self, holder: Syntax, body: _Body) -> None:
        statements = holder.child_by_field_name("body")
        macros = []
        for statement in self.named(statements) if statements else ():
            if statement.type == "call":
                macros.append(statement)
            self._declare(statement, body)
        for macro in macros:  # They may name methods that are defined further down.
            self._mark_methods(macro, body)

    def _declare_on_class(self, holder: Syntax, body: _Body) -> None:
        known = len(body.definitions)
        self._declare_all(holder, body)
        for method in (each for each in body.definitions[known:] if isinstance(each, Function)):
            method.on_class = True

    def _declare(self, statement: Syntax, body: _Body) -> None:
        if statement.type == "identifier" and self.text(statement) in ("public", "private", "protected"):
            body.is_public = self.text(statement) == "public"
        elif statement.type == "singleton_class":
            was_public, body.is_public = body.is_public, True
            self._declare_on_class(statement, body)
            body.is_public = was_public
        elif statement.type in ("call", "identifier") and statement.child_by_field_name("receiver") is None:
            self._declare_macro(statement, body)
        elif isinstance(node := self.lower(statement), Function | Class):
            node.is_public &= body.is_public or statement.type != "method"
            body.definitions.append(node)
        elif isinstance(node, Assign) and (name := getattr(node.target, "id", "") or getattr(node.target, "name", "")):
            body.members.append(Member(node.start, node.end, name, value=node.value))
        else:
            body.macros.append(node)

    def _declare_macro(self, statement: Syntax, body: _Body) -> None:
        """A call in a class's body: `has_many :items`, `include Walker`, `private def helper`."""
        name = self.field_text(statement, "method") or self.text(statement)
        arguments, block = statement.child_by_field_name("arguments"), statement.child_by_field_name("block")
        given = self.named(arguments) if arguments else []
        symbols = self._symbols(statement)
        start, end = statement.start_byte, statement.end_byte
        if given and given[0].type in _METHODS:
            method = self.on_method(given[0])
            method.is_public &= body.is_public and not name.startswith(("private", "protected"))
            method.decorators = [Call(start, start, Name(start, start + len(name), name), [])]
            body.definitions.append(method)
        elif name in ("include", "prepend", "extend"):
            body.bases.extend(_type(self.text(each)) for each in given)
        elif name == "class_methods" and block:
            self._declare_on_class(block, body)
        elif name in ("included", "helpers") and block:
            self._declare_all(block, body)
        elif name in ("scope", "define_method") and symbols and isinstance(call := self.lower(statement), Call):
            for function in (each for each in call.args if isinstance(each, Function)):
                function.name, function.is_lambda, function.on_class = symbols[0], False, name == "scope"
                function.role = "static" if given[-1].child_by_field_name("parameters") or block else "getter"
                body.definitions.append(function)
        elif _ASSOCIATION.match(name) and symbols:
            held = self._associated(statement, name, symbols[0])
            body.members.append(Member(start, end, symbols[0], held, decorators=[self.lower(statement)]))
        elif name.startswith("validates"):
            body.members.extend(Member(start, end, each, decorators=[self.lower(statement)]) for each in symbols)
        else:
            if name in _TREES:
                own = TypeRef(body.name)
                body.members += [
                    Member(start, end, "parent", own),
                    Member(start, end, "children", TypeRef("Array", (own,))),
                ]
            body.macros.append(self.lower(statement))

    def _mark_methods(self, macro: Syntax, body: _Body) -> None:
        """Gives `before_save :tidy` and `private :tidy` to the method that they name."""
        name, start = self.field_text(macro, "method"), macro.start_byte
        hides = name.startswith(("private", "protected"))
        symbols = self._symbols(macro) if hides or _HOOK.fullmatch(name) else []
        for method in body.definitions if symbols else ():
            if method.name in symbols and hides:
                method.is_public = False
            elif method.name in symbols:
                mark = Call(
                    start, macro.end_byte, Name(start, start + len(name), name), [Constant(start, start, method.name)]
                )
                method.decorators = [*method.decorators, mark]

    def _symbols(self, macro: Syntax) -> Sequence[str]:
        arguments = macro.child_by_field_name("arguments")
        return (
            [self.text(each)[1:] for each in arguments.named_children if each.type == "simple_symbol"]
            if arguments
            else []
        )

    def _associated(self, statement: Syntax, macro: str, name: str) -> TypeRef:
        """The class that an association holds: the one it names, or else the one its own name spells."""
        is_many = re.match(active_record.FRAMEWORK.to_many, macro)
        named = re.search(r"class(?:_name)?\W+([A-Z][\w:]*)", self.text(statement))
        singular = re.sub(r"(?<=ss|ch|sh)es$|(?<=x)es$|s$", "", re.sub("ies$", "y", name)) if is_many else name
        row = _type(named[1] if named else singular.title().replace("_", ""))
        return TypeRef("Array", (row,)) if is_many else row


def _type(written: str) -> TypeRef:
    return TypeRef(written.removeprefix("::").replace("::", "."))
