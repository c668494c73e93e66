"""Judges RC-1: what sets a recursion's depth, and whom an overflow would hurt."""

from scanners.classes.recursion_depth.standstill import retry, unconditional_call, used_up
from scanners.cost.facts import Project
from scanners.cost.trails import Move
from scanners.cost.traversals import Traversal
from scanners.cost.walk_sources import compresses_path, is_parser, source_of, steps_taken
from scanners.index.patterns import matches
from scanners.lanes.tree import Binary, Block, Call, Exit, Field, Loop, This
from scanners.precedent import Precedent
from scanners.resolve.calls import is_own_call
from scanners.resolve.flow import loops_around
from scanners.resolve.library import number_in
from scanners.size.evidence import Origin, Size
from scanners.verdict.candidate import quote
from scanners.verdict.judgement import Judgement, where
from scanners.verdict.reasons import Cause, Link
from scanners.verdict.supply import judge_supply

_LIST_LINK = r"(?i)^_?(next|prev|previous|parent(_?node)?)$"
_SAFE_DEPTH = 900  # Within the smallest default stack of any lane.


def judge(walk: Traversal, project: Project) -> Judgement:
    if unconditional_call(walk, project):
        return Judgement(is_grave=walk.function.home.lane.overflow_is_fatal)
    if retry(walk, project):
        return Judgement(is_about_input=True).doubt(Link.SHAPE, "that what it retries can keep failing")
    judgement = _judge_depth(walk, project)
    if walk.unread and judgement.closed in (Cause.MILD, Cause.NOT_SUPPLIED):
        return judgement.close(Cause.UNTRACED, f"what it descends into was not traced past {where(walk.unread)}")
    leader = walk.cycle.leader if walk.cycle else walk.function
    if not judgement.closed and walk.edge == "none" and leader is not walk.function:
        others = (each for each in project.traversals.of(leader.unit) if each.function is leader)
        if any(each.edge == "none" and not judge(each, project).closed for each in others):
            return judgement.close(Cause.SAME_CAUSE, f"it is part of the recursion of `{leader.name}`", leader)
    return judgement


def _judge_depth(walk: Traversal, project: Project) -> Judgement:
    judgement, lane = Judgement(), walk.function.home.lane
    if walk.function.is_tail_recursive:
        return judgement.close(Cause.CHEAP, "the compiler turns these calls into a loop")
    if walk.edge == "halving":
        return judgement.close(Cause.CHEAP, "each call halves the problem", precedent=Precedent.SHALLOW)
    if walk.edge == "count":
        return _judge_count(walk, project)
    if guard := walk.guard("depth"):
        return judgement.close(Cause.GUARDED, "the depth is capped", guard.place, precedent=Precedent.GUARDED_WALK)
    if (broken := walk.guard("broken")) and broken.resets_cap:
        return judgement.cite("cap", broken.place, broken.flaw)
    if walk.is_awaited:
        return judgement.close(Cause.MILD, "each call waits, which frees the stack")
    if (items := used_up(walk, project)) and (size := project.sizes.of(items)).is_large and size.origin is Origin.DATA:
        judgement.weigh(items, size)
        return (
            judgement.doubt(Link.SHAPE, "that no callback between the calls frees the stack")
            if walk.site.scope is not walk.function
            else judgement
        )
    source = source_of(walk, project)
    if lane.overflow_is_fatal and source.origin is Origin.DATA and not source.stored:
        if lane.parsers_cap_depth and walk.edge == "owned" and any(_enters_a_part(each) for each in walk.moves):
            return judgement.close(
                Cause.GUARDED_ELSEWHERE,
                "the parser of the request limits how deep it nests",
                precedent=Precedent.PARSED_INPUT,
            )
        return _set_by(source, walk, Judgement(is_grave=True))
    if doubt := _per_item(walk):
        judgement.doubt(Link.SHAPE, doubt)
        return judge_supply(judgement, walk, source, project)
    return _judge_links(walk, source, project) if walk.follows_links else _judge_nesting(walk, source, project)


def _enters_a_part(move: Move) -> bool:
    return move.kind == "element" or (move.kind == "field" and not isinstance(move.node, Call))


def _judge_count(walk: Traversal, project: Project) -> Judgement:
    judgement = Judgement()
    counter, size = steps_taken(walk, project)
    judgement.weigh(counter, size)
    if size.origin <= Origin.CAPPED and (size.bound or 0) <= _SAFE_DEPTH:
        return judgement.close(Cause.CAPPED, "the depth is counted, and small", precedent=Precedent.SHALLOW)
    if _always_branches(walk, project):
        return judgement.close(Cause.MILD, "the number of calls gives out long before the depth does")
    if size.origin is Origin.PER_ELEMENT or walk.is_awaited:
        return judgement.close(Cause.STAYS_SMALL, "the count is small, or each call waits and so frees the stack")
    if size.origin is not Origin.DATA:
        judgement.doubt(Link.SIZE, "that the count reaches thousands")
    strides = (each.node.right for each in walk.moves if isinstance(each.node, Binary))
    if size.indirect or any(number_in(each) is None for each in strides):
        judgement.doubt(Link.SHAPE, "that the steps are small")
    return judgement


