"""The failing-first test in pytest form."""

import keyword
import re
import textwrap
from collections.abc import Mapping

from scanners.lanes.module import Module
from scanners.lanes.tree import Class, Function
from scanners.proof.instrument import KEPT_DECORATORS
from scanners.proof.program import split_parameters
from scanners.proof.regression.writer import Unwritable, Writer, needed

_IMPORTS = {
    **{name: f"import {name}" for name in ("asyncio", "contextlib", "datetime", "inspect", "re", "sys", "tracemalloc")},
    "cache": "from functools import cache",
    "import_module": "from importlib import import_module",
    "AsyncMock": "from unittest.mock import AsyncMock",
}
_HELPERS = {
    "counting": '''USES = []


def counting(base):
    """A kind of text or number that counts how often it is compared, hashed or added."""

    def counted(name):
        return lambda *given: USES.append(name) or getattr(base, name)(*given)

    names = ("__eq__", "__ne__", "__lt__", "__gt__", "__hash__", "__radd__")
    return type("Counting", (base,), {name: counted(name) for name in names if hasattr(base, name)})''',
    "Key": "Key = counting(str)",
    "Number": "Number = counting(int)",
    "comparisons": """def comparisons(action):
    USES.clear()
    action()
    return len(USES)""",
    "Part": '''class Part(list):
    """Added by a line of Python, so that each copy is counted."""

    def __radd__(self, total):
        return [*total, *self]''',
    "fake": """def fake(base=object, /, **fields):
    members = {name: staticmethod(value) if inspect.isfunction(value) else value for name, value in fields.items()}
    members |= {"__enter__": lambda self: self, "__exit__": lambda *_: None, "__repr__": lambda _: repr(fields)}
    if isinstance(base, type):
        return object.__new__(type("Fake", (base,), members))
    return type("Fake", (type(base),), members)(base)""",
    "named_in": """def named_in(arguments, otherwise):
    found = re.search(r"k(\\d+)", repr(arguments))
    return int(found[1]) if found else otherwise""",
    "copies": '''def copies(action):
    """Lines run, list elements moved and words allocated."""
    total = held = 0

    def trace(frame, event, argument):
        nonlocal total, held
        if event == "c_call" and argument.__qualname__ in ("list.pop", "list.insert", "list.remove"):
            total += len(argument.__self__)
        allocated = tracemalloc.get_traced_memory()[1] - held
        total += 1 + (allocated // 8 if allocated > 1000 and frame.f_code.co_name != "fake" else 0)
        tracemalloc.reset_peak()
        held = tracemalloc.get_traced_memory()[0]
        return trace

    tracemalloc.start(), sys.settrace(trace), sys.setprofile(trace)
    try:
        action()
    finally:
        sys.setprofile(None), sys.settrace(None), tracemalloc.stop()
    return total''',
    "ends": '''def ends(action, most_lines=100_000):
    """Whether it returns or raises an error of its own, rather than overflowing the stack or going on and on."""
    lines = iter(range(most_lines))

    def trace(*_):
        if next(lines, None) is None:
            raise KeyboardInterrupt
        return trace

    sys.settrace(trace)
    try:
        with contextlib.suppress(ValueError, LookupError):
            action()
    except (KeyboardInterrupt, RecursionError):
        return False
    finally:
        sys.settrace(None)
    return True''',
}


