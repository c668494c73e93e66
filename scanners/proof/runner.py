"""Runs one program in a sandbox, again and again on different input."""

import json
import re
from dataclasses import dataclass, field, replace
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

from scanners.proof.cut import PYTHON_PACKAGES
from scanners.proof.program import Program
from scanners.proof.sandbox import Budget, JavaScriptSandbox, PythonSandbox, Sandbox, Stopped, TypeStripper
from scanners.proof.shapes import Choice, Shapes, Sighting

SMALL_FUEL = 400_000_000
LARGE_FUEL = 6_000_000_000
_PYTHON_PARTS = ("world", "table", "inputs", "meter", "trial")
_JAVASCRIPT_PARTS = ("world", "table", "inputs", "meter", "library", "trial")
_FIRST_STEPS = 200  # Branches taken. Probes are slow, and can keep a loop going that real values would end.
_MOST_LESSONS = 12  # Runs in a row that may each reveal one more level of the input's shape.
_MOST_SIGHTINGS = 3000


@dataclass(frozen=True)
class Trial:
    """One input."""

    n: int
    keys: str = "matching"  # Or "disjoint", "tied", "random".
    links: str = "pairs"  # What a record refers to. Or "tree", "chain", "diamond", "self", "ring", "lasso".
    choices: tuple[Choice, ...] = ()
    seed: int = 0
    paging: str | None = None  # Stubs answer as a table: from an "inclusive" or "strict" cursor, or rows "pending".
    most_hits: int = 300_000

    @property
    def walking(self) -> bool:
        return self.links not in ("pairs", "tree")


@dataclass(frozen=True)
class Reply:
    failure: str = ""  # Why the sandbox gave no answer.
    error: str = ""  # The type of what the code raised.
    message: str = ""  # For the debug log alone.
    stopped: str = ""  # The limit that it reached: "work", "hits", "depth" or "tests".
    fuel: int = 0
    work: int = 0
    hits: int = 0  # How often the flagged code ran.
    depth: int = 0
    repeats: int = 0  # How often it gave what it gave before.
    generated: int = 0
    page_size: int = 0
    rows_read: int = 0
    made_subject: bool = False
    result: str = ""  # Its result, its changes to its input and its calls to stubs.
    branches: frozenset[int] = frozenset()
    seen: tuple[Sighting, ...] = ()
    stubs: tuple[str, ...] = ()

    @property
    def ended(self) -> bool:
        return not (self.failure or self.stopped)


@dataclass
class Runner:
    home: Path
    budget: Budget
    is_python: bool
    program: Program
    shapes: Shapes
    _sandbox: Sandbox | None = None
    _loads: list[str] = field(default_factory=list)

    def prepare(self) -> None:
        """Compiles the program. Raises `Stopped` if it cannot be."""
        for name, source in (("observed", self.program.observed), ("plain", self.program.plain)):
            if self.is_python:
                self._loads.append(f"trial.load({name!r}, {source!r})")
                continue
            stripper = TypeStripper(self.home, self.budget)
            try:
                script = stripper.run(source, SMALL_FUEL)
            finally:
                stripper.close()
            names = sorted(set(re.findall(r"(?<![\w$])[^\W\d][\w$]*|\$[\w$]*", script)))
            self._loads.append(f"__load__({json.dumps(name)}, {json.dumps(script)}, {json.dumps(names)})")
        self._started()

    def unstarted(self) -> "Runner":
        """Another runner that makes the same input."""
        return Runner(self.home, self.budget, self.is_python, self.program, self.shapes)

    def explore(self, trial: Trial, fuel: int = SMALL_FUEL) -> Reply:
        """Runs with probes until the code shows nothing new about its input."""
        reply, steps = Reply(), _FIRST_STEPS if fuel == SMALL_FUEL else 10**7
        for _ in range(_MOST_LESSONS):
            earlier, reply = reply, self._run(trial, "observed", fuel, steps=steps)
            if reply.failure and earlier.stopped == "tests":
                return earlier
            if not self.shapes.learn(reply.seen):
                if reply.stopped != "tests" or steps > _FIRST_STEPS:
                    break
                steps *= 8
        return reply

    def measure(self, trial: Trial, fuel: int = SMALL_FUEL, compare: bool = False) -> Reply:
        """Runs on plain data."""
        return self._run(trial, "plain", fuel, compare=compare)

    def close(self) -> None:
        if self._sandbox:
            self._sandbox.close()
        self._sandbox = None

    def _run(self, trial: Trial, program: str, fuel: int, steps: int = 0, compare: bool = False) -> Reply:
        request = {
            **{name: getattr(trial, name) for name in ("n", "keys", "links", "seed", "paging")},
            "shapes": self.shapes.made_with(trial.choices, varied=trial.keys == "random"),
            "program": program,
            "plain": program == "plain",
            "compare": compare,
            "limits": {
                "work": 10**9 if fuel > SMALL_FUEL else 60_000 if program == "observed" else 400_000,
                "hits": trial.most_hits,
                "depth": 100,
                "tests": steps,
            },
        }
        text = json.dumps(request)
        try:
            source = f"answer = trial.run({text!r})" if self.is_python else f"answer = __run__({text})"
            sandbox = self._started()
            before = self.budget.fuel
            reply = _reply(sandbox.run(source, fuel))
            return replace(reply, fuel=before - self.budget.fuel)
        except Stopped as stop:
            self.close()
            return Reply(failure=str(stop))

    def _started(self) -> Sandbox:
        if self._sandbox is None:
            sandbox = self._sandbox = (PythonSandbox if self.is_python else JavaScriptSandbox)(self.home, self.budget)
            for source in (_python_guest(self.home) if self.is_python else _javascript_guest(), *self._loads):
                sandbox.run(source, LARGE_FUEL)
        return self._sandbox


