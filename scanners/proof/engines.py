"""Builds the WebAssembly engines once and finds them again. `python -m scanners.proof.engines [DIR]` builds them.

The built files are native code that wasmtime trusts, so their folder must be the operator's, never a repository's.
"""

import atexit
import hashlib
import os
import platform
import subprocess
import sys
import tempfile
from functools import cache
from importlib import metadata
from pathlib import Path
from typing import TYPE_CHECKING

from scanners.options import user_cache

if TYPE_CHECKING:
    import wasmtime

PYTHON, QUICKJS, TRANSFORM, NO_HOST = "python.cwasm", "quickjs.cwasm", "transform.cwasm", "no-host.cwasm"
_FORMAT = 1
_STACK_BYTES = 1 << 20

# The sandbox has no files, so only what is imported while it is built can be imported in it.
PYTHON_MODULES = (
    *("abc", "array", "base64", "bisect", "calendar", "collections", "collections.abc", "contextlib", "copy", "csv"),
    *("dataclasses", "datetime", "decimal", "difflib", "enum", "fnmatch", "fractions", "functools", "graphlib"),
    *("hashlib", "heapq", "html", "io", "itertools", "json", "math", "ntpath", "numbers", "operator", "os.path"),
    *("pathlib", "posixpath", "random", "re", "statistics", "string", "struct", "textwrap", "types", "typing"),
    *("unicodedata", "urllib.parse", "weakref"),
)
_WORLD = "package complexity:proof; world sandbox { export run: func(source: string) -> string; }"
_GUEST = f"""
import wit_world, marshal, inspect, annotationlib, _strptime, encodings.ascii, encodings.latin_1
import {", ".join(PYTHON_MODULES)}
scope = {{"__name__": "sandbox"}}
class WitWorld(wit_world.WitWorld):
    def run(self, source):
        try:
            exec(source, scope)
            return scope.pop("answer", "")
        except BaseException as error:
            return "!" + type(error).__name__ + ": " + ascii(str(error))
"""
# Everything that QuickJS and the TypeScript transform import. None of it leads out of WebAssembly.
_NO_HOST = """(module
  (func (export "random_get") (param i32 i32) (result i32) i32.const 0)
  (func (export "clock_time_get") (param i32 i64 i32) (result i32) i32.const 0)
  (func (export "host_interrupt") (result i32) i32.const 0)
  (func (export "host_module_normalize") (param i32 i32 i32 i32 i32) (result i32) i32.const 0)
  (func (export "host_module_load") (param i32 i32 i32) (result i32) i32.const 0)
  (func (export "host_call") (param i32 i32 i32 i32 i32) (result i32) unreachable)
  (func (export "environ_get") (param i32 i32) (result i32) unreachable)
  (func (export "environ_sizes_get") (param i32 i32) (result i32) unreachable)
  (func (export "fd_close") (param i32) (result i32) unreachable)
  (func (export "fd_fdstat_get") (param i32 i32) (result i32) unreachable)
  (func (export "fd_seek") (param i32 i64 i32 i32) (result i32) unreachable)
  (func (export "fd_write") (param i32 i32 i32 i32) (result i32) unreachable)
  (func (export "proc_exit") (param i32) unreachable))"""


class BuildError(Exception):
    """The engines could not be built. The message says why."""


def folder(engine_dir: str | None = None) -> Path:
    """Where this version's engines are, or will be once built."""
    return Path(engine_dir or user_cache()).absolute() / f"engines-{_version()}"


def ready(engine_dir: str | None = None) -> bool:
    return all((folder(engine_dir) / name).is_file() for name in (PYTHON, QUICKJS, TRANSFORM, NO_HOST))


def build(engine_dir: str | None = None) -> Path:
    """Builds the engines unless they are ready: about half a minute, in a child process. Raises `BuildError`."""
    home = folder(engine_dir)
    if ready(engine_dir):
        return home
    try:
        home.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=home) as scratch:
            _run_child("from scanners.proof.engines import _compile; _compile()", scratch)
            for built in Path(scratch).glob("*.cwasm"):
                built.replace(home / built.name)  # Atomic, so that two builds at once do no harm.
    except OSError as error:
        raise BuildError(f"cannot write the proof engines to {home}: {error.strerror}") from error
    return home


@cache
def runtime() -> "wasmtime.Engine":
    import wasmtime

    config = wasmtime.Config()
    config.consume_fuel = True
    config.max_wasm_stack = _STACK_BYTES
    config.cranelift_nan_canonicalization = True
    # Naming the target turns off this processor's extras, so an image built on one machine runs on another.
    if sys.platform == "linux" and platform.machine() in ("x86_64", "aarch64"):
        config.target = f"{platform.machine()}-unknown-linux-gnu"
    engine = wasmtime.Engine(config)
    atexit.register(engine.close)  # Left to the collector, it would outlive the library that frees it.
    return engine


@cache
def _version() -> str:
    packages = [metadata.version(name) for name in ("wasmtime", "componentize-py", "quickjs-rs")]
    parts = [str(_FORMAT), sys.platform, platform.machine(), _GUEST, _NO_HOST, *packages]
    return hashlib.sha256("\0".join(parts).encode()).hexdigest()[:12]


def _run_child(code: str, scratch: str, *arguments: str) -> None:
    # The compiler starts threads, which a process that forks later must not have.
    environment = {**os.environ, "PYTHONPATH": str(Path(__file__).parents[2])}
    command = [sys.executable, "-P", "-c", code, *arguments]
    done = subprocess.run(command, cwd=scratch, env=environment, capture_output=True, text=True, check=False)
    if done.returncode:
        cause = done.stderr.strip().rpartition("\n")[2] or f"exit status {done.returncode}"
        raise BuildError(f"building the proof engines failed: {cause}")


def _compile() -> None:
    """Writes the four engine files into the current folder."""
    from wasmtime import Module
    from wasmtime.component import Component

    Path("world.wit").write_text(_WORLD)
    Path("guest.py").write_text(_GUEST)
    arguments = ("-d", "world.wit", "-w", "sandbox", "componentize", "--stub-wasi", "guest", "-o", "python.wasm")
    _run_child("import componentize_py; componentize_py.script()", ".", *arguments)
    Path(PYTHON).write_bytes(Component.from_file(runtime(), "python.wasm").serialize())
    for name, file in ((QUICKJS, "_guest.wasm"), (TRANSFORM, "_transform.wasm")):
        wasm = str(metadata.distribution("quickjs-rs").locate_file(f"quickjs_rs/{file}"))
        Path(name).write_bytes(Module.from_file(runtime(), wasm).serialize())
    Path(NO_HOST).write_bytes(Module(runtime(), _NO_HOST).serialize())


if __name__ == "__main__":
    try:
        print(f"Proof engines: {build(*sys.argv[1:2])}")
    except BuildError as failure:
        sys.exit(str(failure))
