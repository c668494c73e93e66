"""A line that ends in `want TAG` holds a construct with that tag. Any other ACCIDENTAL tag fails the test."""

import re
from textwrap import dedent

import pytest

from tests.scanners.intent.applications import accidents, intent_of, judgements

MARK = re.compile(r"(?:#|//) want (\w+)(?: (.+))?")

PYTHON = {
    "one live value": """
        def target(rows,  # want ESSENTIAL
                   style,  # want ACCIDENTAL one live value
                   unused):  # want ACCIDENTAL never read
            if style == "csv":  # want ACCIDENTAL one live value
                return rows
            else:
                for row in rows:  # want ACCIDENTAL
                    print(row)
        def a(x): return target(x, "csv", x)
        def b(x): return target(x, style='csv', unused=1)
    """,
    "two live values": """
        def target(rows, style):
            if style == "csv":  # want ESSENTIAL
                return rows
            if style not in ("csv", "tsv"):  # want ACCIDENTAL excluded state
                raise ValueError(style)
        def a(x): return target(x, "csv"), target(x, "tsv")
    """,
    "a lone call's data": """
        def target(rate):  # want ESSENTIAL
            return rate * 2
        def a(): return target(20)
    """,
    "a default that holds state": """
        def target(key, seen=[]):
            if seen:
                return seen
            seen.append(key)
        def a(x): return target(x)
    """,
    "a parameter that is reassigned": """
        def target(rows, done=False):  # want ACCIDENTAL one live value
            for row in rows:
                if done:
                    return row
                done = True
        def a(x): return target(x)
    """,
    "a parameter that a case pattern binds again": """
        def target(event, kind=None):  # want ACCIDENTAL one live value
            match event:
                case {"kind": kind}:
                    pass
            if kind is None:
                return 0
        def a(x): return target(x)
    """,
    "a dead branch that makes a generator": """
        def target(x, stream=False):  # want ACCIDENTAL one live value
            if stream:
                yield x
        def a(x): return list(target(x))
    """,
    "a record unpacked by position": """
        def target(x): return {"low": x, "high": x}
        def a(x):
            first, second = target(x)
            return first, second
    """,
    "a parameter that only the recursion sets": """
        def target(node, depth=0):
            if depth > 5:
                return 0
            return sum(target(each, depth + 1) for each in node)
        def a(x): return target(x)
    """,
    "a parameter read by reflection": """
        def target(name, place):
            return "%(name)s %(place)s" % locals()
        def a(x): return target(x, x)
    """,
    "an unread field": """
        def target(rows):
            count = 0
            for row in rows:  # want UNKNOWN never read
                count += 1
            return {
                "total": sum(rows),  # want ESSENTIAL
                "low": min(rows),  # want ESSENTIAL
                "count": count,  # want ACCIDENTAL never read
            }
        def a(x):
            result = target(x)
            return result["total"] + result.get("low")
    """,
    "an unread field of a record class": """
        @dataclass
        class Summary:
            total: int
            count: int
        def target(rows) -> Summary:
            return Summary(
                total=sum(rows),  # want ESSENTIAL
                count=len(rows),  # want ACCIDENTAL never read
            )
        def a(x): return target(x).total
    """,
    "a field that the record's own code reads": """
        @dataclass
        class Summary:
            total: int
            count: int
            @property
            def mean(self): return self.total / self.count
        def target(rows): return Summary(total=sum(rows), count=len(rows))
        def a(x): return target(x).mean
    """,
    "an unread position": """
        def target(rows):
            return (
                rows[0],  # want ESSENTIAL
                rows[1],  # want ACCIDENTAL never read
            )
        def a(x):
            first, _ = target(x)
            return first
    """,
    "a result that escapes": """
        def target(rows):
            return {"total": rows, "count": 2}
        def a(x):
            result = target(x)
            print(result["total"], result.items())
        def b(x): return target(x)["total"]
    """,
    "one strategy": """
        def by_name(row): return row.name
        def target(rows,
                   key):  # want ACCIDENTAL single instantiation
            return sorted(rows, key=key)
        def a(x): return target(x, by_name), target(x + x, by_name)
    """,
    "an earlier check": """
        def target(user):
            if user is None:
                return 0
            print(user)
            if user is not None:  # want ACCIDENTAL excluded state
                return 1
        def a(x): return target(x)
    """,
    "an earlier check that no longer holds": """
        def target(user, rows, other):
            if user is None or not rows:
                return 0
            user = user.parent
            drain(rows)
            assert other is not None
            if user is None:
                return 1
            if not rows:
                return 2
            if other is None:
                return 3
        def a(x): return target(x, x, x)
    """,
    "an earlier check whose error is swallowed": """
        def target(user):
            with suppress(KeyError):
                if user is None:
                    raise KeyError
            if user is None:
                return 1
        def a(x): return target(x)
    """,
    "a type that excludes the state": """
        def target(rows: list[int]):
            if rows is None:  # want UNKNOWN excluded state
                return 0
            return len(rows)
        def a(x): return target(x)
    """,
    "arguments that exclude the state": """
        def target(rows: list[int]):
            if rows is None:  # want ACCIDENTAL excluded state
                return 0
            return len(rows)
        def a(x): return target([x])
    """,
    "a type that every caller keeps": """
        def target(rows: list[int]):
            if rows is None:  # want ACCIDENTAL excluded state
                return 0
            return len(rows)
        def a(rows: list[int]): return target(rows)
        def b(x):
            rows = [each for each in x]
            return target(rows), a([1])
    """,
    "a type that a caller breaks": """
        def target(rows: list[int]):
            if rows is None:  # want UNKNOWN excluded state
                return 0
            return len(rows)
        def a(rows: list[int]): return target(rows)
        def b(x): return a(x.get("rows"))
    """,
    "errors": """
        class Never(Exception): ...
        class Sometimes(Exception): ...
        def parse(x): raise Sometimes
        def b(x): parse(x)
        def target(x):
            try:
                y = x
            except KeyError:  # want ACCIDENTAL impossible error
                y = 0
            try:
                parse(y)
            except Never:  # want ACCIDENTAL impossible error
                return 1
            except Sometimes:  # want ESSENTIAL
                return 2
            except OSError:  # want UNKNOWN
                raise
            try:
                int(y)
            except ValueError:  # want ACCIDENTAL only forwards
                raise
            if y > 3:  # want ESSENTIAL
                raise OverflowError("too many")
        def a(x):
            try:
                return target(x)
            except OverflowError:
                return 0
    """,
    "undone work, twin stores and a second pass": """
        def target(rows):
            rows = sorted(rows)
            rows = sorted(rows, key=len)  # want UNKNOWN undone work
            listed, known = [], {}
            for row in rows:
                listed.append(row)
                known[row] = 1  # want UNKNOWN two representations
            for row in rows:  # want UNKNOWN second pass
                print(row)
            return json.loads(json.dumps([listed, known]))  # want UNKNOWN undone work
        def a(x): return target(x)
    """,
    "layers": """
        def work(a, b): return a + b
        def other(a): return work(a, a)
        def _relay(a, b):  # want ACCIDENTAL only forwards
            return work(a, b)
        def _swap(a, b):  # want ESSENTIAL
            return work(b, a)
        def _hide(a):  # want UNKNOWN only forwards
            return store.save(a)
        def target(x): return _relay(x, x.y) + _swap(x, x.z) + _hide(x)
        def a(x): return target(x)
    """,
    "caches": """
        _SEEN = {}
        @functools.lru_cache  # want UNKNOWN unmeasured cache
        def target(key):
            if key not in _SEEN:
                _SEEN[key] = key * 2  # want UNKNOWN unmeasured cache
            return _SEEN[key]
        def a(x): return target(x)
    """,
    "equal branches": """
        def target(x, y):
            if x:  # want ACCIDENTAL same result
                y.save()
            else:
                y.save()
            if y.lock():  # want UNKNOWN same result
                return "a b"
            return "a b"
        def a(x): return target(x, x)
    """,
    "branches that only look equal": """
        def target(x):
            if x:
                print(x)
            print(x)
            if x == 1:
                return "a  b"
            return "a b"
        def a(x): return target(x)
    """,
    "a path for older callers": """
        def target(x):
            # Legacy clients send a list.
            if x.kind == "list":  # want UNKNOWN no such caller
                x = x[0]
            return x
        def a(x): return target(x)
    """,
    "flags": """
        _OLD = False  # want ACCIDENTAL one live value
        _READY = False
        def start():
            global _READY
            _READY = True
        def target(x):
            if _OLD:  # want ACCIDENTAL one live value
                return 0
            if _READY:
                return x
        def a(x): return target(x)
    """,
}

