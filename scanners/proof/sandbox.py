"""Runs a stranger's code as WebAssembly with no host imports, under limits on fuel and memory."""

import atexit
import json
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import wasmtime
from wasmtime import component

from scanners.proof import engines

MEMORY_BYTES = 256 << 20
_LONGEST_ANSWER = 8 << 20
_AS_TYPESCRIPT, _AS_TSX, _STRIP_TYPES = 1, 2, 256  # Flags of the transform.
_T = TypeVar("_T")


class Stopped(Exception):
    """The sandbox gave no answer. The message says why, as in "it ran out of fuel"."""


class OutOfFuel(Stopped):
    pass


class Overflowed(Stopped):
    pass


class BudgetSpent(Exception):
    """The allowance is used up, so no further run can start."""


class Unloadable(Exception):
    """The built engines are damaged, or are not this machine's."""


@dataclass
class Budget:
    """Fuel that may still be burnt. A unit is about one WebAssembly instruction, so spending repeats exactly."""

    fuel: int


class Sandbox:
    """One interpreter. It keeps its state between runs, and is of no more use once it has raised `Stopped`."""

    def __init__(self, budget: Budget) -> None:
        self._budget = budget
        self._store = wasmtime.Store(engines.runtime())
        self._store.set_limits(memory_size=MEMORY_BYTES)
        self._store.set_fuel(10**9)  # For starting up, which runs nothing of the stranger's.

    def run(self, source: str, fuel: int) -> str:
        """Runs the source and returns the text that it left in the global `answer`."""
        raise NotImplementedError

    def close(self) -> None:
        self._store.close()

    def _metered(self, work: Callable[[], _T], fuel: int) -> _T:
        granted = min(fuel, self._budget.fuel)
        if granted <= 0:
            raise BudgetSpent
        self._store.set_fuel(granted)
        try:
            return work()
        except (wasmtime.Trap, wasmtime.WasmtimeError) as trap:
            if self._store.get_fuel() > 0:
                exhausted = "stack exhausted" in str(trap)
                raise (
                    Overflowed("it overflowed the stack") if exhausted else Stopped("the sandbox refused it")
                ) from None
            raise (BudgetSpent() if granted < fuel else OutOfFuel("it ran out of fuel")) from None
        finally:
            self._budget.fuel -= granted - self._store.get_fuel()


class PythonSandbox(Sandbox):
    def __init__(self, home: Path, budget: Budget) -> None:
        super().__init__(budget)
        instance = component.Linker(engines.runtime()).instantiate(self._store, _load(home / engines.PYTHON))
        self._run: Any = instance.get_func(self._store, "run")

    def run(self, source: str, fuel: int) -> str:
        def work() -> str:
            answer: str = self._run(self._store, source)
            self._run.post_return(self._store)
            return answer

        return _checked(self._metered(work, fuel))


class _ModuleSandbox(Sandbox):
    def __init__(self, home: Path, name: str, budget: Budget) -> None:
        super().__init__(budget)
        module = _load(home / name)
        no_host = wasmtime.Instance(self._store, _load(home / engines.NO_HOST), []).exports(self._store)
        instance = wasmtime.Instance(self._store, module, [no_host[each.name] for each in module.imports])
        self._exports: Any = instance.exports(self._store)

    def _call(self, name: str, *arguments: int) -> int:
        result: int = self._exports[name](self._store, *arguments)
        return result

    def _write(self, allocator: str, data: bytes) -> tuple[int, int]:
        address = self._call(allocator, len(data))
        if address <= 0:
            raise Stopped("it ran out of memory")
        self._exports["memory"].write(self._store, data, address)
        return address, len(data)

    def _read(self, address: int, length: int) -> bytes:
        if not 0 <= length <= _LONGEST_ANSWER:
            raise Stopped("its answer was too long")
        return bytes(self._exports["memory"].read(self._store, address, address + length))


class JavaScriptSandbox(_ModuleSandbox):
    def __init__(self, home: Path, budget: Budget) -> None:
        super().__init__(home, engines.QUICKJS, budget)

    def run(self, source: str, fuel: int) -> str:
        def work() -> str:
            failure = "answer = '!' + error.name + ': ' + error.message"
            self._evaluate(f"var answer = ''; try {{ (0, eval)({json.dumps(source)}) }} catch (error) {{ {failure} }}")
            self._call("execute_pending_jobs")
            if self._call("get_string", self._evaluate("String(typeof answer === 'function' ? answer() : answer)")):
                raise Stopped("its answer was not text")
            return self._read(self._call("qjs_last_ptr"), self._call("qjs_last_len")).decode(errors="replace")

        return _checked(self._metered(work, fuel))

    def _evaluate(self, source: str) -> int:
        slot, _ = self._write("qjs_alloc", bytes(4))
        if self._call("eval_code", *self._write("qjs_alloc", source.encode()), slot):
            raise Stopped("the interpreter gave up")
        return int.from_bytes(self._read(slot, 4), "little", signed=True)


class TypeStripper(_ModuleSandbox):
    """Turns TypeScript and JSX into JavaScript. It parses a stranger's text, so it is sandboxed too."""

    def __init__(self, home: Path, budget: Budget) -> None:
        super().__init__(home, engines.TRANSFORM, budget)

    def run(self, source: str, fuel: int) -> str:
        def work() -> str:
            text = self._write("qjst_alloc", source.encode())
            for name, dialect in ((b"cut.tsx", _AS_TSX), (b"cut.ts", _AS_TYPESCRIPT)):
                status = self._call("qjst_transform", *self._write("qjst_alloc", name), *text, dialect | _STRIP_TYPES)
                if status == 0:
                    result = self._read(self._call("qjst_result_ptr"), self._call("qjst_result_len"))
                    return re.sub(r"\A(?:import .*\n)+", "", result.decode(errors="replace"))
                if status == 1:  # Unchanged.
                    return source
            raise Stopped("it does not compile by itself")

        return self._metered(work, fuel)


def _checked(answer: str) -> str:
    if len(answer) > _LONGEST_ANSWER:
        raise Stopped("its answer was too long")
    if answer.startswith("!"):
        raise Stopped(f"it raised {answer[1:200]}")
    return answer


@cache
def _load(file: Path) -> Any:
    kind = component.Component if file.name == engines.PYTHON else wasmtime.Module
    try:
        loaded = kind.deserialize_file(engines.runtime(), str(file))
    except wasmtime.WasmtimeError as error:
        raise Unloadable(f"the engines cannot be loaded; delete {file.parent} and build them again") from error
    atexit.register(loaded.close)
    return loaded
