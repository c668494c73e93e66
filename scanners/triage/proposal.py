"""Scores a proposal against the surface of the codebase, to say how many agents should break it down."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from posixpath import basename
from typing import Any

from scanners.index.texts import Texts

CONFIG_NAME = "sprint_bookends.yaml"

# For each dimension, from the top: the lowest count, its points and its reason. The first points are the maximum.
_STEPS = {
    "proposal_size": (
        (2000, 25, "large proposal text"),
        (900, 18, "medium proposal text"),
        (250, 10, "small proposal text"),
        (1, 4, "brief proposal text"),
        (0, 0, "no proposal text"),
    ),
    "proposal_structure": (
        (80, 8, "highly structured proposal"),
        (30, 4, "structured proposal"),
        (0, 0, "few lines in the proposal"),
    ),
    "source_surface": (
        (250, 25, "large existing source surface"),
        (80, 18, "medium existing source surface"),
        (20, 10, "small existing source surface"),
        (1, 4, "minimal existing source surface"),
        (0, 0, "no existing source"),
    ),
    "platform_surface": (
        (3, 10, "many platform signals"),
        (2, 6, "two platform signals"),
        (0, 0, "at most one platform signal"),
    ),
    "readiness_gap": ((1, 15, "existing project with insufficient docs"), (0, 0, "no readiness gap")),
    "requirement_domains": (
        (8, 12, "many requirement domains"),
        (4, 7, "several requirement domains"),
        (0, 0, "few requirement domains"),
    ),
}
_DOMAINS = re.compile(
    r"\b(?:(accessibility)|(apis?)|(o?auth[nz]?|authenticat\w+|authori[sz]\w+)|(browsers?)|(cach(?:e[sd]?|ing))"
    r"|(databases?)|(deploy\w*)|(design(?:s|ed|ing)?)|(mobile)|(migrations?)|(performance)|(security)|(terraform)"
    r"|(test(?:s|ed|ing)?)|(visual(?:s|ly)?)|(workflows?))\b"
)
PLATFORMS = {
    "web": ("package.json", "tsconfig.json", "vite.config.*", "next.config.*", "webpack.config.*", "angular.json"),
    "go": ("go.mod", "go.sum", "go.work"),
    "flutter": ("pubspec.yaml", "pubspec.lock", "analysis_options.yaml"),
    "ios": ("Package.swift", "Podfile", "project.pbxproj", "Info.plist"),
    "python": ("pyproject.toml", "setup.py", "setup.cfg", "requirements.txt", "Pipfile"),
    "rust": ("Cargo.toml", "Cargo.lock", "rust-toolchain*"),
}
_OTHER_MANIFESTS = ("pom.xml", "build.gradle*", "*.csproj", "*.sln", "Gemfile", "*.gemspec", "composer.json")
_ENOUGH_DOCS = 100  # Words.


@dataclass(frozen=True)
class Config:
    medium_at: int = 30
    complex_at: int = 55
    very_complex_at: int = 80
    max_agents: int = 5
    dimension_weights: Mapping[str, int] = field(default_factory=dict)  # The most points of a dimension.


@dataclass(frozen=True)
class Dimension:
    name: str
    score: int
    max: int
    reason: str


@dataclass(frozen=True)
class ProposalScore:
    score: int
    tier: str
    suggested_agents: int
    dimensions: tuple[Dimension, ...]
    drivers: tuple[str, ...]


def score_proposal(
    text: str, files: Texts, config: Config, platform: str = "", readiness: Mapping[str, Any] | None = None
) -> ProposalScore:
    """What `readiness` does not state is counted in the repository. Raises `ValueError` on a mistake in either."""
    stated = readiness or {}
    sources = _whole_number(stated, "source_files", len(files.with_role("code", "test", "migration")))
    existing = _flag(stated, "existing_project", sources > 0)
    counts = {
        "proposal_size": len(text.split()),
        "proposal_structure": sum(bool(line.strip()) for line in text.split("\n")),
        "source_surface": sources,
        "platform_surface": _whole_number(stated, "platform_signals", _platform_signals(files, platform)),
        "readiness_gap": int(existing and not _flag(stated, "docs_ok", _has_docs(files))),
        "requirement_domains": len({match.lastindex for match in _DOMAINS.finditer(text.lower())}),
    }
    dimensions = tuple(_dimension(name, number, config) for name, number in counts.items())
    total = sum(each.score for each in dimensions)
    tiers = (
        (config.very_complex_at, "very_complex", 5),
        (config.complex_at, "complex", 3),
        (config.medium_at, "normal", 2),
    )
    tier, agents = next(((tier, agents) for lowest, tier, agents in tiers if total >= lowest), ("simple", 1))
    drivers = tuple(each.reason for each in sorted(dimensions, key=lambda each: -each.score) if each.score)
    return ProposalScore(total, tier, min(agents, config.max_agents), dimensions, drivers)


def parse_config(content: bytes) -> Config:
    """Reads `sprint_bookends.yaml`, whose keys may stand in any section. Raises `ValueError`."""
    import yaml

    try:
        values = _known_keys(yaml.safe_load(content), depth=3)
    except (yaml.YAMLError, RecursionError) as error:
        raise ValueError(f"{CONFIG_NAME} is not valid YAML") from error
    weights = values.pop("dimension_weights", None) or {}
    if not isinstance(weights, dict) or not weights.keys() <= _STEPS.keys():
        raise ValueError(f"{CONFIG_NAME}: dimension_weights takes only {', '.join(_STEPS)}")
    try:
        numbers = {key: _whole_number(values, key, 0) for key in values}
        config = Config(**numbers, dimension_weights={key: _whole_number(weights, key, 0) for key in weights})
    except ValueError as error:
        raise ValueError(f"{CONFIG_NAME}: {error}") from error
    if not config.medium_at <= config.complex_at <= config.very_complex_at or not config.max_agents:
        raise ValueError(f"{CONFIG_NAME}: the thresholds must not fall, and max_agents must be at least 1")
    return config


def _known_keys(section: object, depth: int) -> dict[str, Any]:
    if not isinstance(section, dict) or depth < 0:
        return {}
    found = {key: section[key] for key in Config.__dataclass_fields__ if key in section}
    for name in sorted(section, key=lambda name: "complex" not in str(name))[:20]:
        found = _known_keys(section[name], depth - 1) | found
    return found


def _dimension(name: str, number: int, config: Config) -> Dimension:
    usual = _STEPS[name][0][1]
    most = config.dimension_weights.get(name, usual)
    points, reason = next((points, reason) for lowest, points, reason in _STEPS[name] if number >= lowest)
    return Dimension(name, round(points * most / usual), most, reason)


def _platform_signals(files: Texts, platform: str) -> int:
    if platform and platform not in PLATFORMS:
        raise ValueError(f"platform must be one of {', '.join(PLATFORMS)}")
    patterns = PLATFORMS.get(platform) or sum(PLATFORMS.values(), _OTHER_MANIFESTS)
    names = {basename(path) for path in files.paths() if files.roles.get(path) not in ("test", "generated")}
    return sum(any(fnmatchcase(name, pattern) for name in names) for pattern in patterns)


def _has_docs(files: Texts) -> bool:
    words = 0
    for path in files.with_role("docs"):
        if path.lower().startswith(("readme", "doc")):
            words += len(files.content(path).split())
            if words >= _ENOUGH_DOCS:
                return True
    return False


def _whole_number(values: Mapping[str, Any], key: str, default: int) -> int:
    value = values.get(key, default)
    if type(value) is not int or not 0 <= value < 10**9:
        raise ValueError(f"{key} must be a whole number, 0 or more")
    return value


def _flag(values: Mapping[str, Any], key: str, default: bool) -> bool:
    value = values.get(key, default)
    if not isinstance(value, bool):
        raise ValueError(f"{key} must be true or false")
    return value
