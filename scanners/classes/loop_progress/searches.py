"""Finds the search or the read that moves a loop through its input, where its failure goes unnoticed."""

from typing import Literal

from scanners.cost.facts import Project
from scanners.index.patterns import steps_of
from scanners.lanes.tables import Op
from scanners.lanes.tree import (
    Assign,
    Binary,
    Block,
    Call,
    Constant,
    Emit,
    Exit,
    If,
    Index,
    Loop,
    Name,
    Node,
    Pattern,
    Slice,
    Switch,
    Unary,
)
from scanners.resolve.flow import atoms, conditions, is_endless, loops_around, split
from scanners.resolve.library import number_in


def unchecked_search(loop: Loop, project: Project) -> tuple[Call, Node, Node] | None:
    """The search, the position that it sets, and the text: `at = text.find("}", at) + 1` while `at < len(text)`."""
    sides = project.library.comparison(loop.test) if loop.test and loop.module.lane.text_searches else None
    text = project.library.measured(sides[2]) if sides and sides[1] in ("<", "<=") else None
    if sides is None or text is None:
        return None
    if any(_is_checked(each, project) for each in loop.body.find(Name) if each.id == sides[0].text):
        return None
    for write in project.variables.writes_to(sides[0]):
        is_own = isinstance(write.node, Assign) and next(loops_around(write.node), None) is loop
        value = write.value if is_own else None
        found = value.left if isinstance(value, Binary) and value.op == "+" and number_in(value.right) else value
        if found and (search := _search_behind(found, text, project)) and not _is_expected(search, text, project):
            is_relative = write.effect == "extend"  # Then only a step of exactly one stands still.
            if not is_relative or (isinstance(value, Binary) and number_in(value.right) == 1):
                return search, sides[0], text
    return None


def _search_behind(found: Node, text: Node, project: Project) -> Call | None:
    """The search of the text that gives the value, if nothing but sums and slices ever looks at that value."""
    values = list(project.flow.values(found))
    search = values[0] if len(values) == 1 else None
    if not isinstance(search, Call) or search.name not in search.module.lane.text_searches:
        return None
    uses = found.variable.uses if isinstance(found, Name) and found.variable else []
    is_compared = any(_is_compared(each, project) for each in uses)
    return search if not is_compared and any(project.variables.same(each, text) for each in search.walk()) else None


def _is_compared(use: Node, project: Project) -> bool:
    above = list(use.ancestors())[:2]
    return isinstance(use.parent, Switch) or any(
        project.library.comparison(each) or each.text.startswith("~") for each in above
    )


def _is_checked(position: Node, project: Project) -> bool:
    """Whether the position itself is tested for what a failed search leaves in it."""
    sides = project.library.comparison(position.parent) if position.parent else None
    is_tested_bare = isinstance(position.parent, Switch | Unary | If)
    return is_tested_bare or (sides is not None and number_in(sides[2]) is not None)


def _is_expected(search: Call, text: Node, project: Project) -> bool:
    """Whether an earlier test asked for the same mark, or the search is for a mark that a variable holds."""
    mark = next((each for each in search.args if isinstance(each, Constant)), None)
    tests = (test for test, _ in conditions(search) if project.library.membership(test) or isinstance(test, Call))
    return mark is None or _ends_in(mark, text, project) or any(mark.text in each.text for each in tests)


def _ends_in(mark: Node, text: Node, project: Project) -> bool:
    """Whether the code puts the mark on the text itself."""
    values = (each.value for each in project.variables.writes_to(text) if each.value)
    return any(mark.text[1:-1] in part.text for each in values for part in each.find(Constant))


def unnoticed_end(loop: Loop, project: Project) -> Call | None:
    """A read whose result at the end of the input passes every test, and so sends the loop round again."""
    names = loop.module.lane.stream_reads
    for assign in (each for each in loop.find(Assign) if names and next(loops_around(each), None) is loop):
        read = next((each for each in steps_of(assign.value) if each.name in names), None)
        if read and project.calls.target(read) is None and _AtTheEnd(assign, read, loop, project).goes_round():
            return read
    return None


