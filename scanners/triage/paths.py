"""Finds the repository's file for a path that was written elsewhere: in a trace, a link or from memory."""

import re
from collections.abc import Sequence
from posixpath import splitext

from scanners.index.texts import role_of

_INSTALLED = re.compile(r".*(?:site-packages|dist-packages|node_modules|/gems|/pkg/mod)/")
_LAYOUT_FOLDERS = frozenset(
    {"", ".", "..", "build", "dist", "out", "lib", "src", "target", "esm", "cjs", "__pycache__"}
)
_BUILT_FROM = {
    ".js": (".js", ".ts", ".tsx", ".jsx", ".vue", ".svelte"),
    ".mjs": (".mjs", ".mts", ".ts", ".js"),
    ".cjs": (".cjs", ".cts", ".ts", ".js"),
    ".css": (".css", ".scss", ".less"),
    ".pyc": (".py",),
}


def matching_paths(written: str, paths: Sequence[str]) -> list[str]:
    """The files that agree best with the written path. A built file stands for its source."""
    if written in paths and role_of(written) != "generated":
        return [written]
    own = _INSTALLED.sub("", written)
    stem, extension = splitext(re.sub(r"\.(?:min|cpython-\d+)(?=\.\w+$)", "", own))
    wanted = _steps(stem)
    endings = tuple(f"/{stem.rpartition('/')[2]}{each}" for each in _BUILT_FROM.get(extension, (extension,)))
    ranked: dict[tuple[bool, int], list[str]] = {}
    for path in paths:
        if f"/{path}".endswith(endings):
            steps = _steps(splitext(path)[0])
            shared = min(len(steps), len(wanted))
            # An installed package is named from its root, so no folder of it may be left over.
            if steps[-shared:] == wanted[-shared:] and (own == written or shared == len(wanted)):
                ranked.setdefault((role_of(path) != "generated", shared), []).append(path)
    return ranked[max(ranked)] if ranked else []


def matching_folders(written: str, paths: Sequence[str]) -> list[str]:
    inside = f"/{written.strip('/')}/"
    return sorted({path[: at + len(inside) - 2] for path in paths if (at := f"/{path}".find(inside)) >= 0})


def module_paths(dotted: str, paths: Sequence[str]) -> list[str]:
    """The files of a module such as `extras.webhooks`."""
    ending = f"/{dotted.replace('.', '/')}"
    stems = (
        (path, re.sub(r"/(?:__init__|index|mod)$", "", f"/{splitext(path)[0]}")) for path in paths if ending[1:] in path
    )
    return [path for path, stem in stems if stem.endswith(ending) and role_of(path) == "code"]


def _steps(stem: str) -> list[str]:
    *folders, name = stem.split("/")
    return [*(folder for folder in folders if folder not in _LAYOUT_FOLDERS), name]
