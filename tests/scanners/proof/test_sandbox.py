import socket

import pytest

from scanners.proof import engines
from scanners.proof.sandbox import Budget, BudgetSpent, JavaScriptSandbox, OutOfFuel, PythonSandbox, Stopped, Unloadable

FUEL = 10**9


def answer(kind, source, budget=None):
    """What the code answered, or why it could not."""
    sandbox = kind(engines.build(), budget or Budget(FUEL))
    try:
        return sandbox.run(source, FUEL)
    except Stopped as stop:
        return f"stopped: {stop}"
    finally:
        sandbox.close()


def test_both_engines_run_code():
    assert answer(PythonSandbox, "answer = str(sum(range(5)))") == "10"
    assert answer(JavaScriptSandbox, "Promise.resolve(5).then((five) => (answer = five * 2))") == "10"


def test_python_reaches_no_file(tmp_path):
    secret, made = tmp_path / "secret", tmp_path / "made"
    secret.write_text("hunter2")
    for source in (f"answer = open({str(secret)!r}).read()", f"open({str(made)!r}, 'w')", "import os; os.listdir('/')"):
        assert answer(PythonSandbox, source).startswith("stopped")
    assert not made.exists()


def test_python_sees_no_environment(monkeypatch):
    monkeypatch.setenv("GH_SECRET", "hunter2")
    assert answer(PythonSandbox, "import os; answer = repr(dict(os.environ))") == "{}"


def test_python_reaches_no_socket():
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        for module in ("socket", "_socket"):
            source = f"import {module}; {module}.socket().connect({server.getsockname()!r})"
            assert answer(PythonSandbox, source).startswith("stopped")
        with pytest.raises(BlockingIOError):
            server.accept()


@pytest.mark.parametrize("call", ["time.time()", "time.monotonic()", "time.sleep(1)"])
def test_python_has_no_clock(call):
    assert answer(PythonSandbox, f"import time; {call}") == "stopped: the sandbox refused it"


def test_javascript_has_nothing_that_leads_out():
    names = ["require", "process", "fetch", "XMLHttpRequest", "WebSocket", "std", "os", "setTimeout", "print"]
    assert answer(JavaScriptSandbox, f"answer = {names}.filter((name) => name in globalThis).join()") == ""
    importing = "import('fs').then(() => (answer = 'loaded'), () => (answer = 'refused'))"
    assert answer(JavaScriptSandbox, importing) == "refused"


def test_the_javascript_clock_stands_still():
    source = "const first = Date.now(); for (let i = 0; i < 3e5; i++); answer = [first, Date.now()]"
    assert answer(JavaScriptSandbox, source) == "0,0"
    assert len({answer(JavaScriptSandbox, "answer = performance.now()") for _ in range(3)}) == 1


@pytest.mark.parametrize(
    ("kind", "source"),
    [
        (PythonSandbox, "while True:\n try:\n  while True: pass\n except BaseException: pass"),
        (JavaScriptSandbox, "for (;;) try { for (;;); } catch {}"),
        (JavaScriptSandbox, "const again = () => Promise.resolve().then(again); again()"),
    ],
)
def test_fuel_ends_an_endless_loop_and_cannot_be_caught(kind, source):
    with pytest.raises((OutOfFuel, Stopped)):
        kind(engines.build(), Budget(FUEL)).run(source, FUEL // 10)


@pytest.mark.parametrize(
    ("kind", "source"),
    [
        (PythonSandbox, "block = bytearray(10**9)"),
        (PythonSandbox, "def down(): return sum(down() for _ in [0])\ndown()"),
        (JavaScriptSandbox, "new ArrayBuffer(1e9)"),
        (JavaScriptSandbox, "(function down() { down(); })()"),
    ],
)
def test_memory_and_stack_are_limited(kind, source):
    assert answer(kind, source).startswith("stopped")


@pytest.mark.parametrize("kind", [PythonSandbox, JavaScriptSandbox])
def test_fuel_repeats_exactly(kind):
    budgets = [Budget(FUEL), Budget(FUEL)]
    for budget in budgets:
        answer(kind, "answer = 'a'", budget)
    assert budgets[0].fuel == budgets[1].fuel < FUEL


def test_a_spent_budget_is_told_apart_from_a_run_that_is_too_long():
    with pytest.raises(BudgetSpent):
        JavaScriptSandbox(engines.build(), Budget(10**7)).run("for (;;);", FUEL)


def test_damaged_engines_say_what_to_do(tmp_path):
    (tmp_path / engines.QUICKJS).write_bytes(b"damaged")
    with pytest.raises(Unloadable, match="build them again"):
        JavaScriptSandbox(tmp_path, Budget(FUEL))


def test_a_folder_that_cannot_be_written_is_an_error(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(engines.BuildError, match="cannot write"):
        engines.build(str(tmp_path / "file"))
