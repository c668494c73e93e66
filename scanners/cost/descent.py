"""How a walk gets from one node to the next: by a field, an element, a lookup, or a count."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Literal

from scanners.cost.cycles import forwarded_call
from scanners.cost.finders import is_fetch, is_package, keys_given
from scanners.cost.trails import OWN_KEYS, Move, Trail, distinct, moved
from scanners.index.patterns import matches, steps_of
from scanners.lanes.quirks import Quirk
from scanners.lanes.tables import Op, Walk
from scanners.lanes.tree import (
    Assign,
    Binary,
    Call,
    Collection,
    Constant,
    Field,
    Function,
    If,
    Index,
    Loop,
    Name,
    Node,
    Pair,
    Parameter,
    Pattern,
    Slice,
    Step,
    Template,
    This,
)
from scanners.resolve.bodies import argument_for, emitted, results_of, yields_of
from scanners.resolve.flow import atoms, conditions
from scanners.resolve.library import Use, number_in
from scanners.resolve.selection import gates
from scanners.resolve.variables import OWN
from scanners.schema.facts import SchemaFacts

_FINDER_NAME = r"(?i)^_*(resolve|look_?up|load|fetch|deref)|by_?(id|name|key)$"
_KEYED = ("lookup", "query", "fetch", "ask")
_HALVING = ("/", "//", ">>", ">>>")
_SUBSTRING = r"(?i)substr"
_REPLACER = r"(?i)^(replace\w*|g?sub|preg_replace_callback)$"
_DEEPEST = 200  # Values made from one another. It keeps the search within the stack.
_MOST_STEPS = 3000  # Within helpers, for one question.


@dataclass
class _Helpers:
    """What the helpers on the way return, in terms of their parameters."""

    results: dict[tuple[Function, tuple[Step, ...]], list[Trail]] = field(default_factory=dict)
    steps: int = 0
    nesting: int = 0
    unread: Node | None = None  # Where the search gave up.


class Descent:
    """Follows expressions back to a function's parameters, or to the variable that a loop walks."""

    def __init__(self, project: SchemaFacts, walked: Node | None = None, helpers: _Helpers | None = None) -> None:
        self._project = project
        self._walked = walked
        self._is_in_helper = helpers is not None
        self._helpers = helpers or _Helpers()
        self._trails: dict[Node, list[Trail]] = {}

    @property
    def unread(self) -> Node | None:
        return self._helpers.unread

    def trails(self, node: Node | None) -> list[Trail]:
        if node is None:
            return []
        if node not in self._trails:
            self._trails[node] = []
            if self._helpers.nesting > _DEEPEST:
                self._helpers.unread = node
                return []
            self._helpers.steps += 1
            self._helpers.nesting += 1
            is_root = self._walked is not None and self._project.variables.same(node, self._walked)
            self._trails[node] = distinct([Trail(self._walked)] if is_root else self._follow(node))
            self._helpers.nesting -= 1
        return self._trails[node]

    def _each(self, nodes: Iterable[Node | None]) -> list[Trail]:
        return [trail for node in nodes for trail in self.trails(node)]

    def _follow(self, node: Node) -> Iterable[Trail]:
        match node:
            case Name():
                return self._of_name(node)
            case This():
                return [Trail(OWN)]
            case Field():
                return map(self._through_link_row, moved(self.trails(node.owner), Move("field", node, node.name)))
            case Index():
                return self._keyed(node, node.owner, node.key)
            case Slice():
                return moved(self.trails(node.owner), self._cut(node, node.lower, node.upper))
            case Call():
                return self._of_call(node)
            case Binary():
                return self._of_operator(node)
            case Loop() if node.iteration and node.iteration.walk in (Walk.FIND, Walk.FILTER):
                keys = (key for test in emitted(node) for key in self._compared(test))
                return self._found_by(node, self.trails(node.source), self._each(keys))
            case Loop() if node.iteration:
                return self._of_comprehension(node)
            case If():
                return self._each((node.then, node.otherwise))
            case Assign() if node.op in ("+", "-") and number_in(node.value) is not None:
                return moved(self.trails(node.target), Move("step", node))
            case Assign():
                return self.trails(node.value)
            case Template():
                return self._joined(node, node.parts)
            case Function() | Loop():
                return ()
        return self._each(node.children())

    def _through_link_row(self, trail: Trail) -> Trail:
        """`part.lines`, and then `line.component`: a table of links, by which any row can lead to any other."""
        if [each.kind for each in trail.moves] != ["field", "element", "field"]:
            return trail
        rows, _, last = trail.moves
        is_link = all(self._project.relations.is_relation(each.name, each.node.module.lane) for each in (rows, last))
        return moved([trail], Move("query", last.node, last.name))[0] if is_link else trail

    def _of_name(self, name: Name) -> Iterator[Trail]:
        access = self._project.variables.access(name)
        if access and access.root == OWN:
            getter = self._project.names.symbol(name)
            found = self._through(name, getter) if isinstance(getter, Function) else []
            yield from found or [Trail(OWN, (Move("field", name, name.id),))]
        if name.variable is None or name.variable.is_top_level:
            return
        for definition in self._project.flow.reaching(name):
            node = definition.node
            parts = [Move("field", name, step) for step in definition.steps if isinstance(step, str)]
            if isinstance(node, Parameter):
                yield Trail(node, (), definition.steps)
                yield from self._given_to(node.scope, parts)
            elif isinstance(node, Loop) and definition.source == "accumulator":
                yield from self.trails(node.seed)
            elif isinstance(node, Loop):
                yield from moved(self.trails(node.source), Move("element", node), *parts)
                yield from moved(self._selected_by(node, name), *parts)
            elif isinstance(node, Assign) and (own := _own_item(node.value, definition.steps)):
                yield from self.trails(own)
            elif isinstance(node, Assign) and isinstance(node.value, Call) and definition.steps and not parts:
                yield from self.of_part(node.value, definition.steps)
            elif isinstance(node, Assign):
                is_rest = (
                    isinstance(node.target, Pattern)
                    and any(isinstance(step, int) for step, _ in node.target.parts)
                    and not definition.steps
                )
                yield from moved(self.trails(node), *([Move("shorten", name)] if is_rest else parts))
        if not any(isinstance(each.node, Parameter) for each in name.variable.definitions):
            yield from self._each(
                each.value for each in self._project.variables.writes_to(name) if each.effect in ("add", "extend")
            )

    def _selected_by(self, loop: Loop, use: Name) -> list[Trail]:
        """The keys that an element has been found equal to, where it is used."""
        held = ((test, truth) for test, truth in conditions(use) if loop.holds(test))
        sides = ((self._project.library.comparison(test), truth) for test, truth in held)
        matched = [key for test in gates(loop) for key in self._compared(test)]
        matched += (
            each for pair, truth in sides if pair and pair[1] == ("==" if truth else "!=") for each in pair[::2]
        )
        keys = [each for each in matched if not self._project.variance.varies(each, loop)]
        column = next((each.name for each in matched if isinstance(each, Field) and each not in keys), "")
        return moved(self._foreign(self._each(keys), loop.source), Move("lookup", loop.source or loop, column))

    def _given_to(self, callback: Function, parts: list[Move]) -> list[Trail]:
        """A replacer is given the parts of the text that match, and any other callback the call's outcome."""
        call = callback.parent
        if not isinstance(call, Call) or callback.name:
            return []
        if matches(_REPLACER, call.name):
            texts = (each for each in (call.receiver, *call.args) if each is not callback)
            return moved(self._each(texts), Move("element", call))
        return moved(self.trails(call.receiver if call.name == "then" else call), *parts)

    def _keyed(self, node: Node, container: Node | None, key: Node | None) -> list[Trail]:
        inside = self.trails(container)
        if isinstance(key, Constant):
            return moved(inside, Move("field", node, str(key.value)))
        return self._found_by(node, inside, self.trails(key))

    def _found_by(
        self, node: Node, inside: list[Trail], keys: list[Trail], kind: Literal["lookup", "ask"] = "lookup"
    ) -> list[Trail]:
        """A key that comes from the container itself, as in `value[name] for name in value`, picks an owned part."""
        owners = {each.root for each in inside if each.root != OWN or not each.moves}
        kinds = {move.kind for each in keys for move in each.moves}
        is_position = bool(kinds & {"step", "halve"}) and "element" not in kinds  # Bytes put together make a key.
        foreign = [each for each in keys if each.root not in owners and not is_position]
        return [*moved(foreign, Move(kind, node)), *moved(inside, Move("element", node))]

    def _compared(self, test: Node) -> Iterator[Node]:
        for part in test.walk():
            if (comparison := self._project.library.comparison(part)) and comparison[1] == "==":
                yield from (comparison[0], comparison[2])

    def _of_comprehension(self, loop: Loop) -> list[Trail]:
        results = self._each(emitted(loop)) or self.trails(loop.source)
        keys = self._each(self._compared(loop.body.test)) if isinstance(loop.body, If) else []
        return self._found_by(loop, results, keys) if keys else results

    def _cut(self, node: Node, lower: Node | None, upper: Node | None) -> Move:
        is_by_one = all(each is None or number_in(each) is not None for each in (lower, upper))
        bounds = (each for bound in (lower, upper) if bound for each in self._project.flow.values(bound))
        is_remainder = upper is None and not any(part.op in _HALVING for each in bounds for part in each.find(Binary))
        return Move("shorten" if is_by_one or is_remainder else "halve", node)

    def _of_operator(self, node: Binary) -> list[Trail]:
        if node.op in ("/", "//", ">>", "%", "*", "<<"):
            return moved(self._each((node.left, node.right)), Move("halve", node))
        if node.op == "-" or (node.op == "+" and number_in(node.right) is not None):
            return moved(self.trails(node.left), Move("step", node))
        if node.op == "+":
            return self._joined(node, (node.left, node.right))
        return self._each((node.left, node.right)) if node.op in ("|", "or", "and", "??") else []

    def _joined(self, node: Node, parts: Iterable[Node]) -> list[Trail]:
        """A path that is the old one and more cannot come round again, wherever the rest was found."""
        trails, does = self._each(parts), self._project.library.does
        is_text = isinstance(node, Template) or any(isinstance(each, Constant) for each in node.walk())
        kept = (
            each
            for each in trails
            if all(move.kind == "call" and not does(move.node, Op.PARENT_PATH) for move in each.moves)
        )
        grown = {each.root for each in kept if is_text and each.root != OWN}
        return [
            each for each in trails if each.root not in grown or all(move.kind not in _KEYED for move in each.moves)
        ]

    def _of_call(self, call: Call, part: tuple[Step, ...] = ()) -> list[Trail]:
        """`part` is the place in the result of what is wanted, as in `tree, position = parse(position)`."""
        given = [*call.args, *(pair.value for pair in call.named)]
        if self._project.library.stored(call):
            steps = (call, *steps_of(call.receiver))  # `query(sql).bind(id).one()`
            arguments = (each for step in steps for each in (*step.args, *step.named))
            selecting = (each for argument in arguments for each in self._conditions(argument, "", call))
            return [*selecting, *self.trails(call.receiver)]
        if (use := self._project.library.use(call)) and not (use.op is Op.GET and is_package(call.receiver)):
            return self._of_library(use)
        if quirk := self._project.library.quirk(call):
            texts = given if quirk is Quirk.NEXT_MATCH else [call.receiver]
            return [] if quirk in (Quirk.DECODES, Quirk.MAY_MISS) else moved(self._each(texts), Move("call", call))
        if name := self._project.calls.field_read(call):
            return moved(self.trails(call.receiver), Move("field", call, name, is_accessor=True))
        callee = self._project.calls.callee(call)
        is_on_the_way = call.receiver is None or self._each((call.receiver, *given))
        inside = self._through(call, callee, part) if callee and callee.role != "constructor" and is_on_the_way else []
        kinds = {move.kind for each in inside for move in each.moves}
        if inside and (kinds & {"lookup", "query"} or kinds.isdisjoint(("fetch", "ask", "call"))):
            return inside
        if keys := self._foreign(self._each(keys_given(call, self._project)), call.receiver):
            return moved(keys, Move("lookup", call))
        if inside:
            return inside
        if is_fetch(call) and (keys := self._foreign(self._each(given), call.receiver)):
            return moved(keys, Move("fetch", call))
        own = self.trails(call.receiver)
        if own and not isinstance(call.receiver, This):
            asked = self._found_by(call, own, self._each(given), "ask")
            return [
                *(each for each in asked if each.moves[-1].kind == "ask"),
                *moved(own, Move("field", call, call.name)),
            ]
        is_object = (
            isinstance(call.receiver, Name)
            and call.receiver.variable is not None
            and not call.receiver.variable.is_top_level
        )
        own = moved(own, Move("field", call, call.name)) if not given else []
        return [
            *own,
            *moved(
                self._each(given),
                Move("ask" if is_object or matches(_FINDER_NAME, call.name) else "call", call, call.name),
            ),
        ]

    def _foreign(self, keys: list[Trail], receiver: Node | None) -> list[Trail]:
        """The keys that do not come from the very object that is asked."""
        owners = {each.root for each in self.trails(receiver) if each.root != OWN}
        return [each for each in keys if each.root not in owners]

    def _conditions(self, node: Node, column: str, query: Call) -> Iterator[Trail]:
        """The trails of the values that a query selects by, each move named for its column."""
        if isinstance(node, Pair):
            is_operator = (node.name or "$").startswith("$") or node.name in ("in", "equals", "eq")
            yield from self._conditions(node.value, column if is_operator else node.name or "", query)
        elif isinstance(node, Collection | If):
            parts = node.items if isinstance(node, Collection) else filter(None, (node.then, node.otherwise))
            yield from (each for item in parts for each in self._conditions(item, column, query))
        elif isinstance(node, Function):
            tests = (atom for result in results_of(node) for atom in atoms(result) if isinstance(atom, Binary))
            yield from (each for test in tests for each in self._conditions(test, column, query))
        elif isinstance(node, Binary) and node.op == "==" and isinstance(node.left, Field):
            yield from self._conditions(node.right, node.left.name, query)
        elif isinstance(node, Call) and (node.named or any(isinstance(each, Binary) for each in node.args)):
            yield from (each for part in node.children() if part for each in self._conditions(part, column, query))
        elif not (isinstance(node, Field) and node.name == column and column not in OWN_KEYS):
            # `teamId: this.teamId` keeps the walk within one team, and is not the link that it follows.
            yield from moved(self.trails(node), Move("query", query, column.partition("__")[0]))

    def _of_library(self, use: Use) -> list[Trail]:
        if use.op in (Op.GET, Op.GET_OR_PUT):
            return self._keyed(use.call, use.subject, use.operand)
        if use.op is Op.SLICE:
            lower, upper = [*use.operands, None, None][:2]
            return moved(self.trails(use.subject), self._cut(use.call, lower, upper))
        is_from_second = use.op is Op.TEXT and matches(_SUBSTRING, use.call.name) and number_in(use.inputs[-1]) == 1
        if is_from_second or use.call.name == "chop":
            return moved(self.trails(use.subject), Move("shorten", use.call))
        if use.op in (Op.PARENT_PATH, Op.SPLIT, Op.TEXT, Op.PARSE):
            return moved(self.trails(use.subject), Move("call", use.call, use.call.name))
        if use.op is Op.FIRST and isinstance(use.subject, Name):
            return moved(self.trails(use.subject), Move("element", use.call))
        if use.op in (Op.LENGTH, Op.CONTAINS, Op.POSITION):
            return []
        return self._each(use.inputs if use.op in (Op.CONCAT, Op.CHAIN, Op.ZIP, Op.MIN, Op.MAX) else [use.subject])

    def _through(self, call: Call | Name, callee: Function, part: tuple[Step, ...] = ()) -> list[Trail]:
        helpers, question = self._helpers, (callee, part)
        if question not in helpers.results:
            if not self._is_in_helper:
                helpers.steps = 0
            elif helpers.steps > _MOST_STEPS:
                helpers.unread = call
                return []
            helpers.results[question] = []
            inner = Descent(self._project, helpers=helpers)
            results = [*results_of(callee), *(each.value for each in yields_of(callee))]
            found = (trail for each in results for trail in inner.of_part(each, part))
            helpers.results[question] = distinct(each for each in found if each.moves)
        name = [] if forwarded_call(callee) else [Move("field", call, callee.name)]
        trails = (
            each
            for each in helpers.results[question]
            if each.root == OWN or getattr(each.root, "scope", None) is callee
        )
        return [each for trail in trails for each in moved(self.given(call, trail), *name, *trail.moves)]

    def of_part(self, result: Node | None, part: tuple[Step, ...]) -> list[Trail]:
        """The trails of one place in a tuple, where the code shows it; otherwise of the whole."""
        if len(part) == 1 and isinstance(part[0], int) and isinstance(result, Call):
            return self._of_call(result, part)
        return self.trails(_own_item(result, part) or result)

    def given(self, call: Node, start: Trail) -> list[Trail]:
        """The trails of what a call supplies where a trail in its callee starts."""
        if not isinstance(start.root, Parameter):
            receiver = call.receiver if isinstance(call, Call) else getattr(call, "owner", None)
            return self.trails(receiver) if receiver else [Trail(OWN)]
        argument = argument_for(call, start.root) if isinstance(call, Call) else None
        if start.part and isinstance(argument, Collection):
            return self.trails(argument.entry(str(start.part[0])))
        return moved(self.trails(argument), *(Move("field", call, str(step)) for step in start.part))


def _own_item(value: Node | None, steps: tuple[Step, ...]) -> Node | None:
    """What one name gets in `head, rest = items[0], items[1:]`."""
    items = value.items if isinstance(value, Collection) and len(steps) == 1 else ()
    return next((each for at, each in enumerate(items) if at == steps[0]), None)
