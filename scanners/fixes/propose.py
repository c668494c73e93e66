"""Picks the patch for a row."""

from collections.abc import Callable, Iterable

from scanners.fixes.edits import Patch
from scanners.fixes.site import Site
from scanners.fixes.style import NoFix
from scanners.text import utf8

Writer = Callable[[Site], Patch]
"""Writes the patch for one form of a defect, or raises `NoFix`."""


def propose(site: Site, writers: Iterable[Writer]) -> Patch:
    """Raises `NoFix`."""
    if not site.operation.module.path.isprintable():
        raise NoFix  # A patch's header cannot name the file.
    caveat = ""
    for write in writers:
        try:
            patch = write(site)
        except NoFix as refusal:
            caveat = caveat or str(refusal)
            continue
        if b"\n" in patch.source and b"\n" not in utf8(site.project.index.snapshot.read(patch.path)):
            raise NoFix("No patch is offered, because the file's lines end in a bare CR.")
        return patch
    raise NoFix(caveat)
