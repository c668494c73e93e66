"""The parts of the manual that are made from the code. `make docs` writes them, and a test keeps them true."""

import inspect
import json
import re
from enum import EnumType
from pathlib import Path

from bot.cli.app import COMMANDS, build_app
from scanners.model import CLASSES
from scanners.settings.keys import KEYS, json_schema

ROOT = Path(__file__).parents[1]
DOCS = ROOT / "docs"


def pages():
    """The content that each generated file should have."""
    return {
        DOCS / "classes.md": _classes(),
        DOCS / "settings.schema.json": json.dumps(json_schema(), indent=2) + "\n",
        DOCS / "settings.md": _filled(DOCS / "settings.md", _settings()),
        DOCS / "commands.md": _filled(DOCS / "commands.md", _commands()),
    }


def _filled(page, text):
    part = re.compile(r"(?<=<!-- generated: make docs -->\n).*(?=<!-- end -->)", re.DOTALL)
    return part.sub(lambda _: f"{text}\n", page.read_text(encoding="utf-8"))


def _table(heads, rows):
    lines = [heads, ["---"] * len(heads), *rows]
    return "\n".join("| " + " | ".join(cell.replace("|", "\\|") for cell in line) + " |" for line in lines)


def _classes():
    def anchor(each):
        return re.sub(r"[^\w -]", "", f"{each.id} {each.title}".lower()).replace(" ", "-")

    rows = [[f"[{each.id}](#{anchor(each)})", each.title, ", ".join(map(str, each.cwe))] for each in CLASSES.values()]
    parts = [
        "<!-- generated from scanners/classes: make docs -->\n# The classes",
        "A shape below is reported only where production reaches it, data sets its size and nothing stops it.\n"
        "Proofs are run for Python, JavaScript and TypeScript. `complexity-bot explain CX-1` prints one class.",
        _table(["Class", "Defect", "CWE"], rows),
        *(re.sub("^#", "##", CLASSES[defect].manual.strip(), flags=re.MULTILINE) for defect in CLASSES),
    ]
    return "\n\n".join(parts) + "\n"


def _settings():
    def takes(key):
        choices = ", ".join(f"`{choice}`" for choice in key.choices)
        return {"array": "list", "boolean": "`true`, `false`", "integer": "number", "string": choices}[key.kind]

    def default(key):
        if key.kind == "array":
            return "all" if key.default else "empty"
        return "unset" if key.default is None else f"`{str(key.default).lower()}`"

    rows = [[f"`{key.name}`", takes(key), default(key), key.meaning] for key in KEYS.values()]
    return _table(["Key", "Takes", "Default", "Meaning"], rows)


def _commands():
    sections, described = [], set()
    for name in COMMANDS:
        command = build_app([name]).commands[name]
        rows, repeated = [], []
        for parameter in command.params:
            row = (f"`{_spelling(parameter)}`", parameter.help or "")
            if row in described and parameter.param_type_name == "option":
                repeated.append(f"`{parameter.opts[0]}`")
            else:
                rows.append(row)
                described.add(row)
        sections += [f"### {name}", inspect.cleandoc(command.help)]
        sections += [_table(["Argument", "Meaning"], rows)] * bool(rows)
        sections += [f"As above: {', '.join(repeated)}."] * bool(repeated)
    return "\n\n".join(sections)


def _spelling(parameter):
    kind = parameter.type_descriptor.annotation
    choices = "|".join(each.value for each in kind) if isinstance(kind, EnumType) else ""
    value = parameter.metavar or choices or parameter.name.upper()
    if parameter.param_type_name == "argument":
        return value if parameter.required else f"[{value}]"
    return ", ".join(parameter.opts + parameter.secondary_opts) + ("" if parameter.is_flag else f" {value}")


if __name__ == "__main__":
    for file, content in pages().items():
        file.write_text(content, encoding="utf-8")