TYPESCRIPT = {
    "option keys": """
        function target(text: string, {
          trim = false,  // want ACCIDENTAL one live value
          width,  // want ESSENTIAL
        }: Options = {}) {
          if (trim) {  // want ACCIDENTAL one live value
            text = text.trim();
          }
          return text.padEnd(width);
        }
        export const a = (x) => target(x, { width: x.length }) + target(x);
    """,
    "a record's keys": """
        function target(options) {
          if (options.trim) {  // want ACCIDENTAL one live value
            return "";
          }
          return options.text;  // want ESSENTIAL
        }
        export const a = (x) => target({ text: x });
    """,
    "keys from a spread": """
        function target({ trim = false, text }) { return trim ? "" : text; }
        export const a = (x) => target({ text: x }) + target({ ...x, text: x });
    """,
    "a key that is written inside": """
        function target(options) {
          options.trim = options.text.length > 3;
          return options.trim ? "" : options.text;
        }
        export const a = (x) => target({ text: x });
    """,
    "a key that is kept out of the rest": """
        function target({ secret, ...rest }) { return rest; }
        export const a = (x) => target({ secret: x, name: x });
    """,
    "a parameter read only by a default": """
        function target(size, { width = size }) { return width; }
        export const a = (x) => target(x, x);
    """,
    "a parameter that a handler shadows": """
        function target(x,
                        error = null) {  // want ACCIDENTAL one live value
          try { x(); } catch (error) { if (error) { return 1; } }
        }
        export const a = (x) => target(x);
    """,
    "a parameter read through arguments": """
        function target(first, second) { return arguments[1]; }
        export const a = (x) => target(x, x);
    """,
    "null is not undefined": """
        function target(x, limit) {
          if (limit === null) { return 0; }
          if (limit != null) { return 1; }
          return x;
        }
        export const a = (x) => target(x) + target(x, null) + target(x, 3);
    """,
    "a strict check does not settle a loose one": """
        function target(x) {
          if (x === null) { return 0; }
          if (x != null) { return 1; }
          return 2;
        }
        export const a = (x) => target(x);
    """,
    "an unread field": """
        async function target(x) {
          return {
            rows: x.rows,  // want ESSENTIAL
            extra: 1,  // want ACCIDENTAL never read
          };
        }
        export async function a(x) { const { rows } = await target(x); return rows; }
    """,
    "a field of a library's type": """
        import type { Rgba } from "colours";
        function target(x): Rgba {
          return { red: x, alpha: 1 };  // want UNKNOWN never read
        }
        export const a = (x) => target(x).red;
    """,
    "a field read in a callback": """
        async function target(x) { return { rows: x, extra: 1 }; }
        export const a = (x) => target(x).then((result) => result.extra);
    """,
    "a field read by its own method": """
        function target(x) { return { rows: x, size() { return this.rows.length; } }; }
        export const a = (x) => target(x).size();
    """,
    "a named function that is returned": """
        function target(x) { return function middleware(next) { return next(x); }; }
        export const a = (x) => target(x);
    """,
    "a nested function that nothing names": """
        function target(x) {
          function old() { return 1; }  // want ACCIDENTAL no such caller
          return x;
        }
        export const a = (x) => target(x);
    """,
    "an awaited value can reject": """
        async function target(x) {
          try { return await x; } catch { return 0; }
        }
        export const a = (x) => target(x);
    """,
}

