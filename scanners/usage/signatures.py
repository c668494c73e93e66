"""Writes a function's parameters and result in the form that `lanes.serving` describes."""

from scanners.index.patterns import chain
from scanners.lanes.module import Module
from scanners.lanes.tree import Function, Node, Parameter, Pattern, TypeRef


def signature(parameter: Parameter, aliased: tuple[Node, ...] = ()) -> str:
    declared, target = parameter.type, parameter.target
    marks = (*parameter.decorators, *(declared.notes if declared else ()), *aliased)
    keys = (str(step) for step, _ in target.parts) if isinstance(target, Pattern) else ()
    name = "*" * bool(parameter.gathers) + (parameter.name or f"{{{', '.join(keys)}}}")
    written = " ".join([str(parameter.scope.parameters.index(parameter)), *(f"@{chain(each)}" for each in marks), name])
    written += f": {type_name(declared, parameter.module)}" if declared else ""
    return written + (f" = {chain(parameter.default)}" if parameter.default else "")


def signatures(function: Function) -> str:
    return "; ".join(map(signature, function.parameters))


def type_name(declared: TypeRef | None, module: Module) -> str:
    if declared is None:
        return ""
    root, dot, rest = declared.name.partition(".")
    arguments = ", ".join(type_name(each, module) for each in declared.args)
    return module.import_names.get(root, root) + dot + rest + (f"<{arguments}>" if arguments else "")
