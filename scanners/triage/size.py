"""The rubric's size signal: packages, toolchains, generated code and deploy targets."""

import re
from posixpath import basename, dirname

from scanners.index.symbols import Cite
from scanners.index.texts import Texts
from scanners.report.wording import count
from scanners.triage.rubric import Signal

_TOOLCHAINS = {
    "Node": r"package\.json",
    "Python": r"pyproject\.toml|setup\.py|requirements\.txt",
    "Go": r"go\.mod",
    "Rust": r"Cargo\.toml",
    "Ruby": r"Gemfile|.+\.gemspec",
    "JVM": r"pom\.xml|build\.gradle(?:\.kts)?",
    ".NET": r".+\.csproj",
    "PHP": r"composer\.json",
    "Dart": r"pubspec\.yaml",
    "Swift": r"Package\.swift",
}
_MANIFEST = re.compile("|".join(f"({pattern})" for pattern in _TOOLCHAINS.values()))
_DEPLOY_TARGET = re.compile(r"Dockerfile|Procfile|fly\.toml|serverless\.ya?ml|vercel\.json|netlify\.toml|Chart\.yaml")
_NOT_A_PACKAGE = re.compile(r"(?:^|/)(?:docs?|examples?|fixtures|\w*templates?)/")
_VENDORED = re.compile(r"vendor|third_party|node_modules|[.-]min\.|-v?\d+\.\d+\.\d+/")

_HANDFUL_OF_PACKAGES = 5
_SEVERAL_TARGETS = 3
_LARGE_PACKAGE = 1000  # Source files at which one manifest hides several packages.


def size_signal(files: Texts, cap: str) -> Signal:
    """`cap` is why the repository's size counts for at most 1; or nothing."""
    own = [path for path in files.with_role("code", "config") if not _NOT_A_PACKAGE.search(path)]
    own = [path for path in own if f"{dirname(path)}/__init__.py" not in files.roles]  # A module may be named setup.py.
    manifests = {path: match.lastindex for path in own if (match := _MANIFEST.fullmatch(basename(path)))}
    packages = max(1, len({dirname(path) for path in manifests}))
    toolchains = max(1, len(set(manifests.values())))
    deployed = [path for path in own if _DEPLOY_TARGET.fullmatch(basename(path))]
    targets = max({*map(basename, deployed)}, {*map(dirname, deployed)}, key=len)
    generated = [path for path in files.with_role("generated") if not _VENDORED.search(path)]
    sources = len(files.with_role("code"))

    facts = [count(packages, "package"), count(toolchains, "toolchain")]
    score = int(packages > 1 or toolchains > 1 or sources >= _LARGE_PACKAGE)
    if packages > _HANDFUL_OF_PACKAGES or toolchains > 2:
        score = 2
    if sources >= _LARGE_PACKAGE:
        facts.append(count(sources, "source file"))
    if generated:
        score, facts = 2, [*facts, "generated code in-tree"]
    if len(targets) >= _SEVERAL_TARGETS:
        score, facts = 2, [*facts, count(len(targets), "deploy target")]
    if score == 2 and cap:
        score, facts = 1, [*facts, f"capped: {cap}"]
    return Signal(score, ", ".join(facts), tuple(map(Cite, list(manifests)[:3])))
