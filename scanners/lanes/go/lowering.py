"""Go's statements and declarations, lowered to the shared tree.

A trailing `error` result is left out at both ends, so `rows, err := load()` binds `rows` to what `load` returns.
"""

from __future__ import annotations

import re
from collections.abc import Sequence

import tree_sitter_go
from tree_sitter import Language
from tree_sitter import Node as Syntax

from scanners.lanes.braces import Meanings, child, children, function_call, prepended, span
from scanners.lanes.go.expressions import Expressions
from scanners.lanes.go.imports import package_name
from scanners.lanes.go.types import ANY, declared, struct_fields, tag_caps, zero_value
from scanners.lanes.lowering import parse
from scanners.lanes.module import Module
from scanners.lanes.tables import Kind
from scanners.lanes.tree import (
    Assign,
    Binary,
    Block,
    Call,
    Class,
    Collection,
    Constant,
    Details,
    Exit,
    Function,
    If,
    Index,
    Loop,
    Member,
    Name,
    Node,
    Parameter,
    Pattern,
    Switch,
    This,
    TypeRef,
    Unknown,
)

_LANGUAGE = Language(tree_sitter_go.language())
_ERROR_NAME = re.compile(r"_|e|err\w*|\w+(Err|err|Error)")
_NEW_ERROR = re.compile(r"(errors\.|fmt\.Errorf|status\.Error|(\w+\.)?(Err|New\w*Error)|&)")
_ZERO = re.compile(r'nil|0|""|false|-1|[\w.]+\{\}')
_CURSOR_STEPS = ("Next", "Scan", "More")
_RETURN = "return"  # A keyword, so no name can have this meaning.

Result = tuple[Syntax | None, TypeRef]


def lower(module: Module) -> None:
    Statements(module).lower_file(parse(_LANGUAGE, module.source))


def _ends_in_return(code: Syntax | None) -> bool:
    while code is not None and code.type in ("block", "statement_list"):
        code = next((each for each in reversed(code.named_children) if each.type != "comment"), None)
    return code is not None and code.type == "return_statement"


