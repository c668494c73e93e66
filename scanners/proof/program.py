"""Writes a cut out as one program, whose `__main__` runs the scope on made-up input."""

import json
import re
import textwrap
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from scanners.fixes.syntax import indent_at, syntax_at
from scanners.lanes.module import Module
from scanners.lanes.tree import Assign, Call, Class, Emit, Function, Import, Member, Name, Node, Parameter
from scanners.proof.cut import Cut, function_name, is_method
from scanners.proof.instrument import KEPT_DECORATORS, Instrumenter, Marks, Verbatim
from scanners.proof.instrument_javascript import JavaScriptInstrumenter
from scanners.proof.instrument_python import PythonInstrumenter


@dataclass(frozen=True)
class Program:
    observed: str  # With the hooks that show how input is used.
    plain: str
    declared: tuple[tuple[str, str], ...]  # Inputs whose kind the code's own form decides.


def write_program(cut: Cut, marks: Marks, results: Sequence[str]) -> Program:
    """`results` are the variables to give back when statements run alone."""
    writer = _Python if cut.module.lane.name == "python" else _JavaScript
    declared = {"self": "record", "cls": "record", "this": "record"}
    for position, parameter in enumerate(cut.parameters):
        if parameter.default and not any(
            call.args or (call.name[:1].isupper() and writer is _Python) for call in parameter.default.find(Call)
        ):
            declared[parameter_key(parameter, position)] = "default"
    observed, plain = (writer(cut, _instrumenter(cut, marks, observe)).program(results) for observe in (True, False))
    return Program(observed, plain, tuple(declared.items()))


def _instrumenter(cut: Cut, marks: Marks, observe: bool) -> Callable[[Module], Instrumenter]:
    if cut.module.lane.name != "python":
        return lambda module: JavaScriptInstrumenter(module, marks, observe)
    loose = cut.entry is None or not cut.entry.is_unit
    return lambda module: PythonInstrumenter(module, marks, observe, loose)


def verbatim(cut: Cut) -> str:
    """The cut's definitions with no hooks, as a test that imports them would get them."""
    return (_Python if cut.module.lane.name == "python" else _JavaScript)(cut, Verbatim).program(())


def parameter_key(parameter: Parameter, position: int) -> str:
    return parameter.name or f"argument{position + 1}"


def results_of(cut: Cut) -> list[str]:
    """The variables through which statements that run alone affect the rest of their function."""
    span = cut.scope.span
    variables = dict.fromkeys(node.variable for node in cut.nodes if isinstance(node, Name) and node.variable)
    return [
        each.name
        for each in variables
        if cut.scope.form == "statements"
        and each.definitions
        and each.definitions[0].source not in ("import", "declaration")
        and each.holder.start <= span.start
        and span.end <= each.holder.end
        and (each.is_top_level or any(not span.start <= use.start < span.end for use in each.uses))
    ]


class _Writer:
    def __init__(self, cut: Cut, make: Callable[[Module], Instrumenter]) -> None:
        self.cut = cut
        self._make = make

    def code(self, module: Module, start: int, end: int) -> str:
        instrumenter = self._make(module)
        instrumenter.renames = self.cut.renames
        return instrumenter.text(start, end)

    def of(self, node: Node) -> str:
        return self.code(node.module, node.start, node.end)

    def own_code(self) -> str:
        return self.code(self.cut.module, self.cut.scope.span.start, self.cut.scope.span.end)

    def yields(self) -> bool:
        span = self.cut.scope.span
        emits = (node for node in self.cut.nodes if isinstance(node, Emit) and node.is_yield)
        return any(node.scope.start < span.start for node in emits)

    def given(self) -> list[str]:
        return [name for name in self.cut.given if name not in self.cut.definitions]


class _Python(_Writer):
    def program(self, results: Sequence[str]) -> str:
        cut = self.cut
        parts = [
            *map(_python_import, cut.imports),
            *(f"{name} = __argument__({name!r})" for name in self.given()),
            *(self._definition(name, node) for name, node in cut.definitions.items()),
            *(self._class(owner, members) for owner, members in cut.classes.items()),
            self._entry(cut.entry) if cut.entry else self._alone(results),
        ]
        return "\n".join(parts) + "\n"

    def _definition(self, name: str, node: Node) -> str:
        if isinstance(node, Function) and not node.is_lambda:
            return f"if True:\n{self._function(node, ' ')}"
        return f"{name} = ({self.of(node)})"

    def _function(self, function: Function, margin: str) -> str:
        indent = indent_at(function.module.source, function.start)
        decorators = [each.text for each in function.decorators if KEPT_DECORATORS.match(each.text)]
        if function.role == "getter":
            decorators = ["property"]
        lines = [*(f"{indent}@{each}" for each in decorators), indent + self.of(function)]
        return textwrap.indent("\n".join(lines), margin)

    def _class(self, owner: Class | None, members: list[Function | Member]) -> str:
        lines = [f"class {owner.name if owner else '__Loose__'}(__Instance__):"]
        for member in members:
            if isinstance(member, Function) and not member.is_lambda:
                lines += [" if True:", self._function(member, "  ")]
            elif value := member if isinstance(member, Function) else member.value:
                lines.append(f" {member.name or '_'} = ({self.of(value)})")
        return "\n".join(lines)

    def _entry(self, entry: Function) -> str:
        callee = function_name(entry)
        if entry.owner:
            owner, name = entry.owner.name, entry.name
            name = f"_{owner.lstrip('_')}{name}" if name.startswith("__") and not name.endswith("__") else name
            callee = f"vars({owner})[{name!r}].__get__(self, {owner})"
        if entry.role == "getter":
            return f"def __main__(): return {callee}"
        positional, named = split_parameters(entry, self.cut.parameters)
        arguments = [f"{'*' * bool(each.gathers)}__argument__({each.name!r})" for each in positional]
        arguments.append(f"**__named__({', '.join(repr(each.name) for each in named)})")
        return f"def __main__(): return {callee}({', '.join(arguments)})"

    def _alone(self, results: Sequence[str]) -> str:
        cut, span = self.cut, self.cut.scope.span
        annotated = {each.target.text for each in cut.nodes if isinstance(each, Assign) and each.type}
        outer = (each for each in cut.nodes if isinstance(each, Name) and each.variable)
        names = {each.id for each in outer if each.variable and each.variable.holder.start < span.start} - annotated
        code = self.own_code()
        code = f"return ({code})" if cut.scope.form == "expression" else code
        lines = [
            _python_header(code),
            f" global {', '.join(sorted(names | {'__main__'}))}",
            " for __once__ in (0,):",  # For a `continue` or `break` of the loop around it.
            textwrap.indent(indent_at(cut.module.source, span.start) + code, "  "),
            f" {'yield' if self.yields() else 'return'} [{', '.join(results)}]",
        ]
        return "\n".join(lines)


