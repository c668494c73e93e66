"""Finds the file behind an import: relative paths, tsconfig paths and workspace packages."""

import json
import posixpath
import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any

from scanners.lanes.layout import Layout

_ENDINGS = ("", ".ts", ".tsx", ".js", ".jsx", ".mjs", ".vue", "/index.ts", "/index.tsx", "/index.js", "/index.jsx")
_SOURCE = re.compile(r"\.([cm]?[jt]s|[jt]sx|vue|svelte)$")
_COMPILED = re.compile(r"\.[cm]?jsx?$")
_COMMENTS_AND_TRAILING_COMMAS = re.compile(r'("(?:\\.|[^"\\])*")|//[^\n]*|/\*.*?\*/|,(?=\s*[}\]])', re.S)
_FRAMEWORK_ALIAS = re.compile(r"(?:[@~]|~~)/(.*)|\$(lib/.*)")
_LODASH = re.compile(r"^(?:lodash(?:-es)?|underscore|es-toolkit(?:/compat)?|_)(?:[./]|$)")
_BUILT = re.compile(r"^(?:\./)?(?:dist|build|lib)/")


def locate(layout: Layout, importer: str, source: str) -> Sequence[str]:
    return layout.remember(("script", importer.rpartition("/")[0], source), lambda: _locate(layout, importer, source))


def _locate(layout: Layout, importer: str, source: str) -> Sequence[str]:
    for base in _bases(layout, importer, source):
        stem = posixpath.normpath(base)
        for each in dict.fromkeys((stem, _COMPILED.sub("", stem))):  # TypeScript imports "./a.js" for a.ts.
            for ending in _ENDINGS:
                path = (each + ending).removeprefix("./")
                if layout.has(path) and _SOURCE.search(path):
                    return [path]
    return []


@lru_cache(maxsize=1 << 14)
def canonical(name: str) -> str:
    """One spelling for lodash and its kin, and for Node's own modules."""
    return _LODASH.sub("lodash.", name.removeprefix("node:").lstrip("./")).removesuffix(".")


def _bases(layout: Layout, importer: str, source: str) -> Iterator[str]:
    if source.startswith("."):
        yield posixpath.join(posixpath.dirname(importer), source)
        return
    if source.startswith("/"):  # Meteor and Vite start from the project's root.
        yield posixpath.dirname(layout.nearest("package.json", importer) or "").removesuffix("/") + source
        yield source[1:]
        return
    config = layout.nearest("tsconfig.json", importer) or layout.nearest("jsconfig.json", importer)
    for prefix, is_open, target in layout.remember(("aliases", config), lambda: _aliases(layout, config)):
        if source == prefix or (is_open and source.startswith(prefix)):
            yield target.replace("*", source[len(prefix) :])
    if alias := _FRAMEWORK_ALIAS.fullmatch(source):
        home = posixpath.dirname(layout.nearest("package.json", importer) or "")
        yield from (posixpath.join(home, folder, alias[1] or alias[2]) for folder in ("src", "", "app"))
    parts = source.split("/")
    depth = 2 if source.startswith("@") else 1
    folder = layout.remember("workspaces", lambda: _workspaces(layout)).get("/".join(parts[:depth]))
    if folder is not None:
        yield from (posixpath.join(folder, inner, *parts[depth:]) for inner in ("src", "", "lib"))
        yield from (
            posixpath.join(folder, each) for each in _entry_files(layout, folder, "/".join([".", *parts[depth:]]))
        )


def _entry_files(layout: Layout, folder: str, subpath: str) -> Iterator[str]:
    """What a package's manifest offers under the subpath. A built file stands for its source."""
    manifest = _object(layout.text(posixpath.join(folder, "package.json")))
    exported = _part(manifest, "exports").get(subpath)
    given = list(exported.values()) if isinstance(exported, dict) else [exported]
    given += [manifest.get(key) for key in ("exports", "main", "types")] if subpath == "." else []
    for path in (each for each in given if isinstance(each, str)):
        yield from (path, _BUILT.sub("src/", path))


def _aliases(layout: Layout, config: str | None) -> list[tuple[str, bool, str]]:
    """Each alias as its prefix, whether more may follow, and its target; the config's own before inherited ones."""
    aliases, seen = [], set()
    while config is not None and config not in seen:
        seen.add(config)
        settings = _object(layout.text(config))
        options = _part(settings, "compilerOptions")
        base = posixpath.join(posixpath.dirname(config), str(options.get("baseUrl", "")))
        for pattern, targets in _part(options, "paths").items():
            for target in targets if isinstance(targets, list) else ():
                aliases.append((pattern.partition("*")[0], "*" in pattern, posixpath.join(base, str(target))))
        if "baseUrl" in options:
            aliases.append(("", True, posixpath.join(base, "*")))
        parent = str(settings.get("extends", "")).removesuffix(".json")
        folder = posixpath.dirname(config)
        config = posixpath.normpath(posixpath.join(folder, f"{parent}.json")) if parent.startswith(".") else None
    return aliases


def _workspaces(layout: Layout) -> dict[str, str]:
    manifests = [path for path in layout.named("package.json") if "node_modules/" not in path]
    return {str(_object(layout.text(path)).get("name")): posixpath.dirname(path) for path in manifests}


def _object(text: str) -> dict[str, Any]:
    try:
        value = json.loads(_COMMENTS_AND_TRAILING_COMMAS.sub(lambda match: match[1] or "", text))
    except (ValueError, RecursionError):
        return {}
    return value if isinstance(value, dict) else {}


def _part(settings: dict[str, Any], key: str) -> dict[str, Any]:
    value = settings.get(key)
    return value if isinstance(value, dict) else {}
