"""A repository's `.github/complexity-bot.yml`, shared by the App and the command line."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from scanners import measurements
from scanners.measurements import SIZES_PATH
from scanners.model import Severity
from scanners.options import Options
from scanners.snapshot import Snapshot, Unreadable

SETTINGS_PATH = ".github/complexity-bot.yml"
_MISNAMED = (".github/complexity-bot.yaml", ".github/complexity_bot.yml", ".complexity-bot.yml")


@dataclass(frozen=True)
class Post:
    """What the App writes besides the check's summary."""

    annotations: Literal["all", "findings", "none"] = "all"
    coverage: bool = True
    suggestions: bool = True
    linked_issues: bool = True


@dataclass(frozen=True)
class Rubric:
    """The lowest total of each band."""

    normal: int = 3
    deep: int = 8


@dataclass(frozen=True)
class Settings:
    options: Options = field(default_factory=Options)
    fail_on: Severity | Literal["never"] | None = None  # None when unset: the App and the command line differ then.
    drafts: bool = True
    trial: bool = False
    post: Post = Post()
    rubric: Rubric = Rubric()
    mistakes: tuple[str, ...] = ()


def read_settings(snapshot: Snapshot) -> Settings:
    return with_sizes_of(snapshot, _read_file(snapshot))


def with_sizes_of(snapshot: Snapshot, settings: Settings) -> Settings:
    try:
        return with_sizes(snapshot.read(SIZES_PATH), settings) if SIZES_PATH in snapshot.paths() else settings
    except Unreadable as error:
        return without_sizes(f"was not read ({error})", settings)


def with_sizes(content: bytes, settings: Settings) -> Settings:
    try:
        return replace(settings, options=replace(settings.options, sizes=measurements.load(content)))
    except ValueError as error:
        return without_sizes(str(error), settings)


def without_sizes(problem: str, settings: Settings) -> Settings:
    return replace(settings, mistakes=(*settings.mistakes, f"{SIZES_PATH} {problem}. No table counts as measured."))


def _read_file(snapshot: Snapshot) -> Settings:
    paths = snapshot.paths()
    if SETTINGS_PATH not in paths:
        misnamed = (path for path in _MISNAMED if path in paths)
        return Settings(mistakes=tuple(f"{path} is not read: rename it to {SETTINGS_PATH}." for path in misnamed))
    try:
        settings = parse_settings(snapshot.read(SETTINGS_PATH))
    except Unreadable as error:
        return Settings(mistakes=(f"{SETTINGS_PATH} was not read ({error}). The defaults are used.",))
    return replace(settings, mistakes=(*settings.mistakes, *empty_roots(settings.options.roots, paths)))


def empty_roots(roots: Sequence[str], paths: Sequence[str]) -> Iterator[str]:
    """A sentence for each root that holds no file, since a mistyped one would quietly turn the scan off."""
    for root in roots:
        from scanners.index.scope import is_under

        if not any(is_under(path, [root]) for path in paths):
            yield f"{SETTINGS_PATH}: `roots` names `{root}`, which holds no file, so nothing is scanned there."


def parse_settings(content: bytes | None, name: str = SETTINGS_PATH) -> Settings:
    """Never raises: a key with a mistake keeps its default, and the mistake is listed."""
    if not content:
        return Settings()
    from scanners.settings.reader import read_values

    values, mistakes = read_values(content, name)
    groups: dict[str, dict[str, Any]] = {"": {}, "options": {}, "post": {}, "rubric": {}}
    for target, value in values.items():
        group, _, attribute = target.rpartition(".")
        groups[group][attribute] = value
    return Settings(
        options=Options(**groups["options"]),
        post=Post("none", False, False, False) if values.get("trial") else Post(**groups["post"]),
        rubric=Rubric(**groups["rubric"]),
        mistakes=tuple(mistakes),
        **groups[""],
    )
