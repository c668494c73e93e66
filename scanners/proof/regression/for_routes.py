"""The failing-first test of a route: a request through its framework, at two sizes, on plain data.

Nothing can count what happens to a parsed body, so these compare processor time. The sandbox has no framework to run
them with, and they are written only for routes so plain that the count stands for them.
"""

import json
import posixpath
import re
from collections.abc import Mapping
from dataclasses import replace

from scanners.index.patterns import chain
from scanners.lanes.binding import Variable
from scanners.lanes.tree import Call, Class, Function, Loop, Member, Parameter, TypeRef
from scanners.proof.bench import Demonstration
from scanners.proof.oracle import Expectation
from scanners.proof.regression.for_pytest import PytestWriter, alias_of
from scanners.proof.regression.for_vitest import VitestWriter
from scanners.proof.regression.writer import Unwritable

_MOST_LINES = 25
_LONGEST_LINE = 240
_ESCAPED_RECORD = re.compile(r"<[^<>]*\[\] \d+>")  # As the sandbox describes an element in a result.
_LEAVES = {"str": 'f"k{i}"', "int": "i + 1", "float": "i + 1", "bool": "True"}
_PYTEST = """\
from time import process_time
{imports}


def seconds(n, monkeypatch):
    {setup}
    start = process_time()
    assert {request}.status_code < 300
    return process_time() - start


def test_{name}_scales_linearly(monkeypatch):
    small, large = (min(seconds(n, monkeypatch) for _ in range(3)) for n in {sizes})
    assert large < 12 * small  # About 6 times if linear, 36 if quadratic.
"""
_VITEST = """\
// @ts-nocheck
// Save this beside {file}.
import express from 'express';
import {{ expect, test, vi }} from 'vitest';

const range = (n) => Array.from({{ length: n }}, (_, i) => i);
async function milliseconds(n) {{
  {setup}
  const server = express().use(express.json({{ limit: '50mb' }}), router).listen(0, '127.0.0.1');
  await new Promise((ready) => server.once('listening', ready));
  const request = {request};
  const start = performance.now();
  expect((await fetch(`http://127.0.0.1:${{server.address().port}}` + {path}, request)).ok).toBe(true);
  return (server.close(), performance.now() - start);
}}

test({title}, async () => {{
  const best = async (n) => Math.min(await milliseconds(n), await milliseconds(n), await milliseconds(n));
  expect(await best({large})).toBeLessThan(12 * (await best({small}))); // About 6 times if linear, 36 if quadratic.
}}, 300_000);
"""


def route_test(shown: Demonstration, entry: Function, expected: Expectation) -> str:
    """Raises `Unwritable`."""
    evidence = shown.evidence
    # Moving a list's elements is too quick to time beside a request.
    if expected.costs != "comparisons" or evidence.trial.walking or evidence.reply.error or shown.setup.cut.classes:
        raise Unwritable
    if shown.oracle.site.is_python:
        result = shown.runner.measure(replace(evidence.trial, n=2), compare=True).result
        test = "" if _ESCAPED_RECORD.search(result) else _PythonRoute(shown, entry, expected).test()
    else:
        test = _ExpressRoute(shown, entry, expected).test()
    if not 0 < len(lines := test.splitlines()) <= _MOST_LINES or max(map(len, lines)) > _LONGEST_LINE:
        raise Unwritable
    return test


