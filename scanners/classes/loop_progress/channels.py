"""Finds a loop that goes on receiving from a closed channel, which answers at once and for ever."""

from collections.abc import Iterator

from scanners.classes.loop_progress.stall import Stall
from scanners.cost.facts import Project
from scanners.lanes.tables import Op
from scanners.lanes.tree import Block, Call, Exit, Loop, Node, Switch
from scanners.resolve.flow import is_endless, leaves
from scanners.verdict.candidate import quote


def closed_channels(loop: Loop, project: Project) -> Iterator[Stall]:
    """A `select` that is all of an endless loop, where an arm neither leaves nor drops its channel."""
    choice, *rest = loop.body.children() or [None]
    if rest or not (isinstance(choice, Switch) and loop.module.lane.channel_closer and is_endless(loop)):
        return
    for arm in (each for each in choice.arms if isinstance(each, Block) and each.statements):
        head, *body = arm.statements
        receive = project.library.does(next(head.find(Call), None), Op.WAIT)
        if receive is None or receive.call.receiver or len(receive.call.args) != 1:
            continue
        channel = receive.call.args[0]
        if _goes_round(arm, body, channel, loop, project) and _gets_closed(channel, loop, project):
            message = f"Once {quote(channel)} is closed it answers at once, and the loop spins on this case."
            fix = "Leave the loop there with `return` or a labelled `break`: a plain `break` only leaves the `select`."
            yield Stall("idle-path", receive.call, message, fix, "that the process goes on after it is closed")
            return


def _goes_round(arm: Block, body: list[Node], channel: Node, loop: Loop, project: Project) -> bool:
    """An arm that answers a cancellation with a last call may end the process there, as a fatal log does."""
    is_dropped = any(project.variables.writes_in(loop, channel))
    may_stop = any(isinstance(each, Call) for each in body[-1:]) and isinstance(channel, Call)
    return not (is_dropped or may_stop or any(leaves(each, loop) for each in arm.find(Exit)))


def _gets_closed(channel: Node, loop: Loop, project: Project) -> bool:
    """A context's; or one that the code around the loop closes, if no other case ends the loop either."""
    unit, lane = channel.scope.unit, channel.module.lane
    if isinstance(channel, Call):
        return channel.name == lane.closing_signal
    calls = (each for each in unit.home.nodes_of(unit) if isinstance(each, Call) and each.name == lane.channel_closer)
    # What the loop's own function closes is closed only after the loop.
    closed = (given for each in calls if each.scope is not loop.scope for given in each.args)
    is_left = any(leaves(each, loop) for each in loop.find(Exit))
    return not is_left and any(project.variables.same(each, channel) for each in closed)
