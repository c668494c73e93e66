"""Chooses the frameworks that a project uses, from its manifests and imports."""

import re
from collections.abc import Sequence

from scanners.index.patterns import in_bytes, in_text
from scanners.lanes.framework import Framework
from scanners.lanes.layout import Layout
from scanners.lanes.tables import Lane


def frameworks_used(lane: Lane, layout: Layout, code: Sequence[tuple[str, bytes]]) -> list[Framework]:
    """With no manifest nothing says what the project lacks, so the others stay on, after those that it names."""
    is_manifest = in_text(rf"(^|/)({lane.manifest})$").search
    manifests = [layout.text(path) for path in layout.paths() if is_manifest(path) and "node_modules/" not in path]
    imported = {
        name for each in map(in_bytes, lane.imported) for _, text in code for name in each.findall(b"\n" + text)
    }
    named = _plain("\n".join([*manifests, b"\n".join(imported).decode(errors="replace")]))
    used = [each for each in lane.catalog if any(_holds(named, _plain(package)) for package in each.packages)]
    return used + [each for each in lane.catalog if not each.packages or not (manifests or each in used)]


def _plain(names: str) -> str:
    return names.lower().replace("-", "_").replace("\\", ".")


def _holds(names: str, package: str) -> bool:
    return package in names and re.search(rf"(?<!\w){re.escape(package)}(?!\w)", names) is not None