class _PythonRoute(PytestWriter):
    def test(self) -> str:
        entry, home = self.entry, self.entry.home
        if not entry.is_unit or entry.owner:
            raise Unwritable
        self._modules = {home: None}
        packages = {each.source.partition(".")[0] for each in home.imports}
        client = next(
            (
                each
                for name, each in (("flask", self._flask), ("fastapi", self._fastapi), ("django", self._django))
                if name in packages
            ),
            None,
        )
        if client is None:
            raise Unwritable
        imports, setup, request = client(f"{alias_of(home)}.{entry.name}")
        for module, name in self.outside_names():
            if module.import_names.get(name, "").partition(".")[0] not in ("flask", "fastapi", "django"):
                self._modules[module] = None
                setup.append(f"monkeypatch.setattr({alias_of(module)}, {name!r}, {self.value(name, None)})")
        rows = ["from types import SimpleNamespace as Row"] * any("Row(" in each for each in setup)
        own = [self.import_line(each) for each in self._modules]
        rows += ["from importlib import import_module"] * any("import_module(" in each for each in own)
        # A scan that the interpreter runs is some ten times slower than a built-in's, and shows on a shorter list.
        sizes = (500, 3000) if any(self.site.operation.find(Loop)) else (1500, 9000)
        heading, lines = "\n".join([*rows, "", *imports, *own]), "\n    ".join(setup)
        return _PYTEST.format(imports=heading, setup=lines, request=request, name=entry.name, sizes=sizes)

    def _flask(self, view: str) -> tuple[list[str], list[str], str]:
        read = set(self.uses["request"]["field"])
        if self.entry.parameters or len(self.entry.decorators) != 1 or not read <= {"json", "get_json"}:
            raise Unwritable
        body = self.value(".json" if "json" in read else ".get_json()", None) if read else "{}"
        setup = ["app = Flask(__name__)", f'app.post("/")({view})', f"body = {body}"]
        return ["from flask import Flask"], setup, 'app.test_client().post("/", json=body)'

    def _django(self, view: str) -> tuple[list[str], list[str], str]:
        marks = {chain(each).rpartition(".")[2] for each in self.entry.decorators}
        is_plain = (
            marks <= {"require_GET", "require_safe", "require_POST", "csrf_exempt"} and len(self.entry.parameters) == 1
        )
        if not is_plain or self.uses[self.entry.parameters[0].name]["field"] or "JsonResponse" not in self.shapes:
            raise Unwritable
        return (
            ["from django.test import RequestFactory"],
            [],
            f'{view}(RequestFactory().{"post" if "require_POST" in marks else "get"}("/"))',
        )

    def _fastapi(self, view: str) -> tuple[list[str], list[str], str]:
        if len(self.entry.decorators) != 1:
            raise Unwritable
        setup, query, bodies = ["app = FastAPI()", f'app.post("/", response_model=None)({view})'], [], []
        for each in self.entry.parameters:
            if provider := self._dependency(each):
                self._modules[provider.home] = None
                name = f"{alias_of(provider.home)}.{provider.name}"
                setup.append(f"app.dependency_overrides[{name}] = lambda: {self.value(each.name, None)}")
            elif each.type and each.type.name in _LEAVES and not each.type.notes and not isinstance(each.default, Call):
                query += [f"{each.name}=1"] * (each.default is None)
            else:
                bodies.append(self._json(each.type, each, is_listed=False))
        if len(bodies) > 1:
            raise Unwritable
        request = f'TestClient(app).post("/{"?" * bool(query)}{"&".join(query)}"{", json=body" * len(bodies)})'
        return (
            ["from fastapi import FastAPI", "from fastapi.testclient import TestClient"],
            [*setup, *(f"body = {each}" for each in bodies)],
            request,
        )

    def _dependency(self, parameter: Parameter) -> Function | None:
        names = self.site.project.names
        alias = names.global_name(parameter.module, parameter.type.name) if parameter.type else None
        written = [parameter, *(each.node for each in (alias.definitions if isinstance(alias, Variable) else ()))]
        calls = (call for each in written for call in each.find(Call) if call.name == "Depends" and call.args)
        return next(
            (found for each in calls if isinstance(found := names.symbol(each.args[0]), Function) and not found.owner),
            None,
        )

    def _json(self, ref: TypeRef | None, place: Member | Parameter, is_listed: bool, depth: int = 0) -> str:
        """A value that the declared type accepts. The outermost lists have `n` items."""
        value = place.value if isinstance(place, Member) else place.default
        if ref is None or ref.notes or isinstance(value, Call) or depth > 4:  # A validator may refuse it.
            raise Unwritable
        if ref.name in _LEAVES:
            return _LEAVES[ref.name] if is_listed else {"str": '"k"', "bool": "True"}.get(ref.name, "1")
        if ref.name in ("list", "List") and ref.args:
            item = self._json(ref.args[0], place, True, depth + 1)
            return f"[{item}]" if is_listed else f"[{item} for i in range(n)]"
        model = self.site.project.types.resolve(ref, place.module).cls
        if (
            model is None
            or model.definitions
            or self.site.project.names.ancestor_names(model) != ["pydantic.BaseModel"]
        ):
            raise Unwritable
        return (
            "{"
            + ", ".join(f'"{each.name}": {self._json(each.type, each, is_listed, depth + 1)}' for each in model.members)
            + "}"
        )

    def leaf(self, kind: str, prefix: str, index: str | None) -> str:
        if kind in ("date", "bytes"):
            raise Unwritable
        return re.sub(r"^(?:Key|Number)\((.*)\)$", r"\1", super().leaf(kind, prefix, index))

    def record(self, key: str, index: str | None) -> str:
        return self.fields(key, index, None)

    def members(self, index: str | None, size: int | None) -> str:
        return f"range({2 if size is None else size})" if index else super().members(index, size)

    def with_fields(self, base: str | Class | None, fields: Mapping[str, str], lazy: set[str]) -> str:
        if base:
            raise Unwritable
        return f"Row({', '.join(f'{name}={text}' for name, text in fields.items())})"

    def function(self, name: str, result: str, index: str | None) -> str:
        text = super().function(name, result, index)
        if index or "AsyncMock" in text:
            raise Unwritable
        return text


