"""Picks the patch for a row."""

from collections.abc import Callable

from scanners.fixes.accumulators import fix_accumulator
from scanners.fixes.edits import Patch
from scanners.fixes.invariants import fix_invariant
from scanners.fixes.joins import fix_join
from scanners.fixes.lookups import fix_lookup
from scanners.fixes.memos import fix_overlap
from scanners.fixes.queues import fix_queue
from scanners.fixes.site import Site
from scanners.fixes.style import NoFix
from scanners.fixes.tuples import fix_tuple
from scanners.fixes.walks import fix_cycle
from scanners.text import utf8

_FIXERS: dict[str, tuple[Callable[[Site], Patch], ...]] = {
    "CX-1": (fix_lookup, fix_join),
    "CX-2": (fix_tuple, fix_accumulator),
    "CX-3": (fix_queue,),
    "CX-4": (fix_invariant,),
    "CX-5": (fix_join,),
    "RC-2": (fix_cycle,),
    "RC-3": (fix_overlap,),
}


def propose(site: Site) -> Patch:
    """Raises `NoFix`."""
    if not site.operation.module.path.isprintable():
        raise NoFix  # A patch's header cannot name the file.
    caveat = ""
    for fixer in _FIXERS.get(site.defect, ()):
        try:
            patch = fixer(site)
        except NoFix as refusal:
            caveat = caveat or str(refusal)
            continue
        if b"\n" in patch.source and b"\n" not in utf8(site.project.index.snapshot.read(patch.path)):
            raise NoFix("No patch is offered, because the file's lines end in a bare CR.")
        return patch
    raise NoFix(caveat)
