"""Runs the loaded program on one request, and reports what happened."""

import builtins
import contextlib
import datetime
import json
import os
import random
import re
import sys
import types
from collections import deque
from typing import Any

from scanners.proof.guest import meter as hooks
from scanners.proof.guest.inputs import Made, Open, Stub, make
from scanners.proof.guest.meter import Stop, meter
from scanners.proof.guest.table import table
from scanners.proof.guest.world import world

_HOOKS = (
    *(
        "hit",
        "descend",
        "done",
        "repeated",
        "generated",
        "step",
        "each",
        "rounds",
        "copied",
        "added",
        "shifted",
        "Scanned",
    ),
    *("costed", "subject", "branch", "peek", "raised", "caught", "awaited", "streamed"),
)
_STUBBED_BUILTINS = {"open", "input", "super", "breakpoint", "exit", "quit", "help"}
_BUILTINS = {name: value for name, value in vars(builtins).items() if name not in _STUBBED_BUILTINS}
_BUILTINS |= {f"__{name}__": getattr(hooks, name) for name in _HOOKS}
_BUILTINS |= {"isinstance": hooks.is_instance, "print": lambda *_, **__: None}
_programs: dict[str, types.CodeType] = {}


class Names(dict[str, Any]):
    """The program's globals. A name that it does not define is an input."""

    def __missing__(self, name: str) -> Any:
        value = self[name] = _BUILTINS[name] if name in _BUILTINS else make(name, None)
        return value


class CutOut(type):
    """The type of a class that was cut out without its bases and most of its members, which become inputs."""

    def __init__(cls, name: str, *rest: Any) -> None:
        super().__init__(name, *rest)
        if name != "Instance":
            world.classes.append(cls)

    def __getattr__(cls, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return make(f".{name}", None)


class Instance(Made, metaclass=CutOut):
    def __init__(self, *_: object, **__: object) -> None:
        """Stands in for a constructor that was inherited or generated."""


def _import(name: str, _globals: Any = None, _locals: Any = None, names: Any = (), level: int = 0) -> Any:
    if level == 0 and name in sys.modules and name.partition(".")[0] in _allowed_modules:
        return sys.modules[name if names else name.partition(".")[0]]
    return _Module()


class _Module:
    def __getattr__(self, name: str) -> Any:
        return make(name, None)


def _argument(name: str) -> Any:
    return make(name, None)


def _named(*names: str) -> dict[str, Any]:
    """Keyword arguments for the parameters that are not left to their defaults."""
    given = {name: _argument(name) for name in names}
    return {name: value for name, value in given.items() if world.shape(name)["kind"] != "default"}


_allowed_modules: set[str] = set()
_BUILTINS |= {"__Instance__": Instance, "__import__": _import, "__argument__": _argument, "__named__": _named}


def load(name: str, source: str) -> str:
    _programs[name] = compile(source, "<cut>", "exec")
    return ""


def run(text: str) -> str:
    request = json.loads(text)
    world.begin(request)
    table.begin()
    meter.begin(request["limits"])
    random.seed(0)
    names, result, error = Names(__name__="sandbox"), None, ""
    names["__builtins__"] = Names(_BUILTINS)  # Class bodies look here, past the globals' own fallback.
    try:
        exec(_programs[request["program"]], names)
        result = _finish(names["__main__"]())
    except Stop:
        pass
    except BaseException as failure:
        if isinstance(failure, TypeError) and "for timedelta" in str(failure) and world.seen:
            world.see(next(reversed(world.seen))[0], "number")  # It refuses a probe without asking it anything.
        error = f"{'an error' if isinstance(failure, hooks.Raised) else type(failure).__name__}: {failure}"
    reply = {
        "error": error,
        **{name: getattr(meter, name) for name in ("stopped", "work", "hits", "depth", "repeats", "generated")},
        "made_subject": meter.made_subject,
        "branches": sorted(meter.branches),
        "seen": list(world.seen),
        "stubs": world.stub_calls,
        "page_size": world.page_size,
        "rows_read": world.rows_read,
    }
    if world.compare and not meter.stopped:
        reply["result"] = _describe([result, _changes(), world.stub_log], ())
    return json.dumps(reply)


def _finish(result: Any) -> Any:
    """Drives a coroutine or a generator to its end. Nothing that it awaits ever waits."""
    if isinstance(result, types.AsyncGeneratorType):
        result = _collect(result)
    if isinstance(result, types.CoroutineType):
        try:
            while True:
                result.send(None)
        except StopIteration as end:
            return _finish(end.value)
    return list(result) if hasattr(type(result), "__next__") else result


async def _collect(items: Any) -> list[Any]:
    return [item async for item in items]


def _changes() -> list[Any]:
    """What the code did to its input."""
    fields = {(id(owner), was[0]): was[1] for owner, was in world.originals if isinstance(was, tuple)}
    changed: list[Any] = [
        (owner._key_, owner._index_, owner)
        for owner, was in world.originals
        if not isinstance(was, tuple) and _describe(owner, ()) != _describe(was, ())
    ]
    for (key, index), owner in world.made.items():
        for name, value in vars(owner).items():
            if name not in ("_key_", "_index_", "_owner_") and fields.get((id(owner), name), fields) is not value:
                changed.append((key, index, name, value))
    return sorted(_describe(each, ()) for each in changed)


def _describe(value: Any, path: tuple[int, ...]) -> str:
    if id(value) in path or len(path) > 40:
        return "..."
    path += (id(value),)
    if isinstance(value, Open | Stub):
        return f"<{value._key_} {value._index_}>"
    if isinstance(value, dict):
        return "{" + ",".join(f"{_describe(key, path)}:{_describe(each, path)}" for key, each in value.items()) + "}"
    if isinstance(value, set | frozenset):
        return "set(" + ",".join(sorted(_describe(each, path) for each in value)) + ")"
    for kind in (list, tuple, deque, types.GeneratorType):
        if isinstance(value, kind):
            items = []
            with contextlib.suppress(Exception):
                items += [_describe(each, path) for each in value]
            return f"{kind.__name__}({','.join(items)})"
    if isinstance(value, Instance):
        return type(value).__name__ + _describe(vars(value), path)
    return re.sub(r" at 0x\w+", "", repr(value))


class _Timeless(datetime.datetime):
    @classmethod
    def now(cls, tz: datetime.tzinfo | None = None) -> "_Timeless":
        return cls(2030, 1, 1, tzinfo=tz)

    utcnow = today = now


def _no_files(*_: object, **__: object) -> Any:
    raise FileNotFoundError


def install(modules: list[str]) -> None:
    """Readies the sandbox's interpreter. Files and the clock would trap, and a trap costs the whole interpreter."""
    _allowed_modules.update(modules)
    os.stat = os.lstat = os.listdir = os.scandir = os.readlink = _no_files
    os.getcwd = lambda: "/"
    datetime.datetime = _Timeless  # type: ignore[misc]
    sys.setrecursionlimit(1500)