class PytestWriter(Writer):
    nothing = "None"

    def test(self) -> str:
        setup, action = self._imported(self.entry)
        factories = [f"@cache\ndef {name}(i):\n    return {text}\n" for name, text in self.factories.values()]
        body = "\n".join([*factories, *setup, f"return lambda: {action}"])
        links = {
            "linked": f"def linked(i):\n    return [j for j in [{self.successors}] if j < {self.bound}]\n",
            "following": "def following(i):\n    return next(iter(linked(i)), n)\n",
        }
        body = "\n".join([*needed(links, body), body])
        name = re.sub(r"\W+", "_", self.title).strip("_")
        code = f"def prepared(n, monkeypatch):\n{textwrap.indent(body, '    ')}\n\n\n"
        return self._file(f"{code}def test_{name}(monkeypatch):\n    {self._assertion()}\n")

    def _file(self, code: str) -> str:
        helpers = needed(_HELPERS, code)
        homes = dict.fromkeys(
            [self.cut.module, *(each.home for each in self.classes), *(home for home, _ in self.outside_names())]
        )
        own = [self.import_line(home) for home in homes if f"{alias_of(home)}" in code]
        imports = ["\n".join(needed(_IMPORTS, "".join([*helpers, *own, code]))), "\n".join(own)]
        return "\n\n\n".join(["\n\n".join(filter(None, imports)), *helpers, code])

    def _assertion(self) -> str:
        if not self.expected.costs:
            return f"assert ends(prepared({self.expected.sizes[0]}, monkeypatch))"
        small, large = (f"{self.expected.costs}(prepared({n}, monkeypatch))" for n in self.expected.sizes)
        check = "assert large <= 7 * small  # About 4 times if linear, 16 if quadratic."
        return f"small = {small}\n    large = {large}\n    {check}"

    def _imported(self, entry: Function) -> tuple[list[str], str]:
        setup = [
            f"monkeypatch.setattr({alias_of(home)}, {self.constant(name)}, {self.value(name, None)})"
            for home, name in self.outside_names()
        ]
        if entry.owner:
            setup.append(f"instance = {self.value('self', None)}")
        callee = f"{'instance' if entry.owner else alias_of(entry.home)}.{entry.name}"
        return self._called(entry, callee, setup)

    def _called(self, entry: Function, callee: str, setup: list[str]) -> tuple[list[str], str]:
        positional, named = split_parameters(entry, entry.parameters)
        given = [*positional, *(each for each in named if self.shapes.get(each.name, {}).get("kind") != "default")]
        setup = [*setup, *(f"{each.name}_ = {self.value(each.name, None)}" for each in given)]
        arguments = [
            f"{'*' * bool(each.gathers)}{each.name}_" if each in positional else f"{each.name}={each.name}_"
            for each in given
        ]
        call = callee if entry.role == "getter" else f"{callee}({', '.join(arguments)})"
        return setup, _driven(call, entry.text.startswith("async"), bool(re.search(r"\byield\b", entry.text)))

    def import_line(self, module: Module) -> str:
        """A package may give a module's name to a function of it, and `import a.b as c` would then find that."""
        dotted, alias = self._dotted(module), alias_of(module)
        folder, _, name = module.path.removesuffix(".py").removesuffix("/__init__").rpartition("/")
        package = self.site.project.index.module(f"{folder}/__init__.py")
        is_plain = all(part.isidentifier() and not keyword.iskeyword(part) for part in dotted.split("."))
        if is_plain and not (package and name.encode() in package.source):
            return f"import {dotted} as {alias}"
        return f"{alias} = import_module({dotted!r})"

    def _dotted(self, module: Module) -> str:
        parts = module.path.removesuffix(".py").removesuffix("/__init__").split("/")
        roots = (
            depth
            for depth in range(len(parts))
            if self.site.project.index.layout.has("/".join([*parts[: depth + 1], "__init__.py"]))
        )
        return ".".join(parts[next(roots, int(parts[0] == "src")) :])

    @staticmethod
    def can_import(function: Function) -> bool:
        """A decorator may want what made-up input lacks, such as a real request."""
        return not function.is_lambda and all(KEPT_DECORATORS.match(each.text) for each in function.decorators)

    def constant(self, value: object) -> str:
        return repr(value)

    def leaf(self, kind: str, prefix: str, index: str | None) -> str:
        is_counted = self.expected.costs == "comparisons" and index
        if kind == "number":
            return "n" if not index else f"Number({index} + 1)" if is_counted else f"{index} + 1"
        if kind == "date":
            return f"datetime.datetime(2020, 1, 1) + datetime.timedelta({index or 0})"
        text = f'f"{prefix}k{{{index}}}"' if index else '"k"'
        return f"{text}.encode()" if kind == "bytes" else f"Key({text})" if is_counted else text

    def members(self, index: str | None, size: int | None) -> str:
        return (
            f"linked({index}){f'[:{size}]' * (size is not None)}"
            if index
            else f"range({'n' if size is None else size})"
        )

    def collection(self, kind: str, members: str, index: str, key: str, element: str) -> str:
        loop = f"for {index} in {members}"
        if kind == "list":
            return f"Part({element} {loop})" if self.site.target.shape == "sum" else f"[{element} {loop}]"
        return f"{{{element} {loop}}}" if kind == "set" else f"{{{key}: {element} {loop}}}"

    def with_fields(self, base: str | Class | None, fields: Mapping[str, str], lazy: set[str]) -> str:
        if isinstance(base, Class) and not self._is_plain(base):
            raise Unwritable
        first = [f"{alias_of(base.home)}.{base.name}" if isinstance(base, Class) else base] if base else []
        later = {name for name in lazy if self.trial.walking and not fields[name].startswith("lambda")}
        named = [f"{name}={f'property(lambda _: {text})' if name in later else text}" for name, text in fields.items()]
        return f"fake({', '.join([*first, *named])})"

    def _is_plain(self, owner: Class) -> bool:
        """Whether it can be given an heir that no constructor makes, as a model or a library's class cannot."""
        names = self.site.project.names
        own = {each.name for each in names.lineage(owner)}
        return all(each.rpartition(".")[2] in (*own, "ABC", "Generic") for each in names.ancestor_names(owner))

    def function(self, name: str, result: str, index: str | None) -> str:
        text = (
            f"lambda *a, **b: (lambda k: {result})(named_in((a, b), {index}))"
            if index
            else f"lambda *_, **__: {result}"
        )
        is_awaited = re.search(
            rf"\bawait [^\n]*\b{re.escape(name)}\(",
            self.cut.module.source[self.cut.scope.span.start : self.cut.scope.span.end].decode(),
        )
        return (
            f"AsyncMock(side_effect={text})"
            if is_awaited and re.search(rf"\bawait \(?[\w.]*\b{re.escape(name)}\(", is_awaited[0])
            else text
        )

    def unless_past_end(self, value: str, index: str) -> str:
        return f"({value} if {index} < n else None)"

    def parts(self, values: list[str]) -> str:
        return f"({', '.join(values)})"


def alias_of(module: Module) -> str:
    return (
        re.sub(r"\W|^(?=\d)", "_", module.path.removesuffix(".py").removesuffix("/__init__").rpartition("/")[2])
        + "_module"
    )


def _driven(call: str, is_async: bool, is_lazy: bool) -> str:
    return f"asyncio.run({call})" if is_async else f"list({call})" if is_lazy else call
