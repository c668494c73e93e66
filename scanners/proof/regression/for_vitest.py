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
from scanners.proof.regression.writer import Unwritable, Writer, needed

_IMPORTS = {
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
  if (failure) throw failure;
  return total;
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
        setup, action = self._imported(self.entry)
        classes = [f"const {{ {each.name} }} = await import({self.path_to(each.home)});" for each in self.classes]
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
        # The time limit also covers importing the project, which vitest's own five seconds may not.
        test = f"test({title}, async () => {{\n  {self._assertion()}\n}}, 60_000);"
        return self._file(f"async function prepared(n) {{\n{body}\n}}\n\n{test}\n")

    def _file(self, code: str) -> str:
        most_reads = "1e9" if self.expected.costs else "500_000"
        helpers = [text.replace("MOST_READS", most_reads) for text in needed(_HELPERS, code)]
        text = "".join([*helpers, code])
        imports = [*needed({**_IMPORTS, "inspect": "import { inspect } from 'node:util';"}, text)]
        imports.append(f"import {{ expect, test{', vi' * ('vi.' in code)} }} from 'vitest';")
        header = f"// @ts-nocheck\n// Save this beside {json.dumps(posixpath.basename(self.cut.module.path))}."
        return "\n\n".join(["\n".join([header, *imports]), *helpers, code])

    def _assertion(self) -> str:
        if not self.expected.costs:
            return f"expect(await ends(await prepared({self.expected.sizes[0]}))).toBe(true);"
        small, large = (f"await operations(await prepared({n}))" for n in self.expected.sizes)
        check = "expect(large).toBeLessThan(7 * small); // About 4 times if linear, 16 if quadratic."
        return f"const small = {small};\n  const large = {large};\n  {check}"

    def mocks(self) -> list[str]:
        mocked: dict[str, list[str]] = {}
        for home, name in self.outside_names():
            node = next((each.node for each in home.variables[name].definitions), None)
            if (
                not (isinstance(node, Import) and home is self.cut.module)
                or "require" in node.text
                or (node.member is None and "*" in node.text)
            ):
                raise Unwritable  # vitest replaces only what an `import` names.
            mocked.setdefault(node.source, []).append(f"{node.member or 'default'}: {self.value(name, None)}")
        lines = [
            f"vi.doMock({json.dumps(source)}, async (real) => ({{ ...(await real()), {', '.join(fakes)} }}));"
            for source, fakes in mocked.items()
        ]
        return ["vi.resetModules();", *lines] if lines else []

    def _imported(self, entry: Function) -> tuple[list[str], str]:
        setup = self.mocks()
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
            entry, entry.name, [*setup, f"const {{ {binding} }} = await import({self.path_to(entry.home)});"]
        )

    def _called(self, entry: Function, callee: str, setup: list[str]) -> tuple[list[str], str]:
        keys = [parameter_key(each, position) for position, each in enumerate(entry.parameters)]
        values = [
            f"{'...' * bool(each.gathers)}{self.value(key, None)}"
            for key, each in zip(keys, entry.parameters, strict=True)
        ]
        call = callee if entry.role == "getter" else f"{callee}(...given)"
        is_lazy = bool(re.search(r"\byield\b", entry.text))
        return [*setup, f"const given = [{', '.join(values)}];"], f"Array.fromAsync({call})" if is_lazy else call

    def path_to(self, module: Module) -> str:
        relative = posixpath.relpath(posixpath.splitext(module.path)[0], posixpath.dirname(self.cut.module.path) or ".")
        return json.dumps(relative if relative.startswith(".") else f"./{relative}")

    @staticmethod
    def can_import(function: Function) -> bool:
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