def unbounded_scan(loop: Loop, project: Project) -> Index | None:
    """The read in `while (text[at] !== "\\n") at++`, where nothing but that mark ends the loop."""
    if not loop.module.lane.reads_past_end or loop.test is None or next(loop.body.find(Exit), None):
        return None
    tests = [project.library.comparison(each) for each, truth in split(loop.test, True) if truth]
    reads = [each[0] for each in tests if each and each[1] == "!=" and isinstance(each[2], Constant) and each[2].value]
    read = reads[0] if reads and len(reads) == len(list(atoms(loop.test))) else None
    if not isinstance(read, Index) or any(not project.library.use(each) for each in loop.body.find(Call)):
        return None
    if any(each and _ends_in(each[2], read.owner, project) for each in tests):
        return None
    counter = read.key.target if isinstance(read.key, Assign) else read.key
    steps = project.variables.writes_in(loop, counter)
    return read if steps and all(getattr(each.node, "op", "") == "+" for each in steps) else None


class _AtTheEnd:
    """Follows one round of a loop, knowing only that a read gave nothing."""

    def __init__(self, reading: Assign, read: Call, loop: Loop, project: Project) -> None:
        self._reading = reading
        self._read = read
        self._loop = loop
        self._project = project

    def goes_round(self) -> bool:
        loop = self._loop
        stays = is_endless(loop) or (loop.test is not None and self._truth(loop.test) is True) or self._waits_for_more()
        return stays and self._outcome(loop.body) != "may leave"

    def _waits_for_more(self) -> bool:
        """`while len(data) < size: data += stream.read(size - len(data))`"""
        sides = self._project.library.comparison(self._loop.test) if self._loop.test else None
        gathered = self._project.library.measured(sides[0]) if sides and sides[1] == "<" else None
        own = self._project.variables.writes_in(self._loop, gathered) if gathered else []
        return bool(own) and all(each.effect == "extend" and self._is_empty(each.value) for each in own)

    def _is_empty(self, node: Node | None) -> bool:
        """Whether it is what was read, or a part or a trimmed form of that."""
        if node is None or node is self._read:
            return node is not None
        if node is self._reading or self._project.variables.same(node, self._reading.target):
            return not self._reading.op and self._is_empty(self._reading.value)
        text = self._project.library.does(node, Op.TEXT)
        return self._is_empty(node.owner if isinstance(node, Slice) else text.subject if text else None)

    def _truth(self, test: Node) -> bool | None:
        """None unless the test is about what was read, and the end of the input settles it."""
        if isinstance(test, Unary) and test.op == "not":
            inner = self._truth(test.value)
            return None if inner is None else not inner
        if isinstance(test, Binary) and test.op in ("and", "or"):
            sides, decisive = {self._truth(test.left), self._truth(test.right)}, test.op == "or"
            return decisive if decisive in sides else None if None in sides else not decisive
        if self._is_empty(test) or (
            isinstance(test, Call) and test.name == "startswith" and self._is_empty(test.receiver)
        ):
            return False
        left, op, right = self._project.library.comparison(test) or (test, "", test)
        mark = right if self._is_empty(left) else left if self._is_empty(right) else None
        if not isinstance(mark, Constant) or op not in ("==", "!=") or not (mark.value or mark.value == ""):
            return None
        return (mark.value == "") == (op == "==")

    def _outcome(self, node: Node | None) -> Literal["runs on", "goes round", "may leave"]:
        if isinstance(node, Block):
            return next((each for each in map(self._outcome, node.statements) if each != "runs on"), "runs on")
        if isinstance(node, If) and (truth := self._truth(node.test)) is not None:
            return self._outcome(node.then if truth else node.otherwise)
        if isinstance(node, Exit) and node.kind == "continue":
            return "goes round"
        return "may leave" if node and any(map(self._may_leave, node.walk())) else "runs on"

    def _may_leave(self, node: Node) -> bool:
        """By an exit, by waiting for more, or by an error that a look into what was read can raise."""
        if isinstance(node, Call) and node is not self._read:
            use = self._project.library.use(node)
            if use is None:
                is_check = any(self._project.library.comparison(each) for each in node.args)
                return is_check or is_endless(self._loop) or node.receiver is None
            return use.op in (Op.WAIT, Op.PARSE, Op.NUMBER, Op.PURE)
        return isinstance(node, Exit | Emit | Loop | Pattern) or (
            isinstance(node, Index) and self._is_empty(node.owner)
        )
