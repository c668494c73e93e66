"""Finds what caps a value: a guard clause on every path to it, or a validator that accepted it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from scanners.index.patterns import chain
from scanners.lanes.binding import Variable
from scanners.lanes.tables import Op
from scanners.lanes.tree import (
    ELEMENT,
    Assign,
    Block,
    Call,
    Constant,
    Exit,
    Field,
    Function,
    If,
    Loop,
    Member,
    Name,
    Node,
    Parameter,
    Slice,
    Step,
    Unary,
)
from scanners.resolve.bodies import argument_for
from scanners.resolve.facts import CodeFacts
from scanners.resolve.fixpoint import Fixpoint
from scanners.resolve.flow import Condition, atoms, blocks_around, conditions, enclosing_conditions, passed, split
from scanners.resolve.frames import Value
from scanners.resolve.library import number_in
from scanners.resolve.names import declared_in
from scanners.resolve.types import Type
from scanners.resolve.variables import OWN, Access
from scanners.size.validators import constraints, value_of

_AT_MOST = {("<", True), ("<=", True), ("==", True), (">", False), (">=", False), ("!=", False)}
_FLIPPED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "==": "==", "!=": "!="}


class Cap(NamedTuple):
    limit: Node
    place: Node
    check: Node | None = None  # The statement that runs the test, if that lies in another function.


class _Ledger:
    """The caps that a block's first statements leave behind, each with its statement's end."""

    def __init__(self) -> None:
        self.read = 0
        self.caps: dict[Access, list[tuple[int, Cap]]] = {}


class Caps:
    def __init__(self, project: CodeFacts) -> None:
        self._project = project
        self._on_growth: dict[tuple[Node, Access], list[Cap]] = {}
        self._guards: dict[Node, list[tuple[Access, Cap]]] = {}
        self._ledgers: dict[Block, _Ledger] = defaultdict(_Ledger)
        self._refusals = Fixpoint[Function, Sequence[tuple[Access, Cap]]](self._summarise, ())

    def guarding(self, node: Node, wanted: Access) -> list[Cap]:
        """The caps on `wanted` that every path to the node has passed."""
        if node not in self._guards:
            self._guards[node] = list(self._bounds(enclosing_conditions(node)))
        caps = [cap for access, cap in self._guards[node] if access == wanted]
        for block, offset in blocks_around(node):
            caps += [cap for end, cap in self._read_to(offset, block).caps.get(wanted, ()) if end <= offset]
        return [cap for cap in caps if not self._refilled(wanted, cap, node)]

    def _read_to(self, offset: int, block: Block) -> _Ledger:
        ledger, statements = self._ledgers[block], block.statements
        while ledger.read < len(statements) and (statement := statements[ledger.read]).end <= offset:
            ledger.read += 1
            for access, cap in (*self._bounds(passed(statement)), *self._left_by(statement)):
                ledger.caps.setdefault(access, []).append((statement.end, cap))
        return ledger

    def _refilled(self, wanted: Access, cap: Cap, node: Node) -> bool:
        """Whether the value was replaced after the check, other than by the check's own branch."""
        check = cap.check or next((each for each in cap.place.ancestors() if isinstance(each, If)), cap.place)
        end = cap.place.end if check.holds(node) else check.end
        writes = (write for access, write in self._project.variables.writes(wanted, node) if access == wanted)
        return any(
            write.effect in ("set", "extend") and end <= write.node.start < node.start and not write.node.holds(node)
            for write in writes
        )

    def _bounds(self, known: Iterable[Condition]) -> Iterator[tuple[Access, Cap]]:
        library, variables = self._project.library, self._project.variables
        for test, truth in known:
            if comparison := library.comparison(test):
                left, op, right = comparison
                for value, spelled, limit in ((left, op, right), (right, _FLIPPED[op], left)):
                    measured = library.measured(value)
                    if (spelled, truth) in _AT_MOST and (measured or spelled not in ("==", "!=")):
                        access = variables.access(measured or value)
                        yield from [(access, Cap(limit, test))] if access else ()

    def _left_by(self, statement: Node) -> Iterator[tuple[Access, Cap]]:
        """The caps that a statement leaves behind by truncating, or by calling a function that refuses."""
        if isinstance(statement, If):
            changes = [write for each in statement.then.find(Assign) for write in self._project.variables.changes(each)]
            cut = {self._project.variables.access(write.target) for write in changes}
            yield from (each for each in self._bounds(split(statement.test, False)) if each[0] in cut)
        if isinstance(statement, Assign) and isinstance(statement.target, Field):
            yield from self._truncated(statement)
        yield from self._refused_by(statement)

    def _refused_by(self, statement: Node) -> Iterator[tuple[Access, Cap]]:
        call = statement.value if isinstance(statement, Assign | Exit) else statement
        if not isinstance(call, Call) or self._project.library.use(call):
            return
        checker = self._project.calls.callee(call)
        for access, cap in self._refusals.of(checker) if checker else ():
            outer = self._project.variables.access(_given_for(access.root, call))
            yield from [(outer.then(*access.steps), cap._replace(check=statement))] if outer else ()

    def _summarise(self, checker: Function) -> Sequence[tuple[Access, Cap]]:
        """The caps that a function enforces by throwing, itself or through those to which it hands its parameters."""
        found: dict[tuple[Variable | str, Node], tuple[Access, Cap]] = {}
        for statement in checker.body.statements if isinstance(checker.body, Block) else [checker.body]:
            is_refusal = isinstance(statement, If) and _throws(statement.then)
            caps = (
                self._bounds(passed(statement))
                if is_refusal
                else self._refused_by(statement)
                if _hands_on(statement, checker)
                else ()
            )
            for access, cap in caps:
                found.setdefault((access.root, cap.place), (access, cap))
        return list(found.values())

    def _truncated(self, assign: Assign) -> Iterator[tuple[Access, Cap]]:
        """`form.tags = form.tags[:12]`. A variable needs no such cap, since its old value is gone."""
        cut, use = assign.value, self._project.library.does(assign.value, Op.SLICE)
        end = cut.upper if isinstance(cut, Slice) else use.operands[1] if use and len(use.operands) == 2 else None
        access = self._project.variables.access(assign.target)
        if access and end and not assign.op and not isinstance(end, Unary):
            yield access, Cap(end, end, assign)

    def bounding_growth(self, site: Node, wanted: Access) -> list[Cap]:
        """The caps that stop a collection from growing at `site`: a test before it, or an eviction beside it."""
        if (site, wanted) not in self._on_growth:
            self._on_growth[site, wanted] = self._bounding_growth(site, wanted)
        return self._on_growth[site, wanted]

    def _bounding_growth(self, site: Node, wanted: Access) -> list[Cap]:
        tests = [(each.test, True) for each in site.ancestors() if isinstance(each, Loop) and each.test]
        known = [*conditions(site), *(each for test, truth in tests for each in split(test, truth))]
        for statement in site.parent.statements if isinstance(site.parent, Block) else ():
            if isinstance(statement, If | Loop) and statement.test and not statement.holds(site):
                writes = self._project.variables.writes(wanted, site)
                evicts = any(write.effect in ("shrink", "set") and statement.holds(write.node) for _, write in writes)
                known.extend(split(statement.test, False) if evicts else passed(statement))
        # What grows one item at a time cannot pass a length at which it stops.
        stops = (self._project.library.comparison(test) for test, truth in known if not truth)
        reached = (
            (self._project.library.measured(left), right) for left, op, right in filter(None, stops) if op == "=="
        )
        exact = [
            Cap(limit, limit) for each, limit in reached if each and self._project.variables.access(each) == wanted
        ]
        made = (write.value for _, write in self._project.variables.writes(wanted, site) if write.effect == "set")
        uses = filter(None, map(self._project.library.use, made))
        built_in = [Cap(use.capacity, use.capacity) for use in uses if use.capacity]
        return [
            *built_in,
            *(each for each in exact if number_in(each.limit) != 0),
            *(cap for access, cap in self._bounds(known) if access == wanted),
        ]

    def declared(self, value: Value) -> Cap | None:
        """A cap among the validators of the field that the value's steps end at."""
        node, types = value.node, self._project.types
        declaration: Node | None = node
        current = types.stated(node)
        notes: Sequence[Node] = current.ref.notes if current.ref else ()
        for step in value.steps:
            if step in node.module.lane.frameworks.validated:
                continue
            if schema := self._inferred_from(current):
                return self.in_schema(schema, value.steps[value.steps.index(step) :])
            is_field = current.cls is not None and step != ELEMENT
            declaration = self._project.names.member(current.cls, str(step)) if current.cls and is_field else None
            if (
                is_field
                and declaration
                and (cap := self._in_validator(current, str(step), value) or self._in_rules(current, str(step), value))
            ):
                return cap
            current = types.part(current, step)
            notes = current.ref.notes if current.ref else ()
            if not current and declaration is None:
                return None
        if isinstance(declaration, Member | Parameter):
            given = declaration.value if isinstance(declaration, Member) else declaration.default
            own = declaration.type.notes if declaration.type else ()
            notes = [*notes, *own, *declaration.decorators, *filter(None, [given])]
        return next(filter(None, (self.in_schema(note, ()) for note in notes)), None)

    def _inferred_from(self, declared: Type) -> Node | None:
        """The schema behind a type such as `z.infer<typeof schema>`."""
        ref = declared.ref.args[0] if declared.ref and declared.ref.args else None
        if ref is None or ref.name != "typeof" or declared.module is None:
            return None
        return value_of(self._project.names.global_name(declared.module, ref.args[0].name))

    def _in_validator(self, owner: Type, field: str, value: Value) -> Cap | None:
        """A guard clause in a method that validates one field, such as `validate_items` or `@validator("items")`."""
        if owner.cls is None or value.steps[-1] != field:
            return None
        for method in owner.cls.definitions:
            if not isinstance(method, Function):
                continue
            marks = (each for each in method.decorators if "valid" in chain(each))
            is_marked = any(name.value == field for each in marks for name in each.find(Constant))
            is_validator = is_marked or method.name in (f"validate_{field}", f"clean_{field}")
            if is_validator and isinstance(method.body, Block):
                known = (each for statement in method.body.statements for each in passed(statement))
                return next((cap for _, cap in self._bounds(known)), None)
        return None

    def _in_rules(self, owner: Type, field: str, value: Value) -> Cap | None:
        """A cap in a class that validates the owner, such as `RuleFor(x => x.Tags).Must(tags => tags.Count <= 20)`."""
        lane = value.node.module.lane
        picker = lane.frameworks.field_rules
        if owner.cls is None or not picker or value.steps[-1] != field:
            return None
        for name in (
            each
            for home in self._project.index.modules_with(owner.cls.name, lane, picker)
            for each in home.mentions(picker)
        ):
            validator, picking = declared_in(name.scope), name.parent
            validated = [each.name for base in validator.bases for each in base.args] if validator else []
            if owner.cls.name in validated and picking and any(each.name == field for each in picking.find(Field)):
                rule = [each for each in name.ancestors() if isinstance(each, Call)][-1]
                tests = (part for each in rule.find(Exit) if each.value for part in atoms(each.value))
                bounds = (cap for _, cap in self._bounds((test, True) for test in tests))
                if cap := next(bounds, None) or self.in_schema(rule, ()):
                    return cap
        return None

    def in_schema(self, schema: Node | None, steps: Sequence[Step]) -> Cap | None:
        """The cap that a validator expression puts on the part of a value that the steps lead to."""
        for name, limit, place in constraints(schema, steps, self._project):
            tables = place.module.lane.frameworks
            if limit is not None and name in (tables.cap_calls if isinstance(place, Call) else tables.cap_keywords):
                return Cap(limit, place)
        return None


def _hands_on(statement: Node, function: Function) -> bool:
    """Whether it is a call, made for its own sake or as the result, that is given one of the function's parameters."""
    call = statement.value if isinstance(statement, Exit) else statement
    given = (each.variable for each in call.args if isinstance(each, Name)) if isinstance(call, Call) else ()
    return any(each and each.holder is function and each.definitions[0].source == "parameter" for each in given)


def _throws(branch: Node) -> bool:
    last = branch.statements[-1] if isinstance(branch, Block) and branch.statements else branch
    return getattr(last, "kind", "") == "throw"


def _given_for(root: Variable | str, call: Call) -> Node | None:
    """What a call supplies for a callee's parameter or own object."""
    if root == OWN:
        return call.receiver
    parameter = root.definitions[0].node if isinstance(root, Variable) and root.definitions else None
    return argument_for(call, parameter) if isinstance(parameter, Parameter) else None