def _reply(answer: str) -> Reply:
    """The scanned code could have written the answer, so every part is forced to its type."""
    try:
        data: dict[str, Any] = json.loads(answer)
        counts: dict[str, Any] = {
            name: min(max(0, int(data[name])), 10**12)
            for name in ("work", "hits", "depth", "repeats", "generated", "page_size", "rows_read")
        }
        error, _, message = str(data["error"]).partition(": ")
        seen = [each for each in data["seen"][:_MOST_SIGHTINGS] if not isinstance(each[2], list | dict)]
        return Reply(
            error=re.sub(r"[^\w ]", "", error)[:60],
            message=message[:200],
            stopped=str(data["stopped"]),
            made_subject=bool(data["made_subject"]),
            result=str(data.get("result", "")),
            branches=frozenset(map(int, data["branches"])),
            seen=tuple((str(key)[:200], str(use), detail) for key, use, detail in seen),
            stubs=tuple(re.sub(r"[^\w.$]", "", name).strip(".")[:60] for name in data["stubs"]),
            **counts,
        )
    except (ValueError, TypeError, LookupError, AttributeError, OverflowError, RecursionError):
        raise Stopped("its answer could not be read") from None


def guest_source(name: str) -> str:
    return (files("scanners.proof") / "guest" / name).read_text(encoding="utf-8")


@cache
def _javascript_guest() -> str:
    return "(() => {\n" + "".join(guest_source(f"{name}.js") for name in _JAVASCRIPT_PARTS) + "\n})()"


@cache
def _python_guest(home: Path) -> str:
    """Source that installs the guest's modules. They are compiled once, in a sandbox of their own."""
    sources = {f"scanners.proof.guest.{name}": guest_source(f"{name}.py") for name in _PYTHON_PARTS}
    compiler = PythonSandbox(home, Budget(LARGE_FUEL))
    code = f"{{name: compile(source, name, 'exec') for name, source in {sources!r}.items()}}"
    compiled = compiler.run(
        f"import base64, marshal; answer = base64.b64encode(marshal.dumps({code})).decode()", LARGE_FUEL
    )
    compiler.close()
    return f"""
import base64, marshal, sys, types
for name in ("scanners", "scanners.proof", "scanners.proof.guest"):
    sys.modules[name] = types.ModuleType(name)
for name, code in marshal.loads(base64.b64decode({compiled!r})).items():
    trial = sys.modules[name] = types.ModuleType(name)
    exec(code, vars(trial))
trial.install({sorted(PYTHON_PACKAGES)!r})
"""
