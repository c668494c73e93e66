"""Chooses the frameworks that a project uses, from its manifests and imports."""

import re
from collections.abc import Sequence

from scanners.index.patterns import all_found, in_text
from scanners.index.survey import Survey
from scanners.lanes.framework import Framework
from scanners.lanes.layout import Layout
from scanners.lanes.tables import Lane


def frameworks_used(lane: Lane, layout: Layout, survey: Survey, paths: Sequence[str]) -> list[Framework]:
    """With no manifest nothing says what the project lacks, so the others stay on, after those that it names."""
    is_manifest = in_text(rf"(^|/)({lane.manifest})$").search
    manifests = [layout.text(path) for path in layout.paths() if is_manifest(path) and "node_modules/" not in path]
    by_file = survey.ask(
        f"imports {lane.imported}",
        paths,
        lambda text: [name for pattern in lane.imported for name in all_found(pattern, b"\n" + text)],
    )
    named = _plain("\n".join([*manifests, *{name for names in by_file.values() for name in names}]))
    used = [each for each in lane.catalog if any(_holds(named, _plain(package)) for package in each.packages)]
    return used + [each for each in lane.catalog if not each.packages or not (manifests or each in used)]


def _plain(names: str) -> str:
    return names.lower().replace("-", "_").replace("\\", ".")


def _holds(names: str, package: str) -> bool:
    return package in names and re.search(rf"(?<!\w){re.escape(package)}(?!\w)", names) is not None