def split_parameters(function: Function, given: Sequence[Parameter]) -> tuple[list[Parameter], list[Parameter]]:
    """A Python function's parameters that are passed by position, and those that are passed by name."""
    positional: list[Parameter] = []
    named: list[Parameter] = []
    for each in given:
        follows_star = re.search(rb"\*\s*,", function.module.source[function.start : each.start])
        if not (
            named or each.default or follows_star or each.gathers == "named" or any(one.gathers for one in positional)
        ):
            positional.append(each)
        elif not each.gathers:
            named.append(each)
    return positional, named


def _python_header(code: str) -> str:
    return "async def __main__():" if re.search(r"\b(await|async) ", code) else "def __main__():"


def _python_import(node: Import) -> str:
    if node.member:
        return f"from {node.source} import {node.member} as {node.local}"
    return f"import {node.source} as {node.local}"


class _JavaScript(_Writer):
    def program(self, results: Sequence[str]) -> str:
        cut = self.cut
        parts = [
            *map(_javascript_import, cut.imports),
            *(f"var {name} = __argument__({json.dumps(name)});" for name in self.given()),
            *(f"var {name} = ({self.of(node)}\n);" for name, node in cut.definitions.items()),
            *(self._class(owner, members, place) for place, (owner, members) in enumerate(cut.classes.items())),
            self._entry(cut.entry) if cut.entry else self._alone(results),
        ]
        return "\n".join(parts)

    def _class(self, owner: Class | None, members: list[Function | Member], place: int) -> str:
        name = owner.name if owner and owner.name else f"__Loose{place}__"
        body = [self._member(each, owner in self.cut.constructed) for each in members]
        return f"var {name} = class {name} {{\n" + "\n".join(body) + f"\n}}; __adopt__({name});"

    def _member(self, member: Function | Member, is_constructed: bool) -> str:
        name = json.dumps(member.name)
        if isinstance(member, Member):
            value = self.of(member.value) if member.value else "undefined"
            return f"{name} = ({value});" if is_constructed else f"get {name}() {{ return ({value}); }}"
        if syntax_at(member.module, member.start, member.end).type != "method_definition":
            return f"get {name}() {{ return ({self.of(member)}\n); }}"
        text = self.of(member)
        if member.role == "constructor" and not is_constructed:
            text = re.sub(r"\b(?:private|protected|public|readonly)\s+(?=[\w$])", "", text)
            return text.replace("constructor", "__construct__", 1)
        # A static method is found on the class as well as on `this`, and the class takes its members from there.
        return re.sub(r"\A(\s*(?:(?:private|protected|public)\s+)?)static\s", r"\1", text)

    def _entry(self, entry: Function) -> str:
        callee = function_name(entry)
        if is_method(entry):
            name = "__construct__" if entry.role == "constructor" else entry.name
            callee = f"__argument__('this')[{json.dumps(name)}]"
        if entry.role == "getter":
            return f"var __main__ = () => {callee};"
        arguments = [
            f"{'...' * bool(each.gathers)}__argument__({json.dumps(parameter_key(each, position))})"
            for position, each in enumerate(self.cut.parameters)
        ]
        return f"var __main__ = () => {callee}.call({', '.join(['__argument__(`this`)', *arguments])});"

    def _alone(self, results: Sequence[str]) -> str:
        code = self.own_code()
        code = (
            f"return ({code})" if self.cut.scope.form == "expression" else re.sub(r"\Aexport\s+(default\s)?", "", code)
        )
        star, result = ("*", "yield") if self.yields() else ("", "return")
        body = f"do {{\n{code}\n;{result} [{', '.join(results)}];\n}} while (false);"
        return f"var __main__ = () => (async function{star} () {{ {body} }}).call(__argument__('this'));"


def _javascript_import(node: Import) -> str:
    full_name = "lodash" if node.local == "_" else node.module.import_names.get(node.local, node.source)
    package, _, member = full_name.partition(".")
    arguments = ", ".join(map(json.dumps, (package.partition("/")[0], member, node.local)))
    return f"var {node.local} = __library__({arguments});"
