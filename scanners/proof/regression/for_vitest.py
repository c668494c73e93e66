"""The failing-first test in vitest form, for a file beside the one under test."""

import json
import posixpath
import re
import textwrap
from collections.abc import Mapping

from scanners.lanes.module import Module
from scanners.lanes.tree import Class, Function, Import
from scanners.proof.cut import is_method
from scanners.proof.program import parameter_key
from scanners.proof.regression.writer import Writer, needed

_IMPORTS = {
    "Session": "import { Session } from 'node:inspector/promises';",
    "runInNewContext": "import { runInNewContext } from 'node:vm';",
}
_HELPERS = {
    "total": "let total = 0;",
    "range": "const range = (n) => Array.from({ length: n }, (_, i) => i);",
    "once": "const once = (make, made = []) => (i) => (made[i] ??= make(i));",
    "namedIn": """const namedIn = (given, otherwise) =>
  Number(/k(\\d+)/.exec(inspect(given, { depth: 4 }))?.[1] ?? otherwise);""",
    "record": """// Counts each read of a field, and cuts an endless walk short.
const record = (fields, type = Object) =>
  new Proxy(Object.setPrototypeOf(fields, type.prototype), {
    get(target, name, self) {
      if (++total > MOST_READS) throw new RangeError('still going');
      return Reflect.get(target, name, self);
    },
  });""",
    "operations": """// Fields read, and the elements that array methods go over.
async function operations(action) {
  const names = 'includes indexOf find some filter concat slice shift unshift splice sort map flatMap reduce';
  const originals = [...names.split(' '), Symbol.iterator].map((name) => [name, Array.prototype[name]]);
  originals.forEach(({ 0: name, 1: original }) => {
    Array.prototype[name] = function (...given) {
      total += this.length;
      const step = given[0];
      if (name === 'reduce') given[0] = (sum, ...rest) => grown(sum, step(sum, ...rest));
      return Reflect.apply(original, this, given);
    };
  });
  const grown = (before, after) => ((total += before === after ? 0 : Object.keys(after ?? {}).length), after);
  total = 0;
  const failure = await Promise.resolve().then(action).then(() => null, (error) => error);
  originals.forEach(({ 0: name, 1: original }) => (Array.prototype[name] = original));
  if (FAILED) throw failure;
  return total;
}""",
    "processorTime": """// Nothing can count the copying of an object, so this takes the best of three timings.
async function processorTime(action) {
  let best = Infinity;
  for (let round = 0; round < 3; round++) {
    const start = performance.now();
    await action();
    best = Math.min(best, performance.now() - start);
  }
  return best + 1;
}""",
    "calls": """async function calls(name, action) {
  const session = new Session();
  session.connect();
  await session.post('Profiler.enable');
  await session.post('Profiler.startPreciseCoverage', { callCount: true });
  await action();
  const { result } = await session.post('Profiler.takePreciseCoverage');
  session.disconnect();
  const functions = result.flatMap((script) => script.functions).filter((each) => each.functionName === name);
  return functions.reduce((sum, each) => sum + each.ranges[0].count, 0);
}""",
    "ends": """// Whether it returns or throws an error of its own, and neither overflows the stack nor hangs.
async function ends(action) {
  try {
    await runInNewContext('action()', { action }, { timeout: 2000 });
  } catch (error) {
    return !(error instanceof RangeError || error instanceof TypeError || /TIMEOUT/.test(error.code));
  }
  return true;
}""",
}


