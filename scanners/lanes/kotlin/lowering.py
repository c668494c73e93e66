"""Kotlin's declarations, lowered to the shared tree."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from tree_sitter import Node as Syntax

from scanners.lanes.braces import Meanings, as_members, child, children, extended_value, returned, span
from scanners.lanes.java.repositories import query_body
from scanners.lanes.kotlin.calls import Calls
from scanners.lanes.kotlin.library import ITERATIONS, METHODS
from scanners.lanes.kotlin.source import Detached, parse_source
from scanners.lanes.kotlin.types import ANY, TYPES, declared, type_in
from scanners.lanes.module import Module
from scanners.lanes.tree import (
    Assign,
    Binary,
    Class,
    Constant,
    Details,
    Exit,
    Field,
    Function,
    If,
    Member,
    Name,
    Node,
    Parameter,
    TypeRef,
    Unknown,
)

_RECEIVER_CALLS = ("this", *(f"{name.lstrip('.')}()" for name in (*ITERATIONS, *METHODS) if name != "error"))
_CLASSES = ("class_declaration", "object_declaration")


def lower(module: Module) -> None:
    root, detached = parse_source(module.source)
    Declarations(module, detached).lower_file(root)


class Declarations(Calls):
    def __init__(self, module: Module, detached: Detached) -> None:
        super().__init__(module)
        self._detached = detached

    def on_import(self, syntax: Syntax) -> Node:
        path = self.text(child(syntax, "qualified_identifier", "identifier"))
        if child(syntax, "*"):
            return self.imported(syntax, "*", path)
        source, _, name = path.rpartition(".")
        imported = self.imported(syntax, self.text(self.after(syntax, "as")) or name, source, name)
        imported.source = source if source.rpartition(".")[2][:1].isupper() else path
        return imported

    def on_type_alias(self, syntax: Syntax) -> Node:
        name, meaning = self.field_text(syntax, "type"), type_in(self, syntax) or ANY
        return Class(*span(syntax), name, self.module, [meaning], (), form="alias")

    def on_property_declaration(self, syntax: Syntax) -> Node:
        bound = child(syntax, "variable_declaration", "multi_variable_declaration") or syntax
        if getter := self._getter(syntax):
            return self._extending(syntax, getter, child(syntax, *TYPES))
        target, value = self.target(bound), self._initial(syntax)
        if isinstance(value, Function) and isinstance(target, Name):
            value.name = target.id
        assign = Assign(*span(syntax), target, value, declares=True, type=type_in(self, bound))
        if not (isinstance(value, Binary) and isinstance(value.right, Exit) and isinstance(target, Name)):
            return assign
        # `val next = find() ?: continue` is a binding and a guard clause.
        leave, assign.value, assign.end = value.right, value.left, value.left.end
        at = assign.end
        is_missing = Binary(at, leave.start, "==", Name(at, at, target.id), Constant(at, at, None))
        return self.several(syntax, [assign, If(at, leave.end, is_missing, leave)])

    def _initial(self, declaration: Syntax) -> Node | None:
        value = self.after(declaration, "=") or child(declaration, "property_delegate")
        return self.lower(value) if value else None

    def _getter(self, declaration: Syntax) -> Function | None:
        """A property that is computed on each read."""
        getter, bound = child(declaration, "getter"), child(declaration, "variable_declaration")
        if not (bound and getter and child(getter, "function_body")) or child(declaration, "="):
            return None
        name = self.text(child(bound, "identifier"))
        made = self.function(declaration, name, lambda: ((), type_in(self, bound), self._body(getter, name)))
        made.role, made.is_public = "getter", self._is_public(declaration)
        return made

    def on_function_declaration(self, syntax: Syntax) -> Function | Class:
        listed = child(syntax, "function_value_parameters")
        types = children(syntax, *TYPES)
        extended = next((each for each in types if listed and each.end_byte <= listed.start_byte), None)
        result = next((each for each in types if each != extended), None)
        name = self.field_text(syntax, "name")

        def details() -> Details:
            parameters, kind = self._parameters(listed), declared(self, result)
            query = None if child(syntax, "function_body") else query_body(made, parameters, kind)
            with self.meaning(self._receiver(declared(self, extended)), hidden=(each.name for each in parameters)):
                return parameters, kind, query or self._body(syntax, name)

        made = self.function(syntax, name, details, decorators=self._decorators(syntax))
        made.is_public, made.is_lambda = self._is_public(syntax), syntax.type == "anonymous_function"
        made.is_tail_recursive = "tailrec" in map(self.text, children(child(syntax, "modifiers"), "function_modifier"))
        return self._extending(syntax, made, extended)

    on_anonymous_function = on_secondary_constructor = on_anonymous_initializer = on_function_declaration

    def _receiver(self, kind: TypeRef | None) -> Meanings:
        """In an extension of a collection, a bare `filter` or `size` is the collection's."""
        if kind is None or not kind.args:
            return {}

        def this(use: Syntax) -> Node:
            return extended_value(
                kind, use.start_byte, use.end_byte if use.type == "this_expression" else use.start_byte
            )

        return {**dict.fromkeys(_RECEIVER_CALLS, this), "size": lambda use: Field(*span(use), this(use), "size")}

    def _extending(self, syntax: Syntax, function: Function, extended: Syntax | None) -> Function | Class:
        kind = declared(self, extended)
        if kind is None:
            function.declares = bool(function.name)
            return function
        name = kind.name.removesuffix(".Companion").rpartition(".")[2]
        return Class(*span(syntax), name, self.module, [kind], [function], form="extension")

    def _body(self, syntax: Syntax, name: str) -> Node:
        holder = child(syntax, "function_body") or syntax
        outer = [key for key in self.meanings if key.startswith(("return", "fun "))]
        with self.meaning({f"fun {name}": self.name}, hidden=outer):
            value = self.after(holder, "=")
            return returned(self.lower(value)) if value else self.body(child(holder, "block"), syntax)

    def _decorators(self, syntax: Syntax) -> list[Node]:
        return [*self.annotations(self._detached.get(syntax.start_byte)), *self.annotations(child(syntax, "modifiers"))]

    def _is_public(self, syntax: Syntax) -> bool:
        return self.text(child(child(syntax, "modifiers"), "visibility_modifier")) in ("", "public")

    def _parameters(self, listed: Syntax | None) -> list[Parameter]:
        parameters: list[Parameter] = []
        modifiers = None
        for each in self.named(listed) if listed else ():
            if each.type == "parameter_modifiers":
                modifiers = each
            elif each.type in ("parameter", "class_parameter"):
                parameters.append(self._parameter(each, modifiers or child(each, "modifiers")))
                modifiers = None
            elif parameters:
                parameters[-1].default, parameters[-1].end = self.lower(each), each.end_byte
        return parameters

    def _parameter(self, syntax: Syntax, modifiers: Syntax | None) -> Parameter:
        start, kind = (modifiers or syntax).start_byte, type_in(self, syntax)
        made = Parameter(start, syntax.end_byte, self.target(syntax), kind, self._initial(syntax))
        made.decorators = self.annotations(modifiers)
        if self.text(child(modifiers, "parameter_modifier")) == "vararg":
            made.type, made.gathers = TypeRef("Array", (kind or ANY,)), "positional"
        return made

    def on_class_declaration(self, syntax: Syntax) -> Class:
        name, parts = self.field_text(syntax, "name"), list(self._parts(syntax))
        listed = child(child(syntax, "primary_constructor"), "class_parameters")
        definitions: list[Function | Class] = []
        if listed is not None:
            definitions.append(self.storing(listed, name, lambda: self._parameters(listed)))
        with self.meaning({}, hidden=list(self.meanings)):
            definitions += filter(None, map(self._definition, parts))
        specifiers = children(child(syntax, "delegation_specifiers"), "delegation_specifier")
        definitions += [self._delegating(x) for each in specifiers for x in children(each, "constructor_invocation")]
        named = (child(each, "constructor_invocation", "explicit_delegation") or each for each in specifiers)
        bases = [base for each in named if (base := type_in(self, each))]
        made = Class(*span(syntax), name, self.module, bases, definitions, lambda: self._members(listed, parts))
        made.decorators, made.is_public = self._decorators(syntax), self._is_public(syntax)
        if child(syntax, "interface"):
            made.form = "interface"
        elif any(part.type == "enum_entry" for part in parts):
            made.form = "enum"
        return made

    on_object_declaration = on_object_literal = on_class_declaration

    def _given(self, syntax: Syntax) -> Node:
        args, named = self.arguments(children(child(syntax, "value_arguments"), "value_argument"))
        return Unknown(*span(syntax), [*args, *named])

    def _delegating(self, invoked: Syntax) -> Function:
        """The arguments for the parent's constructor."""
        return self.function(invoked, "", lambda: ((), None, self._given(invoked)), role="constructor")

    def _parts(self, syntax: Syntax) -> Iterator[Syntax]:
        """What a class declares, with its companion's declarations as its own."""
        body = child(syntax, "class_body", "enum_class_body")
        for part in self.named(body) if body else ():
            yield from self._parts(part) if part.type == "companion_object" else (part,)

    def _definition(self, part: Syntax) -> Function | Class | None:
        if part.type in _CLASSES or (part.type == "enum_entry" and child(part, "class_body")):
            return self.on_class_declaration(part)
        if part.type == "property_declaration":
            getter = self._getter(part)
            return getter and self._extending(part, getter, child(part, *TYPES))
        if part.type not in ("function_declaration", "secondary_constructor", "anonymous_initializer"):
            return None
        made = self.on_function_declaration(part)
        if isinstance(made, Function) and part.type != "function_declaration":
            made.role = "constructor"
        return made

    def _members(self, listed: Syntax | None, parts: Sequence[Syntax]) -> list[Member]:
        members = as_members(self._parameters(listed))
        for part in parts:
            bound = child(part, "variable_declaration")
            if part.type == "enum_entry":
                members.append(Member(*span(part), self.text(child(part, "identifier")), None, self._given(part)))
            elif part.type == "property_declaration" and bound and not self._getter(part):
                name, notes = self.text(child(bound, "identifier")), self.annotations(child(part, "modifiers"))
                members.append(Member(*span(part), name, type_in(self, bound), self._initial(part), notes))
        return members
