"""The report's account of what was looked at: the lanes line and the coverage block."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence

from scanners.index.scope import TEST, Scope
from scanners.lanes import lane_name
from scanners.model import CLASSES, Coverage, LeftOut, Report, Row, Unread

_WITHOUT_A_LANE = {
    "c": "C",
    "cc": "C++",
    "cpp": "C++",
    "swift": "Swift",
    "scala": "Scala",
    "ex": "Elixir",
    "dart": "Dart",
    "lua": "Lua",
    "hs": "Haskell",
    "clj": "Clojure",
    "pl": "Perl",
    "m": "Objective-C",
    "zig": "Zig",
    "erl": "Erlang",
    "groovy": "Groovy",
    "fs": "F#",
    "vb": "Visual Basic",
}


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def not_scanned(paths: Iterable[str]) -> str:
    """The source files in languages with no lane; empty if there are none."""
    languages = Counter(filter(None, (_WITHOUT_A_LANE.get(path.rpartition(".")[2]) for path in paths)))
    listed = ", ".join(f"{language} ({count(files, 'file')})" for language, files in sorted(languages.items()))
    return f"not scanned: {listed}" if listed else ""


def left_out(
    paths: Iterable[str], scope: Scope, is_generated: Callable[[str], bool] = lambda path: False
) -> tuple[LeftOut, ...]:
    """The source among these paths that is not scanned, by the folder or file that is the cause. Tests come last."""
    sources = (path for path in dict.fromkeys(paths) if lane_name(path))
    causes = (scope.aside(path) or ((path, "generated") if is_generated(path) else None) for path in sources)
    found = (LeftOut(place, reason, files) for (place, reason), files in Counter(filter(None, causes)).items())
    return tuple(sorted(found, key=lambda each: (each.reason == TEST, each.path)))


def untriggered(paths: Sequence[str], notes: Sequence[str] = ()) -> Report:
    unscanned = not_scanned(paths)
    reason = "no production code in a scanned language changed"
    coverage = tuple(Coverage(defect, "n/a", reason) for defect in CLASSES)
    return Report(
        (), coverage, "; ".join(filter(None, ("none ran", unscanned))), reason, (), tuple(notes), triggered=False
    )


def class_coverage(defect: str, rows: Sequence[Row], unread: Collection[Unread], absent: str) -> Coverage:
    """`absent` is the reason to give if the class had nothing to look at; empty if it ran."""
    statuses = Counter(row.status for row in rows if row.defect == defect)
    open_rows = statuses["unreviewed"]
    if absent and not statuses and not unread:
        return Coverage(defect, "n/a", absent)
    shown = [count(statuses["finding"], "finding")] * bool(statuses["finding"])
    shown += [f"{statuses[status]} {status}" for status in ("unconfirmed", "suppressed") if statuses[status]]
    detail = count(statuses.total(), "row") + (f" → {', '.join(shown) or 0}" if statuses else "")
    gaps = [f"{open_rows} unreviewed"] * bool(open_rows)
    gaps += [f"{count(len({each.path for each in unread}), 'file')} not fully read"] * bool(unread)
    return Coverage(defect, "unreviewed" if gaps else "checked", "; ".join((detail, *gaps)))