CLASSES = {
    "members": """
        class Target:
            def __init__(self, rows,
                         retries=3):  # want ACCIDENTAL one live value
                self.rows = rows * retries  # want ESSENTIAL
                self._stamp = 0  # want ACCIDENTAL never read
            def total_rows(self):  # want ESSENTIAL
                return len(self.rows)
            def _old_total(self):  # want ACCIDENTAL no such caller
                return 0
            def spare_total(self):  # want UNKNOWN no such caller
                return 0
        def a(x): return Target(x).total_rows()
    """,
    "an instance that escapes": """
        class Target:
            def __init__(self, rows):
                self.stamp = rows  # want UNKNOWN
        def a(x): return json.dumps(vars(Target(x)))
    """,
    "a class that builds itself": """
        class Target:
            def __init__(self, strict=False):
                self.strict = strict
            @classmethod
            def build(cls): return cls(True)
        def a(): return Target(), Target.build()
    """,
    "one subclass": """
        class Target:  # want UNKNOWN single instantiation
            def run_job(self): raise NotImplementedError
        class Only(Target):
            def run_job(self): return 1
        def a(): return Only().run_job()
    """,
}


def assert_tags(path, source, symbol):
    source = dedent(source)
    constructs = intent_of({path: source}, f"{path}:{symbol}").constructs
    found = {(each.place.line, each.judgement.tag, each.judgement.smell) for each in constructs}
    marks = ((number, MARK.search(line)) for number, line in enumerate(source.split("\n"), 1))
    wanted = [(number, mark[1], mark[2]) for number, mark in marks if mark]
    details = "\n".join(f"{each.place.line} {each.name} {each.judgement}" for each in constructs)
    for line, tag, smell in wanted:
        assert any(each[:2] == (line, tag) and smell in (None, each[2]) for each in found), f"{line}\n{details}"
    accidental = {line for line, tag, _ in found if tag == "ACCIDENTAL"}
    assert accidental == {line for line, tag, _ in wanted if tag == "ACCIDENTAL"}, details
    assert all(each.judgement.cites for each in constructs if each.judgement.tag == "ESSENTIAL")


