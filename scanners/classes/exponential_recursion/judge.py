"""Judges RC-3: whether results are remembered, and how far the argument can go."""

from scanners.cost.facts import Project
from scanners.cost.traversals import Traversal
from scanners.cost.walk_sources import source_of, steps_taken
from scanners.lanes.tree import Name, Node, Parameter
from scanners.precedent import Precedent
from scanners.size.evidence import Origin
from scanners.verdict.candidate import quote
from scanners.verdict.judgement import Judgement, number
from scanners.verdict.reasons import Cause, Link
from scanners.verdict.supply import judge_supply

_SAFE_EXPONENT = 25
_SHALLOW = 12


def judge(walk: Traversal, project: Project) -> Judgement:
    judgement = Judgement()
    if guard := walk.guard("memo", "visited"):
        return judgement.close(Cause.GUARDED, "results are remembered", guard.place, precedent=Precedent.MEMOISED)
    if walk.edge == "count":
        counter, size = steps_taken(walk, project)
        judgement.weigh(counter, size)
        if size.origin is Origin.CODE or (size.bound is not None and size.bound <= _SAFE_EXPONENT):
            return judgement.close(Cause.CAPPED, "the argument is small", precedent=Precedent.SMALL_SIDE)
        if size.origin is Origin.PER_ELEMENT and size.stored:
            judgement.doubt(Link.SIZE, f"that {quote(counter)} passes {_SAFE_EXPONENT}")
        elif size.origin is Origin.PER_ELEMENT or (size.origin is Origin.CAPPED and size.bound is None):
            return judgement.close(Cause.HIDDEN_CAP, "the argument is bounded, by a value that the code does not show")
        judgement.summary = f"exponential in up to {number(size.bound)} steps" if size.bound else "exponential"
        judgement.is_capped = size.bound is not None
        return judgement
    if (depth := walk.guard("depth")) and _is_shallow(depth.place, project):
        return judgement.close(
            Cause.CAPPED, "the depth cap is too low for paths to multiply", depth.place, precedent=Precedent.SMALL_SIDE
        )
    if walk.guard("path", "depth", "order"):
        key = project.relations.self_key(walk.key, walk.function.home.lane)
        source = source_of(walk, project) if key is None and not walk.is_queried else None
        is_data = source is None or (source.origin is Origin.DATA and (source.stored or source.is_sent))
        if source and source.origin is Origin.CAPPED and source.bound:
            judgement.is_capped = is_data = True
            if source.bound <= _SAFE_EXPONENT:
                return judgement.close(
                    Cause.CAPPED,
                    "there are too few nodes for paths to multiply",
                    source.place,
                    precedent=Precedent.SMALL_SIDE,
                )
        if is_data and (walk.lists_its_links or walk.guard("order") or (key is not None and key.has_many_parents)):
            judgement.summary = "users set the links, and each shared node doubles the paths below it"
            return judgement
        judgement.doubt(Link.SHAPE, "that many paths lead to one node")
        return judge_supply(judgement, walk, source, project) if source else judgement
    judgement.doubt(Link.SIZE, "that the input nests twenty deep")
    return judgement


def _is_shallow(test: Node, project: Project) -> bool:
    """Whether both the limit and the counter's first value are low, or the limit is one that the code hides."""
    counters = (each.node for name in test.find(Name) for each in project.flow.reaching(name))
    starts = [each.default for each in counters if isinstance(each, Parameter) and each.default]
    sizes = [project.sizes.of(each) for each in (*test.children(), *starts) if each]
    return not any((each.bound or 0) > _SHALLOW for each in sizes)
