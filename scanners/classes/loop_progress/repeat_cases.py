"""Supposes that a round gets the same answer as the last: the same page, the same match, or the same error."""

from collections.abc import Iterator

from scanners.classes.loop_progress.moves import Moves
from scanners.classes.loop_progress.stall import Case, Stall, Trust
from scanners.classes.loop_progress.terms import EMPTY
from scanners.cost.failures import error_source, failure_before, waits
from scanners.index.patterns import matches
from scanners.lanes.normal import form_of
from scanners.lanes.quirks import Quirk
from scanners.lanes.tables import Kind, Op
from scanners.lanes.tree import (
    Assign,
    Binary,
    Block,
    Call,
    Collection,
    Constant,
    Emit,
    Exit,
    Field,
    If,
    Index,
    Name,
    Node,
    Pair,
    Pattern,
    Try,
    Unknown,
)
from scanners.resolve.calls import is_own_call
from scanners.resolve.flow import is_endless
from scanners.resolve.variables import Write
from scanners.verdict.candidate import quote

_PAGE_OPTION = r"(?i)^(page(_?(no|number|token|index))?|offset|skip|cursor|after|start_?at)$"
_NEXT_PAGE = r"(?i)^(next(_?(page|cursor|token|link|url|offset|marker)\w*)?|(end_?)?cursor|continuation_?token)$"


