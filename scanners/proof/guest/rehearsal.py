"""Runs a generated pytest file on cut-out code, with stand-ins for pytest and for missing modules."""

import sys
import types
from typing import Any


def _run(coroutine: Any) -> Any:
    try:
        while True:
            coroutine.send(None)
    except StopIteration as end:
        return end.value


def _async_mock(side_effect: Any) -> Any:
    class Awaited:
        async def __call__(self, *given: Any, **named: Any) -> Any:
            return side_effect(*given, **named)

    return Awaited()


def rehearse(program: str, test: str) -> str:
    stand_ins: dict[str, Any] = {
        "asyncio": types.SimpleNamespace(run=_run),
        "tracemalloc": __import__("_tracemalloc"),
        "unittest.mock": types.SimpleNamespace(AsyncMock=_async_mock),
    }
    sys.modules.update(stand_ins)
    sys.setrecursionlimit(1000)
    module = types.ModuleType("under_test")
    vars(module)["__Instance__"] = object
    exec(program, vars(module))
    names: dict[str, Any] = {"__module__": module}
    exec(test, names)
    try:
        next(each for name, each in names.items() if name.startswith("test_"))(types.SimpleNamespace(setattr=setattr))
    except AssertionError:
        return "failed"
    return "passed"