class _ExpressRoute(VitestWriter):
    def test(self) -> str:
        route, home = self.entry.parent, self.entry.home
        if not (isinstance(route, Call) and route.name in ("get", "post", "put", "patch") and len(route.args) == 2):
            raise Unwritable
        path, router = getattr(route.args[0], "value", None), getattr(route.receiver, "id", "")
        exported = next((name for name, node in home.exports.items() if router in (name, node.text)), None)
        made = (
            each
            for one in (home.variables[router].definitions if router in home.variables else ())
            for each in one.node.find(Call)
        )
        is_plain = any(chain(each) == "express.Router()" for each in made) and b".use(" not in home.source
        read = set(self.uses[self.entry.parameters[0].name]["field"]) if self.entry.parameters else {""}
        if not (
            is_plain and exported and isinstance(path, str) and re.fullmatch(r"[\w/.-]*", path) and read <= {"body"}
        ):
            raise Unwritable
        if read and route.name == "get":
            raise Unwritable
        body = (
            f", headers: {{ 'content-type': 'application/json' }}, body: JSON.stringify({self.value('.body', None)})"
            if read
            else ""
        )
        binding = "router" if exported == "router" else f"{exported}: router"
        setup = [*self.mocks(), f"const {{ {binding} }} = await import({self.path_to(home)});"]
        small = 1500 if self.oracle.watch == "repeated" else 5000  # Building anew is far slower than a scan.
        return _VITEST.format(
            small=small,
            large=6 * small,
            file=json.dumps(posixpath.basename(home.path)),
            setup="\n  ".join(setup),
            request=f"{{ method: '{route.name.upper()}'{body} }}",
            path=json.dumps(path),
            title=json.dumps(f"{route.name.upper()} {path} scales linearly"),
        )

    def record(self, key: str, index: str | None) -> str:
        return self.fields(key, index, None)

    def members(self, index: str | None, size: int | None) -> str:
        return f"range({2 if size is None else size})" if index else super().members(index, size)

    def with_fields(self, base: str | Class | None, fields: Mapping[str, str], lazy: set[str]) -> str:
        return f"({{ {', '.join(f'{name}: {text}' for name, text in fields.items())} }})"

    def function(self, name: str, result: str, index: str | None) -> str:
        if index:
            raise Unwritable
        return super().function(name, result, index)