class VitestWriter(Writer):
    nothing = "null"

    def test(self) -> str:
        title = json.dumps(self.title)
        if self.trial.paging:
            name = self.site.function.qualified_name if self.site.function else "the function"
            return self._file(
                f"test({title}, async () => {{\n"
                f"  // First store {self.stored_rows}, and call {name} here.\n"
                "  await Promise.reject(new Error('fill in the call'));\n}, 10_000);\n"
            )
        setup, action = self._imported(self.entry) if self.entry else self._copied()
        classes = [f"const {{ {each.name} }} = await import({self._path(each.home)});" for each in self.classes]
        factories = [f"const {name} = once((i) => {text});" for name, text in self.factories.values()]
        mocks = [line for line in setup if line.startswith("vi.")]
        body = "\n".join(
            [*factories, *mocks, *classes, *(line for line in setup if line not in mocks), f"return () => {action};"]
        )
        links = {
            "linked": f"const linked = (i) => [{self.successors}].filter((j) => j < {self.bound});",
            "following": "const following = (i) => linked(i)[0] ?? n;",
        }
        body = textwrap.indent("\n".join([*needed(links, body), body]), "  ")
        return self._file(
            f"async function prepared(n) {{\n{body}\n}}\n\ntest({title}, async () => {{\n  {self._assertion()}\n}});\n"
        )

    def _file(self, code: str) -> str:
        failed = "failure instanceof ReferenceError" if self.may_raise else "failure"
        most_reads = "100_000" if self.site.defect == "RC-2" else "1e9"
        helpers = [text.replace("MOST_READS", most_reads).replace("FAILED", failed) for text in needed(_HELPERS, code)]
        text = "".join([*helpers, code])
        imports = [*needed({**_IMPORTS, "inspect": "import { inspect } from 'node:util';"}, text)]
        imports.append(f"import {{ expect, test{', vi' * ('vi.' in code)} }} from 'vitest';")
        header = f"// @ts-nocheck\n// Save this beside {json.dumps(posixpath.basename(self.cut.module.path))}."
        return "\n\n".join(["\n".join([header, *imports]), *helpers, code])

    def _assertion(self) -> str:
        defect, runs = self.site.defect, self.evidence.runs
        if defect == "CX-6":
            return f"expect(await operations(await prepared({runs[-1].n}))).toBeLessThan({runs[-1].count});"
        if defect == "RC-3":
            name = json.dumps(self.site.function.name if self.site.function else "")
            small, large = (f"await calls({name}, await prepared({run.n}))" for run in runs[-2:])
            return f"expect({large}).toBeLessThan(2.2 * ({small}));"
        if defect.startswith("RC"):
            return f"expect(await ends(await prepared({'20_000' if defect == 'RC-1' else self.trial.n}))).toBe(true);"
        is_object = defect == "CX-2" and self.site.target.subject_kind == "map" and self.site.target.shape != "fold"
        meter, size = (
            "processorTime" if is_object or self.site.target.shape == "compile" else "operations",
            400 if runs[0].n >= 200 else runs[0].n,
        )
        small, large = (f"await {meter}(await prepared({n}))" for n in (size, 4 * size))
        return f"expect({large}).toBeLessThan(7 * ({small})); // About 4 times if linear, 16 if quadratic."

    def _imported(self, entry: Function) -> tuple[list[str], str]:
        mocked: dict[str, list[str]] = {}
        for home, name in self.outside_names():
            node = next((each.node for each in home.variables[name].definitions), None)
            if isinstance(node, Import) and home is self.cut.module:
                mocked.setdefault(node.source, []).append(f"{node.member or 'default'}: {self.value(name, None)}")
        setup = ["vi.resetModules();"] if mocked else []
        setup += [
            f"vi.doMock({json.dumps(source)}, async (real) => ({{ ...(await real()), {', '.join(fakes)} }}));"
            for source, fakes in mocked.items()
        ]
        if "fetch" in self.shapes:
            setup.append(f"vi.stubGlobal('fetch', {self.value('fetch', None)});")
        if entry.owner:
            instance = self.value("this", None)
            return self._called(
                entry,
                f"{entry.owner.name if entry.role == 'static' else 'instance'}.{entry.name}",
                [*setup, f"const instance = {instance};"],
            )
        exported = next(name for name, node in entry.home.exports.items() if node is entry or node.text == entry.name)
        binding = exported if exported == entry.name else f"{exported}: {entry.name}"
        return self._called(
            entry, entry.name, [*setup, f"const {{ {binding} }} = await import({self._path(entry.home)});"]
        )

    def _copied(self) -> tuple[list[str], str]:
        names, code = self.copy()
        entry = self.cut.entry
        setup = [
            f"const {{ {each.member or 'default'}: {each.local} }} = await import({json.dumps(each.source)});"
            for each in self.cut.imports
        ]
        setup += [f"let {name} = {self.value(name, None)};" for name in names]
        setup += [f"let {name} = {node.text};" for name, node in self.cut.definitions.items() if node is not entry]
        receiver = self.value("this", None) if re.search(r"\bthis\b", code) else "null"
        setup.append(
            "// A copy, since this code cannot be imported by itself. Export it as a function, and call that here."
        )
        if entry and is_method(entry) and not re.match(r"(async\s+)?(function\b|\(|[\w$]+\s*=>)", code):
            code = re.sub(r"^((private|protected|public|static|override)\s+)+", "", code)
            return self._called(
                entry,
                f"instance.{entry.name}",
                [*setup, f"const instance = Object.assign({receiver if receiver != 'null' else '{}'}, {{ {code} }});"],
            )
        if entry:
            name = entry.name or "action"
            return self._called(
                entry,
                name,
                [
                    *setup,
                    f"const {name} = {code};"
                    if receiver == "null"
                    else f"const {name} = (function () {{ return {code}; }}).call({receiver});",
                ],
            )
        code = f"return {code};" if self.cut.scope.form == "expression" else code
        setup += [f"const instance = {receiver};", f"async function loop() {{\n{textwrap.indent(code, '  ')}\n}}"]
        return setup, "loop.call(instance)"

    def _called(self, entry: Function, callee: str, setup: list[str]) -> tuple[list[str], str]:
        keys = [parameter_key(each, position) for position, each in enumerate(entry.parameters)]
        values = [
            f"{'...' * bool(each.gathers)}{self.value(key, None)}"
            for key, each in zip(keys, entry.parameters, strict=True)
        ]
        call = callee if entry.role == "getter" else f"{callee}(...given)"
        is_lazy = bool(re.search(r"\byield\b", entry.text))
        return [*setup, f"const given = [{', '.join(values)}];"], f"Array.fromAsync({call})" if is_lazy else call

    def _path(self, module: Module) -> str:
        relative = posixpath.relpath(posixpath.splitext(module.path)[0], posixpath.dirname(self.cut.module.path) or ".")
        return json.dumps(relative if relative.startswith(".") else f"./{relative}")

    def can_import(self, function: Function) -> bool:
        exports = function.home.exports
        if function.owner:
            return (
                function.owner.name in exports
                and function.role != "constructor"
                and not function.text.startswith(("#", "("))
            )
        is_exported = any(node is function or node.text == function.name for node in exports.values())
        return is_exported and not is_method(function) and not function.home.path.endswith((".vue", ".svelte"))

    def constant(self, value: object) -> str:
        return json.dumps(value)

    def value(self, key: str, index: str | None, owner: str = "") -> str:
        return "undefined" if self.shapes.get(key, {}).get("kind") == "default" else super().value(key, index, owner)

    def leaf(self, kind: str, prefix: str, index: str | None) -> str:
        if kind == "number":
            return f"{index} + 1" if index else "n"
        if kind == "date":
            return f"new Date({index or 0})"
        return f"`{prefix}k${{{index}}}`" if index else "'k'"

    def members(self, index: str | None, size: int | None) -> str:
        return (
            f"linked({index}){f'.slice(0, {size})' * (size is not None)}"
            if index
            else f"range({'n' if size is None else size})"
        )

    def collection(self, kind: str, members: str, index: str, key: str, element: str) -> str:
        items = f"{members}.map(({index}) => {element if kind in ('list', 'set') else f'[{key}, {element}]'})"
        return {"list": "{}", "set": "new Set({})", "map": "new Map({})", "dict": "Object.fromEntries({})"}[
            kind
        ].replace("{}", items)

    def with_fields(self, base: str | Class | None, fields: Mapping[str, str], lazy: set[str]) -> str:
        parts = [
            f"get {name}() {{ return {text}; }}" if name in lazy and self.trial.walking else f"{name}: {text}"
            for name, text in fields.items()
        ]
        return f"record({{ {', '.join(parts)} }}{f', {base.name}' if isinstance(base, Class) else ''})"

    def function(self, name: str, result: str, index: str | None) -> str:
        if index:
            return f"function (...given) {{ const k = namedIn(given, {index}); return {result}; }}"
        return f"function () {{ return {result}; }}" if name[:1].isupper() else f"() => {result}"

    def unless_past_end(self, value: str, index: str) -> str:
        return f"({index} < n ? {value} : null)"

    def parts(self, values: list[str]) -> str:
        return f"[{', '.join(values)}]"