@pytest.mark.parametrize("name", PYTHON)
def test_python(name):
    assert_tags("shop/a.py", PYTHON[name], "target")


@pytest.mark.parametrize("name", TYPESCRIPT)
def test_typescript(name):
    assert_tags("shop/a.ts", TYPESCRIPT[name], "target")


@pytest.mark.parametrize("name", CLASSES)
def test_classes(name):
    assert_tags("shop/a.py", CLASSES[name], "Target")


def test_a_parent_may_inject_props():
    source = """
        function Badge({ label, onClick }) {
          return onClick ? <a>{label}</a> : null;  // want UNKNOWN
        }
        export const Page = ({ x }) => <Trigger asChild><Badge label={x} /></Trigger>;
    """
    assert_tags("shop/a.tsx", source, "Badge")


@pytest.mark.parametrize(
    ("suffix", "body"),
    [
        ("py", "if x: p = 1\n    return 1 if p else 2"),
        ("py", "while x(): p += 1\n    return 1 if p else 2"),
        ("py", "def mark():\n        nonlocal p\n        p = 1\n    x(mark)\n    return 1 if p else 2"),
        ("py", "return (1 if p else 2) if (p := x) else 3"),
        ("py", "later = (1 if p else 2 for _ in x)\n    p = 1\n    return list(later)"),
        ("ts", "while (x()) p++; return p ? 1 : 2;"),
        ("ts", "for (p of x) x.use(p); return p ? 1 : 2;"),
        ("ts", "for (var p in x) x.use(p); return p ? 1 : 2;"),
    ],
)
def test_a_reassigned_parameter_only_starts_as_its_value_and_settles_no_branch(suffix, body):
    source = {
        "py": f"def target(x, p=0):\n    {body}\ndef a(x): return target(x)\n",
        "ts": f"function target(x, p = 0) {{ {body} }}\nexport const a = (x) => target(x);\n",
    }
    files = {f"shop/a.{suffix}": source[suffix]}
    assert accidents(files, "target") == {"p"}
    assert judgements(files, "target")["p"].reason.endswith("so it always starts as `0` and can be a local variable.")


def test_a_constant_that_is_passed_and_then_changed_is_not_built_in():
    source = "def target(x, n):\n    n -= x\n    return n\ndef a(x): return target(x, 3), target(x.y, 3)\n"
    assert "always starts as `3`" in judgements({"shop/a.py": source}, "target")["n"].reason


@pytest.mark.parametrize(
    ("suffix", "body"),
    [
        ("ts", "const row = x.slow ? 0 : 1; return row ? AWAIT x.load() : x.load();"),
        ("ts", "if (x) { AWAIT (x.load()); } else { x.load(); } return x;"),
        ("ts", "if (AWAIT x) { return 1; } else { return 1; }"),
        ("ts", "if (x) { if (AWAIT x) { return 2; } } return 3;"),
        ("py", "return AWAIT x.load() if x else x.load()"),
        ("py", "if AWAIT x:\n        return 1\n    return 1"),
        ("py", "if not x:\n        return 1\n    if AWAIT x:\n        return 2\n    return 3"),
    ],
)
def test_an_awaited_value_is_not_the_value_itself(suffix, body):
    source = {"py": f"async def target(x):\n    {body}\n", "ts": f"export async function target(x) {{ {body} }}\n"}
    assert accidents({f"shop/a.{suffix}": source[suffix].replace("AWAIT ", "")}, "target")
    assert not accidents({f"shop/a.{suffix}": source[suffix].replace("AWAIT", "await")}, "target")


def test_a_promise_that_is_there_may_yield_nothing():
    source = """
        async function target(job) { if ((AWAIT job) === null) { return 0; } return 1; }
        export const a = (x) => target(new Promise(x));
    """
    assert accidents({"shop/a.ts": source.replace("AWAIT ", "")}, "target")
    assert not accidents({"shop/a.ts": source.replace("AWAIT", "await")}, "target")
