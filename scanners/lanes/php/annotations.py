"""PHP's declared types and PHPDoc types as `TypeRef`s."""

import re

from scanners.lanes.tree import TypeRef

_TYPE = r"((?:[\w\\|?&\[\]-]|<[^\n$]*>|\{[^\n$]*\})+)"
_NOTHING = ("null", "false", "void", "mixed", "")
_DEEPEST = 8


def documented(comment: str, tag: str, variable: str = "") -> str:
    """The type that a PHPDoc comment gives: `@param Line[] $lines`."""
    name = rf"\s+(?:\.\.\.|&)?{re.escape(variable)}\b" if variable else ""
    found = re.search(rf"@{tag}\s+{_TYPE}{name}", comment)
    return found[1] if found else ""


def declared(written: str, documented: str, own_class: str) -> TypeRef | None:
    """The declared type, or the documented one where that says more."""
    plain, detailed = _parse(written, own_class, 0), _parse(documented, own_class, 0)
    return detailed if detailed and (plain is None or detailed.args) else plain


def _parse(text: str, own_class: str, depth: int) -> TypeRef | None:
    options = [each.lstrip("?\\") for each in _split(text, "|") if each.lower() not in _NOTHING]
    if not options or depth > _DEEPEST:
        return None
    listed = next((each for each in options if each.endswith("[]")), None)
    if listed and all(each == listed or re.search("array|Collection|iterable", each) for each in options):
        return TypeRef("array", (_parse(listed[:-2], own_class, depth + 1) or TypeRef("mixed"),))
    if len(options) > 1:
        return TypeRef("|", tuple(filter(None, (_parse(each, own_class, depth + 1) for each in options))))
    name, _, arguments = options[0].partition("<")
    name = name.partition("{")[0].removeprefix("non-empty-").replace("\\", ".")
    element = _parse(_split(arguments[:-1], ",")[-1], own_class, depth + 1)  # Keys come first, if at all.
    return TypeRef(own_class if name in ("self", "static") else name, (element,) if element else ())


def _split(text: str, separator: str) -> list[str]:
    parts, depth = [""], 0
    for character in text:
        depth += (character in "<{(") - (character in ">})")
        if character == separator and depth == 0:
            parts.append("")
        else:
            parts[-1] += character
    return [part.strip() for part in parts]