class RepeatCases(Moves):
    def __iter__(self) -> Iterator[Case]:
        yield from (case for each in self._writes for case in (*self._expansion(each), *self._round_robin(each)))
        for assign in (each for each in self._own if isinstance(each, Assign) and each.value):
            for call in assign.find(Call):
                if self._library.quirk(call) is Quirk.NEXT_MATCH:
                    yield from self._same_match(call)
                elif self._is_unturned_page(call, assign):
                    message = f"{quote(call)} is asked for the same page every round, so the loop never ends."
                    stall = Stall(
                        "idle-path",
                        call,
                        message,
                        "Pass it the next page's number or cursor.",
                        "that it gives the same again",
                    )
                    yield Case(stall, {form_of(call): ("page",)}, trust=Trust.STEADY, has_happened=True)

    def _expansion(self, write: Write) -> Iterator[Case]:
        """A text whose placeholders are filled in, from a table, for as long as it has any."""
        value, test = write.value, self._loop.test
        if not (isinstance(value, Call) and test and self._library.quirk(value) is Quirk.REPLACES and value.args):
            return
        is_searched = any(self._variables.same(each, write.target) for each in test.walk())
        is_measured = any(map(self._library.measured, test.walk()))
        parts = [part for each in self._project.flow.values(value.args[-1]) for part in each.walk()]
        definitions = (one for each in parts if isinstance(each, Name) for one in self._project.flow.reaching(each))
        is_looked_up = any(each.source == "element" for each in definitions) or any(
            (isinstance(each, Index) and not isinstance(each.key, Constant)) or self._library.does(each, Op.GET)
            for each in parts
        )
        if is_searched and is_looked_up and not is_measured and len(self._moves(write.target)) == 1:
            message = f"If a value that {quote(value)} puts in holds its own placeholder, the loop never ends."
            fix = "Replace all of them in one pass, or count the passes."
            stall = Stall("idle-path", value, message, fix, "that a value can name itself")
            yield Case(stall, {form_of(value): write.target, form_of(test): True}, trust=Trust.STEADY)

    def _round_robin(self, write: Write) -> Iterator[Case]:
        """A position that wraps round, in search of an item that may not be there."""
        value, same = write.value, self._variables.same
        if not (isinstance(value, Binary) and value.op == "%" and self._library.measured(value.right)):
            return
        sides = filter(None, (self._library.comparison(part) for each in self._tests for part in each.walk()))
        if not any(same(left, write.target) or same(right, write.target) for left, _, right in sides):
            message = f"{quote(write.node)} wraps round: if no item ends the search, nothing does."
            stall = Stall("idle-path", write.node, message, "Stop after one full turn.", "that no item may fit")
            yield Case(stall, {form_of(value): write.target}, trust=Trust.STEADY)

    def _is_unturned_page(self, fetch: Call, assign: Assign) -> bool:
        given = [*fetch.args, *fetch.named]
        is_map_read = self._library.use(fetch) is not None and not fetch.named
        if not given or is_map_read or is_own_call(fetch) or not all(map(self._is_steady, (*given, fetch.callee))):
            return False
        if any(self._is_handed_elsewhere(name, fetch) for each in given for name in each.find(Name)):
            return False
        tested = [part for test in self._tests for part in self._sources(test)]
        if fetch not in tested and not any(assign.parent is each.parent for each in tested if isinstance(each, Assign)):
            return False
        read = (each for each in tested if getattr(each.parent, "callee", None) is not each)
        names = (each.name if isinstance(each, Field) else getattr(each, "value", "") for each in read)
        if any(matches(_NEXT_PAGE, str(each)) for each in names):
            return not waits(self._own, self._project)
        # With no cursor in the answer, the loop may be emptying the first page, unless it only gathers.
        options = (each for one in given for each in one.find(Pair) if isinstance(each.value, Name))
        others = (each for each in self._loop.find(Call) if not assign.holds(each))
        return any(matches(_PAGE_OPTION, each.name or "") for each in options) and all(map(self._library.use, others))

    def _is_handed_elsewhere(self, name: Name, fetch: Call) -> bool:
        """Whether the loop does anything else with an argument, by which it might move it on."""
        variable = name.variable
        uses = variable.uses if variable and not variable.is_top_level else ()
        others = (each.parent for each in uses if self._loop.holds(each) and not fetch.holds(each))
        return any(isinstance(each, Field | Call) or getattr(each, "owner", None) for each in others)

    def _same_match(self, search: Call) -> Iterator[Case]:
        """A pattern moves on only if it is global, is kept between rounds, and has matched something."""
        made = list(self._project.flow.values(search.receiver or search))
        is_moved = any(each.name == "lastIndex" for each in self._loop.find(Field))
        if len(made) != 1 or is_moved or not all(map(self._is_steady, search.args)):
            return
        pattern, compiled = made[0], self._library.does(made[0], Op.COMPILE)
        if isinstance(pattern, Unknown) and not pattern.parts:
            flags = pattern.text.rpartition("/")[2]  # Of a literal, which has no node of its own.
        elif compiled and all(isinstance(each, Constant) for each in compiled.call.args[1:]):
            flags = "".join(str(getattr(each, "value", "")) for each in compiled.call.args[1:])
        else:
            return
        said, form = quote(search), form_of(search)
        if self._loop.holds(pattern) or {"g", "y"}.isdisjoint(flags):
            message = f"{said} starts from the beginning every round, so it finds the same match for ever."
            stall = Stall("idle-path", search, message, "Make the pattern once, before the loop, with the `g` flag.")
            yield Case(stall, {form: (Collection, ("match",))}, trust=Trust.ASIDE)
        elif compiled and compiled.subject and self._is_given_whole(compiled.subject):
            message = f"If {quote(compiled.subject)} can match nothing, {said} stays in place and the loop never ends."
            fix = "Use `matchAll`, or step `lastIndex` past an empty match."
            stall = Stall("zero-step", search, message, fix, "that the pattern can be empty")
            yield Case(stall, {form: (Collection, EMPTY)}, trust=Trust.ASIDE)

    def _is_given_whole(self, pattern: Node) -> bool:
        """Whether it comes from a caller or an object, with no text of the code's own that it would have to match."""
        parts = [part for each in self._project.flow.values(pattern) for part in each.walk()]
        texts = (each for each in parts if isinstance(each, Constant) and not isinstance(each.parent, Call | Index))
        is_fixed = any(each.value for each in texts) or any(getattr(each, "name", "") == "source" for each in parts)
        return not is_fixed and any(not isinstance(each, Name) for each in self._project.variance.inputs(pattern))

    def spinning(self) -> Stall | None:
        """A failure after which the loop at once makes the same call again, however often it has failed."""
        loop = self._loop
        if not is_endless(loop) or waits(loop.walk(), self._project) or any(each.is_yield for each in loop.find(Emit)):
            return None
        leaves = [each for each in self._own if isinstance(each, Exit) and each.kind != "continue"]
        for branch, tried in self._failures():
            is_dropped = all(each.kind == "continue" for each in branch.find(Exit)) and not any(branch.find(If))
            writes = (
                write for each in loop.walk() if each.end <= branch.end for write in self._variables.changes(each)
            )
            kept = (each.target for each in writes if not self._only_gathers(each))
            is_counted = not all(map(self._is_made_each_round, kept))
            is_drawn = any(self._library.does(each, Op.RANDOM) for each in self._own)
            call = next((each for each in tried.find(Call) if not self._library.does(each, Op.PURE)), None)
            if call and leaves and is_dropped and not (is_counted or is_drawn) and self._is_tried_first(tried, branch):
                message = f"When {quote(call)} fails, the loop tries it again at once, with no limit."
                fix = "Leave the loop on an error that will not clear, or count the tries and wait between them."
                return Stall("idle-path", call, message, fix, f"that {quote(call)} can keep failing")
        return None

    def _failures(self) -> Iterator[tuple[Node, Node]]:
        """Each branch that takes a failure and goes round again, with the statement that failed."""
        last = self._loop.body.children()[-1:]
        for node in self._own:
            if isinstance(node, Try):
                ends = (each for each in node.handlers if node in last or any(each.find(Exit)))
                yield from ((each, node.body) for each in ends)
            elif isinstance(node, If) and isinstance(node.test, Binary) and any(node.then.find(Exit)):
                made = error_source(node.test.left, self._project)
                if made and failure_before(node.then, self._project) is node.test:
                    is_one_of_several = isinstance(made.parent, Block) and made.parent is not self._loop.body
                    yield node.then, made.parent if made.parent and is_one_of_several else made
                elif made and node.otherwise is None and (rest := self._after_success(node)):
                    yield rest, self._first_part(made)

    def _after_success(self, test: If) -> Node | None:
        """The one statement that follows `if err == nil { break }` and ends the round."""
        statements = list(self._loop.body.children())
        rest = statements[statements.index(test) + 1 :] if test in statements else []
        is_failure = len(rest) == 1 and rest[0] and failure_before(rest[0], self._project) is test.test
        return rest[0] if is_failure and all(each.kind != "continue" for each in test.find(Exit)) else None

    def _first_part(self, assign: Node) -> Node:
        """`rows, err := read()` is two assignments, of which the first holds the call."""
        return next((each for each in self._own if isinstance(each, Assign) and each.start == assign.start), assign)

    def _only_gathers(self, write: Write) -> bool:
        """Whether it adds to a collection that no test of the loop reads."""
        is_added = write.effect in ("add", "extend") or bool(self._library.does(write.value, Op.ADD, Op.CONCAT))
        is_list = self._project.types.kind(write.target) is Kind.LIST
        return is_added and is_list and all(each.node is not write.node for each in self._writes)

    def _is_tried_first(self, tried: Node, branch: Node) -> bool:
        """Whether the failing call opens the round, and so is not about an item that an earlier call brought."""
        calls = [each for each in self._own if isinstance(each, Call) and each.start < branch.start]
        unknown = [each for each in calls if not self._library.use(each) or self._library.does(each, Op.PARSE, Op.GET)]
        takes = any(self._library.does(each, Op.TAKE, Op.TAKE_FRONT, Op.FIRST) for each in calls)
        return not takes and len({each.start for each in unknown}) == 1 and tried.holds(unknown[0])

    def _is_made_each_round(self, target: Node) -> bool:
        if isinstance(target, Pattern):
            return all(self._is_made_each_round(each) for _, each in target.parts)
        variable = target.variable if isinstance(target, Name) else None
        made = [each.node for each in variable.definitions] if variable else []
        return bool(made) and not any(getattr(each, "op", "") for each in made) and all(map(self._loop.holds, made))
