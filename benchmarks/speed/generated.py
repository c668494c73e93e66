"""Made-up projects that grow along one axis each. Every maker gives pairs of a path and its text."""

PYTHON_HEAD = "from flask import Flask, request\n\napp = Flask(__name__)\n"
SCRIPT_HEAD = 'import express from "express";\n\nconst app = express();\n'


def python_route(name, callee="len"):
    """A route with one finding."""
    return f"""

@app.post("/{name}")
def route_{name}():
    wanted, kept = list(request.json["wanted"]), []
    for item in request.json["items"]:
        if item in wanted:
            kept.append(item)
    return {{"kept": kept, "size": {callee}(kept)}}
"""


def python_plain(name):
    return f"""

def describe_{name}(order, locale="en"):
    if order is None:
        return ""
    parts = [order.name, order.city]
    if order.total > 100 and locale != "en":
        parts.append(f"{{order.total}} ({{locale}})")
    return ", ".join(parts)
"""


def script_route(name, callee):
    return f"""
app.post("/{name}", (req, res) => {{
  const wanted: string[] = req.body.wanted;
  const kept = req.body.items.filter((item: string) => wanted.includes(item));
  res.json({{ kept, size: {callee}(kept) }});
}});
"""


def script_plain(name):
    return f"""
export function describe_{name}(order: Order, locale = "en"): string {{
  const parts = [order.name, order.city];
  if (order.total > 100 && locale !== "en") {{
    parts.push(`${{order.total}} (${{locale}})`);
  }}
  return parts.join(", ");
}}
"""


def files(count):
    """Half Python, half TypeScript, about 220 lines a file. Each has a route that calls into the file before it."""
    for number in range(count // 2):
        before, folder = max(0, number - 1), f"part{number // 50}"
        callee, names = f"describe_{before}_0", [f"{number}_{each}" for each in range(25)]
        imported = f"from shop.part{before // 50}.unit{before} import {callee}\n" * bool(number)
        body = python_route(number, callee) + "".join(map(python_plain, names))
        yield f"shop/{folder}/unit{number}.py", imported + PYTHON_HEAD + body
        imported = f'import {{ {callee} }} from "../part{before // 50}/unit{before}";\n' * bool(number)
        body = script_route(number, callee) + "".join(map(script_plain, names))
        yield f"web/{folder}/unit{number}.ts", imported + SCRIPT_HEAD + body


def functions(count):
    """One file, in which each route calls a function of its own."""
    pairs = (python_route(each, f"describe_{each}") + python_plain(each) for each in range(count // 2))
    yield "app.py", PYTHON_HEAD + "".join(pairs)


def methods(count):
    """One class, in which each method loops over a field and calls the next."""
    method = """
    def step_{0}(self, wanted):
        kept = [item for item in self.items if item in wanted]
        return self.step_{1}(kept)
"""
    head = "class Basket:\n    def __init__(self, items):\n        self.items = list(items)\n"
    yield "basket.py", head + "".join(method.format(each, each + 1) for each in range(count))


def rows(count):
    """One function, with a finding in each of its loops."""
    loop = """
    wanted_{0} = list(request.json["wanted_{0}"])
    for item in request.json["items"]:
        if item in wanted_{0}:
            kept.append(item)
"""
    head = '\n\n@app.post("/all")\ndef route():\n    kept = []\n'
    yield "app.py", PYTHON_HEAD + head + "".join(map(loop.format, range(count))) + "    return kept\n"


def lookups(count):
    """One loop, with this many scans of one list."""
    head = '\n\n@app.post("/all")\ndef route():\n    kept, wanted = [], list(request.json["wanted"])\n'
    tests = "".join(f'        if item["{each}"] in wanted:\n            kept.append(item)\n' for each in range(count))
    yield "app.py", f'{PYTHON_HEAD}{head}    for item in request.json["items"]:\n{tests}    return kept\n'


def call_depth(depth):
    """A route hands its lists down a chain of files, and each link scans them."""
    link = """from chain.link{1} import step_{1}


def step_{0}(items, wanted):
    kept = [item for item in items if item in wanted]
    return len(kept) + step_{1}(items, wanted)
"""
    route = '\n\n@app.post("/")\ndef route():\n    return step_0(request.json["items"], list(request.json["ids"]))\n'
    yield "app.py", "from chain.link0 import step_0\n" + PYTHON_HEAD + route
    yield from ((f"chain/link{each}.py", link.format(each, each + 1)) for each in range(depth))


def edited(project):
    """The same project with every route's loop changed."""
    for path, text in project:
        yield path, text.replace("item in wanted:", "item not in wanted:").replace("=> wanted.", "=> !wanted.")
