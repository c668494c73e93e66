"""Converts ordinary argument values without Pydantic, which Typer would load at a cost of more than a small check.

A Typer that no longer looks at `_runtime_param` is merely slower.
"""

from enum import EnumType
from pathlib import Path
from typing import Any

import typer


def convert_plainly(command: Any, context: Any) -> None:
    """For a command whose paths and strings have no constraints."""
    for parameter in command.get_params(context):  # --help among them.
        parameter._runtime_param = _PlainValue()


def convert_choices(command: Any, context: Any) -> None:
    """For any command, since Pydantic's refusal of a choice starts with "Value error"."""
    for parameter in command.get_params(context):
        if isinstance(parameter.type_descriptor.annotation, EnumType):
            parameter._runtime_param = _PlainValue()


class _PlainValue:
    def coerce(self, value: Any, param: Any, ctx: Any) -> Any:
        kind, limits = param.type_descriptor.annotation, param.type_descriptor.parameter_info
        if value is None:
            return None
        if kind in (str, Path) or (isinstance(kind, EnumType) and value in list(kind)):
            return kind(value)
        if isinstance(kind, EnumType):
            choices = ", ".join(map(str, kind))
            raise typer.BadParameter(f"{value!r} is not one of {choices}.", ctx=ctx, param=param)
        if kind is int and value in map(str, range(limits.min or 0, limits.max or 0)):
            return int(value)
        param._runtime_param = None  # Typer judges the rest, and words the error.
        return param.get_runtime_param().coerce(value, param=param, ctx=ctx)
