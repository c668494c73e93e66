"""Runs a generated test in the sandbox, on the code as it is or as patched."""

import json
import logging
import re
from contextlib import closing
from pathlib import Path
from typing import Literal

from scanners.proof.cut import Cut
from scanners.proof.program import verbatim
from scanners.proof.runner import SMALL_FUEL, guest_source
from scanners.proof.sandbox import (
    Budget,
    BudgetSpent,
    JavaScriptSandbox,
    OutOfFuel,
    Overflowed,
    PythonSandbox,
    Stopped,
    TypeStripper,
)

Outcome = Literal["passed", "failed", "endless", "broken"]

_FUEL = 2_500_000_000
_log = logging.getLogger(__name__)


def rehearse(test: str, cut: Cut, home: Path, budget: Budget) -> Outcome:
    try:
        answer = (_in_python if cut.module.lane.name == "python" else _in_javascript)(test, cut, home, budget)
    except (OutOfFuel, Overflowed):
        return "endless"
    except (Stopped, BudgetSpent) as error:
        answer = repr(error)
    _log.debug("a test of %s: %s", cut.module.path, answer)
    return "passed" if answer == "passed" else "failed" if answer == "failed" else "broken"


def _in_python(test: str, cut: Cut, home: Path, budget: Budget) -> str:
    test = re.sub(r"(?m)^(?:import \S+ as (\w+_module)|(\w+_module) = import_module.*)$", r"\1\2 = __module__", test)
    with closing(PythonSandbox(home, budget)) as sandbox:
        return sandbox.run(f"{guest_source('rehearsal.py')}\nanswer = rehearse({verbatim(cut)!r}, {test!r})", _FUEL)


def _in_javascript(test: str, cut: Cut, home: Path, budget: Budget) -> str:
    with closing(TypeStripper(home, budget)) as stripper:
        program = stripper.run(verbatim(cut), SMALL_FUEL)
    own = [*cut.definitions, *(each.name for each in cut.classes if each)]
    default = cut.module.exports.get("default")
    exported = [
        *own,
        *(f"default: {each}" for each in own if default and each in (default.text, getattr(default, "name", ""))),
    ]
    imports = [(each.local, each.source, each.member or "default") for each in cut.module.imports]
    test = re.sub(r"await import\([^)]*\)", "await __module__()", re.sub(r"(?m)^import .*", "", test))
    arguments = ", ".join(map(json.dumps, (f"{program}\nreturn {{ {', '.join(exported)} }};", imports, test)))
    with closing(JavaScriptSandbox(home, budget)) as sandbox:
        return sandbox.run(f"{guest_source('rehearsal.js')}\nanswer = rehearse({arguments});", _FUEL // 4)