class Statements(Expressions):
    def on_block(self, syntax: Syntax) -> Node:
        block = self.with_jumps(child(syntax, "statement_list") or syntax)
        block.start, block.end = span(syntax)
        return block

    def on_import_declaration(self, syntax: Syntax) -> Node:
        imports = []
        for spec in children(child(syntax, "import_spec_list") or syntax, "import_spec"):
            source, local = self.field_text(spec, "path")[1:-1], self.field_text(spec, "name")
            imports.append(self.imported(spec, "*" if local == "." else local or package_name(source), source))
        return self.several(syntax, imports)

    def on_var_declaration(self, syntax: Syntax) -> Node:
        bindings: list[Node] = []
        for spec in children(child(syntax, "var_spec_list") or syntax, "var_spec", "const_spec"):
            names = [each for each in spec.children_by_field_name("name") if each.is_named]
            if values := self._listed(spec, "value"):
                made = self._bindings(spec, names, values, declares=True)
            else:
                made = [Assign(*span(spec), self.name(name), None, declares=True) for name in names]
            if not values and self._is_closure_ahead(spec, names):
                continue
            kind = declared(self, spec.child_by_field_name("type"))
            if kind is not None and kind.fields:  # An inline struct becomes a class, so that its tags count.
                kind = TypeRef(f"<struct {spec.start_byte}>")
                bindings.append(self._type(spec, kind.name))
            for each in made:
                each.type = kind
                each.value = each.value or zero_value(each.type, *span(spec))
            bindings += made
        return self.several(syntax, bindings)

    on_const_declaration = on_var_declaration

    def _is_closure_ahead(self, spec: Syntax, names: Sequence[Syntax]) -> bool:
        """`var walk func(…)` just before `walk = func(…)` only lets the closure name itself."""
        following = self.source[spec.end_byte : spec.end_byte + 200].lstrip()
        return bool(names) and following.startswith(f"{self.text(names[0])} = func(".encode())

    def _listed(self, syntax: Syntax, field: str) -> list[Syntax]:
        listed = syntax.child_by_field_name(field)
        return [] if listed is None else self.named(listed) if listed.type == "expression_list" else [listed]

    def on_assignment_statement(self, syntax: Syntax) -> Node:
        left, right, op = (
            self._listed(syntax, "left"),
            self._listed(syntax, "right"),
            syntax.child_by_field_name("operator"),
        )
        if not (left and right):
            return Unknown(*span(syntax), self.each(right))
        if op is not None and op.type != "=":
            return Assign(*span(syntax), self.lower(left[0]), self.lower(right[0]), op.type.removesuffix("="))
        if op is not None and len(left) == 1 and (changes := self.changed_in_place(syntax, left[0], right[0])):
            return self.several(syntax, changes)
        return self.several(syntax, self._bindings(syntax, left, right, declares=child(syntax, ":=") is not None))

    on_short_var_declaration = on_receive_statement = on_assignment_statement

    def _bindings(self, syntax: Syntax, left: list[Syntax], right: list[Syntax], declares: bool) -> list[Assign]:
        def bind(target: Node, value: Node) -> Assign:
            if isinstance(value, Function) and isinstance(target, Name):
                value.name = target.id
            return Assign(*span(syntax), target, value, declares=declares)

        targets = self.each(left) if not declares else [self.name(each) for each in left]
        if len(targets) == len(right):
            return [bind(target, self.lower(value)) for target, value in zip(targets, right, strict=True)]
        value, last = self.lower(right[0]), targets[-1]
        if isinstance(value, Index):
            return [bind(last, self._has_key(right[0])), bind(targets[0], value)]
        extra = []
        if right[0].type != "call_expression" or self._is_error(left[-1], syntax):
            extra, targets = [bind(last, Unknown(last.start, last.end))], targets[:-1]
        target = targets[0] if len(targets) == 1 else Pattern(left[0].start_byte, last.end, list(enumerate(targets)))
        return [bind(target, value), *extra]

    def _is_error(self, name: Syntax, binding: Syntax) -> bool:
        """Whether the next step leaves unless it is nil. An error that is not checked at once shows only by name."""
        is_setup = binding.parent is not None and binding.parent.type == "if_statement"
        check = binding.parent if is_setup else binding.next_named_sibling
        while check is not None and check.type == "comment":
            check = check.next_named_sibling
        test = check.child_by_field_name("condition") if check and check.type == "if_statement" else None
        if check and test and self.field_text(test, "operator") == "!=":
            sides = {self.field_text(test, side) for side in ("left", "right")}
            if sides == {self.text(name), "nil"} and _ends_in_return(check.child_by_field_name("consequence")):
                return True
        return _ERROR_NAME.fullmatch(self.text(name)) is not None

    def _has_key(self, index: Syntax) -> Node:
        return Binary(*span(index), "in", self.field(index, "index"), self.field(index, "operand"))

    def on_inc_statement(self, syntax: Syntax) -> Node:
        return self.unary(syntax, "++" if syntax.type == "inc_statement" else "--", self.inner(syntax))

    on_dec_statement = on_inc_statement

    def on_send_statement(self, syntax: Syntax) -> Node:
        return function_call(*span(syntax), "<-", self.field(syntax, "channel"), self.field(syntax, "value"))

    def on_if_statement(self, syntax: Syntax) -> Node:
        setup = syntax.child_by_field_name("initializer")
        if setup is None:
            return super().on_if_statement(syntax)
        first, left, right = self.statements((setup,)), self._listed(setup, "left"), self._listed(setup, "right")
        found: Meanings = {}
        if len(left) == 2 and len(right) == 1 and right[0].type == "index_expression":
            found = {self.text(left[1]): lambda _: self._has_key(right[0])}
        with self.meaning(found):
            test = self.field(syntax, "condition")
        branch = If(*span(syntax), test, self.field(syntax, "consequence"), self.optional(syntax, "alternative"))
        # Left in the block around it, so that a guard is a sibling of what it guards.
        if setup.type != "short_var_declaration" or found or all(self._is_error(x, setup) for x in left):
            return self.several(syntax, [*first, branch])
        return Block(*span(syntax), [*first, branch])

    def on_for_statement(self, syntax: Syntax) -> Node:
        body = syntax.child_by_field_name("body")
        head = next((each for each in self.named(syntax) if each != body), None)
        if head is not None and head.type == "range_clause":
            key, target, *_ = (
                *(None if self.text(x) == "_" else self.name(x) for x in self._listed(head, "left")),
                None,
                None,
            )
            return Loop(*span(syntax), self.body(body, syntax), self.field(head, "right"), target, key)
        if head is None or head.type != "for_clause":
            return self.conditional_loop(syntax, head, body)
        first = self.statements(head.children_by_field_name("initializer"))
        loop = self.conditional_loop(syntax, head.child_by_field_name("condition"), body)
        if steps := self.statements(head.children_by_field_name("update")):
            loop.step = steps[0] if len(steps) == 1 else Block(steps[0].start, steps[0].end, steps)
        return Block(*span(syntax), [*first, loop])

    def cursor(self, loop: Loop) -> Node | None:
        test = loop.test
        return test.receiver if isinstance(test, Call) and test.name in _CURSOR_STEPS else None

    def on_labeled_statement(self, syntax: Syntax) -> Node:
        label, *rest = self.named(syntax)
        return self.labelled(self.lower(rest[0]), self.text(label)) if rest else Unknown(*span(syntax))

    def on_expression_switch_statement(self, syntax: Syntax) -> Node:
        first = self.statements(syntax.children_by_field_name("initializer"))
        subject, alias = syntax.child_by_field_name("value"), self._listed(syntax, "alias")
        cases = children(syntax, "expression_case", "type_case", "communication_case", "default_case")
        arms = []
        for case in cases:
            head = self.statements([*self._listed(case, "value"), *case.children_by_field_name("communication")])
            if alias and subject is not None:
                types = case.children_by_field_name("type")
                kind = declared(self, types[0]) if len(types) == 1 else None
                at = case.start_byte
                head = [Assign(at, at, self.name(alias[0]), self.lower(subject), declares=True, type=kind)]
            body = child(case, "statement_list")
            arms.append(Block(*span(case), [*head, *self.statements(body.named_children if body else ())]))
        exhaustive = syntax.type == "select_statement" or any(case.type == "default_case" for case in cases)
        switch = Switch(*span(syntax), self.lower(subject) if subject else None, arms, exhaustive, breakable=True)
        return Block(*span(syntax), [*first, switch]) if first else switch

    on_type_switch_statement = on_select_statement = on_expression_switch_statement

    def on_return_statement(self, syntax: Syntax) -> Node:
        meaning = self.meanings.get(_RETURN)
        return meaning(syntax) if meaning else super().on_return_statement(syntax)

    def _return(self, syntax: Syntax, results: Sequence[Result], has_error: bool) -> Node:
        start, end = span(syntax)
        listed = child(syntax, "expression_list")
        given = self.named(listed) if listed else []
        values = self.each(given) or [Name(end, end, self.text(name)) for name, _ in results if name]
        error = values.pop() if has_error and len(given) > len(results) else None
        if error and not isinstance(error, Constant) and all(_ZERO.fullmatch(self.text(x)) for x in given[:-1]):
            return Exit(start, end, "throw", error)
        if [kind.name for _, kind in results] == ["error"] and given and self._is_failure(given[0]):
            return Exit(start, end, "throw", values[0])
        value = Collection(start, end, Kind.TUPLE, values) if len(values) > 1 else next(iter(values), None)
        leave = Exit(start, end, "return", value)
        return leave if error is None or isinstance(error, Name | Constant) else self.several(syntax, [error, leave])

    def _is_failure(self, error: Syntax) -> bool:
        return error.type == "identifier" or _NEW_ERROR.match(self.text(error)) is not None

    def on_function_declaration(self, syntax: Syntax) -> Node:
        return self._function(syntax)

    on_func_literal = on_function_declaration

    def on_method_declaration(self, syntax: Syntax) -> Node:
        receivers = self._declarations(syntax.child_by_field_name("receiver"))
        name, kind = receivers[0] if receivers else (None, ANY)
        with self.meaning({self.text(name): lambda use: This(*span(use))}):
            method = self._function(syntax)
        return Class(*span(syntax), kind.name, self.module, (), [method], form="extension", is_public=method.is_public)

    def _function(self, syntax: Syntax) -> Function:
        def details() -> Details:
            parameters = self._parameters(syntax.child_by_field_name("parameters"))
            results = self._declarations(syntax.child_by_field_name("result"))
            named = [(name, kind) for name, kind in results if name]
            first = [Assign(*span(n), self.name(n), zero_value(t, *span(n)), declares=True, type=t) for n, t in named]
            has_error = len(results) > 1 and results[-1][1].name == "error"
            kept = results[:-1] if has_error else results
            types = tuple(kind for _, kind in kept)
            with self.meaning({_RETURN: lambda x: self._return(x, kept, has_error)}, (x.name for x in parameters)):
                body = prepended(first, self.body(syntax.child_by_field_name("body"), syntax))
            return parameters, TypeRef("tuple", types) if len(types) > 1 else next(iter(types), None), body

        name = self.field_text(syntax, "name")
        traits = {"declares": syntax.type == "function_declaration", "is_lambda": not name}
        return self.function(syntax, name, details, is_public=name[:1].isupper(), **traits)

    def _declarations(self, listed: Syntax | None) -> list[Result]:
        """The names and types of a parameter list, or of a lone result type."""
        if listed is None or listed.type != "parameter_list":
            return [(None, declared(self, listed) or ANY)] if listed else []
        found: list[Result] = []
        for each in self.named(listed):
            names: list[Syntax | None] = [name for name in each.children_by_field_name("name") if name.is_named]
            for name in names or [None]:
                kind = declared(self, each.child_by_field_name("type")) or ANY
                found.append((name, TypeRef("[]", (kind,)) if each.type.startswith("variadic") else kind))
        return found

    def _parameters(self, listed: Syntax | None) -> list[Parameter]:
        parameters = []
        for name, kind in self._declarations(listed):
            whole = (name.parent if name else None) or listed
            assert whole is not None
            start, end = (name or whole).start_byte, whole.end_byte
            parameter = Parameter(start, end, self.name(name) if name else Name(start, start, "_"), kind)
            parameter.gathers = "positional" if whole.type.startswith("variadic") else ""
            parameters.append(parameter)
        return parameters

    def on_type_declaration(self, syntax: Syntax) -> Node:
        return self.several(syntax, [self._type(spec, self.field_text(spec, "name")) for spec in self.named(syntax)])

    def _type(self, spec: Syntax, name: str) -> Class:
        meaning = spec.child_by_field_name("type")
        made = Class(*span(spec), name, self.module, (), (), is_public=name[:1].isupper())
        embedded = [meaning]
        if meaning is not None and meaning.type == "struct_type":
            fields = struct_fields(self, meaning)
            embedded = [each.child_by_field_name("type") for each in fields if not each.child_by_field_name("name")]
            made.lower = lambda: [member for each in fields for member in self._members(each)]
        elif meaning is not None and meaning.type == "interface_type":
            made.form, made.definitions = "interface", [self._function(x) for x in children(meaning, "method_elem")]
            embedded = [*children(meaning, "type_elem")]
        else:
            made.form = "alias"
        made.bases = [base for each in embedded if (base := declared(self, each))]
        return made

    def _members(self, field: Syntax) -> list[Member]:
        names = [self.text(name) for name in field.children_by_field_name("name") if name.is_named]
        kind = field.child_by_field_name("type")
        names = names or [(declared(self, kind) or ANY).name.rpartition(".")[2]]
        return [Member(*span(field), name, declared(self, kind), None, tag_caps(self, field)) for name in names]