def _always_branches(walk: Traversal, project: Project) -> bool:
    """False if some call is the only one on its path, so that an input can go deep at little cost."""
    calls = [route[0].call for route in walk.cycle.routes] if walk.cycle else []
    pairs = ((one, other) for one in calls for other in calls if one.start < other.start)
    is_nested = any(next(loops_around(each), None) for each in walk.function.body.find(Loop))
    is_repeated = all(next(loops_around(each), None) for each in calls)
    return is_nested or is_repeated or any(project.flow.can_follow(*each) for each in pairs)


def _judge_nesting(walk: Traversal, source: Size, project: Project) -> Judgement:
    """Descending into a value's own parts matters only where one deep value stops a job that others share."""
    judgement, lane = Judgement(), walk.function.home.lane
    is_from_outside = source.stored or (source.origin is Origin.DATA and walk.edge == "none")
    if is_from_outside and (reach := project.reach.of(walk.function)) and reach.entry.side == "job":
        return _set_by(source, walk, judgement)
    if lane.overflow_is_fatal and walk.edge == "none" and source.origin is Origin.CALLER and is_parser(walk, project):
        judgement.doubt(Link.REACH, "that a caller passes on input from strangers")
        return _set_by(source, walk, judgement)
    if source.is_sent and (limit := project.index.body_limit(lane)):
        return judgement.close(Cause.CAPPED, f"parsed input under {limit}", precedent=Precedent.PARSED_INPUT)
    if lane.overflow_is_fatal:
        return judgement.close(
            Cause.NOT_SUPPLIED, "it descends into its own parts, whose depth no input was seen to set"
        )
    return judgement.close(Cause.MILD, "it descends into its own parts, and an overflow fails only this call")


def _per_item(walk: Traversal) -> str:
    """What is unproven, if this is no descent into parts but a loop written as recursion."""
    if not walk.branches and {each.kind for each in walk.moves} == {"field"} and matches(_LIST_LINK, walk.key):
        return f"that the chain of {quote(walk.step)} gets thousands long"
    if walk.edge == "none" and _starts_over(walk):
        return "that the input can make it start over thousands of times"
    return ""


def _starts_over(walk: Traversal) -> bool:
    """Whether a method with no arguments ends by calling itself, as a lexer may after skipping a comment."""
    call = walk.site
    if (
        not (isinstance(call, Call) and is_own_call(call) and call.name == walk.function.name)
        or walk.function.parameters
    ):
        return False
    siblings = call.parent.statements if isinstance(call.parent, Block) else ()
    after = next((each for each in siblings if each.start >= call.end), call.parent)
    return isinstance(after, Exit) and after.kind == "return" and not next(loops_around(call), None)


def _judge_links(walk: Traversal, source: Size, project: Project) -> Judgement:
    judgement, lane = Judgement(), walk.function.home.lane
    if lane.stack_grows and (walk.is_queried or (source.stored and walk.guard("visited"))):
        return judgement.close(Cause.MILD, "the stack grows, so it takes millions of levels, each a stored row")
    if compresses_path(walk, project):
        return judgement.close(Cause.STAYS_SMALL, "it points each node at the root, which keeps the chains short")
    key = project.relations.self_key(walk.key, lane) if walk.key else None
    if lane.stack_is_short and _searches_a_graph(walk, source):
        judgement.is_about_input = True
        return judgement.doubt(Link.SIZE, f"that a chain of {quote(walk.step)} gets a thousand long")
    if key is not None or source.origin is Origin.DATA or walk.is_queried:
        reach = project.reach.of(walk.function)
        if reach is not None and reach.entry.side != "job" and not lane.overflow_is_fatal:
            return judgement.close(Cause.MILD, "data sets the depth, but an overflow fails only this request")
        if reach is None and not (source.stored or walk.is_queried):
            judgement.doubt(Link.SIZE, "that it walks stored rows")
        judgement.is_grave = lane.overflow_is_fatal
        judgement.summary = f"stored rows set the depth, with no cap{f' ({key.path}:{key.line})' if key else ''}"
        return judgement
    has_named_nodes = not walk.is_generic or (walk.subject is not None and project.types.stated(walk.subject).cls)
    if walk.guard("visited", "path") and has_named_nodes:
        return judgement.close(
            Cause.STAYS_SMALL, "it visits each node once, and such relations are rarely thousands deep"
        )
    judgement.doubt(Link.SIZE, f"that a chain of {quote(walk.step)} gets thousands long")
    return judge_supply(judgement, walk, source, project)


def _searches_a_graph(walk: Traversal, source: Size) -> bool:
    """A search goes as deep as the graph's longest path, which unlike a tree's height grows with its size."""
    tables = (
        getattr(each.node, "receiver", None) or getattr(each.node, "owner", None)
        for each in walk.moves
        if each.kind == "lookup"
    )
    is_kept = any(isinstance(each, Field) and isinstance(each.owner, This) for each in tables)
    is_data = source.is_sent or (is_kept and source.origin >= Origin.UNKNOWN)
    return is_data and walk.branches and walk.guard("visited") is not None


def _set_by(source: Size, walk: Traversal, judgement: Judgement) -> Judgement:
    judgement.summary = f"the depth has no cap ({source.why or 'stored data'}, {where(source.place or walk.site)})"
    return judgement.cite("source", source.place, source.why)
