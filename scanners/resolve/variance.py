"""How a value relates to a loop around it: the same each round, changed in place, or new each round."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Literal

from scanners.lanes.normal import form_of
from scanners.lanes.tables import Kind, Op
from scanners.lanes.tree import (
    Assign,
    Call,
    Constant,
    Field,
    Function,
    If,
    Index,
    Loop,
    Name,
    Node,
    Parameter,
    Slice,
    Step,
    This,
)
from scanners.resolve.flow import atoms, enclosing_conditions, runner, within
from scanners.resolve.variables import Write

if TYPE_CHECKING:
    from scanners.resolve.facts import CodeFacts

Relation = Literal["fixed", "grown", "shrunk", "own"]
_IMPURE = (Op.TAKE, Op.TAKE_FRONT, Op.TAKE_AT, Op.WAIT, Op.RANDOM, Op.FIRST, Op.REMOVE)


def is_inside(node: Node, loop: Node) -> bool:
    """Whether the node runs each round. A loop's source and seed run once, before it."""
    once = (loop.source, loop.seed) if isinstance(loop, Loop) else ()
    return loop.holds(node) and not any(each and each.holds(node) for each in once)


class Variance:
    def __init__(self, project: CodeFacts) -> None:
        self._project = project
        self._varying: dict[tuple[Node, Node], bool] = {}

    def relation(self, subject: Node, loop: Loop) -> Relation:
        if self._is_accumulator(subject, loop):
            return "grown"
        writes = [each for each in self._project.variables.writes_to(subject) if is_inside(each.node, loop)]
        writes = [each for each in writes if each.effect != "set" or self._project.flow.repeats(each.node, loop)]
        if any(each.effect == "set" and not self._keeps_elements(each) for each in writes):
            return "own"
        if self._parts_vary(subject, loop) if writes else self.varies(subject, loop):
            return "own"
        if any(self.grows(each) for each in writes):
            return "grown"
        return "shrunk" if any(each.effect != "reorder" for each in writes) else "fixed"

    def _is_accumulator(self, subject: Node, loop: Loop) -> bool:
        definitions = subject.variable.definitions if isinstance(subject, Name) and subject.variable else ()
        return any(each.source == "accumulator" and each.node is loop for each in definitions)

    def _keeps_elements(self, write: Write) -> bool:
        """Whether an assignment makes the new value from the old one, as `queue = queue[1:]` does."""
        value, variables = write.value, self._project.variables
        copy = self._project.library.does(value, Op.COPY)
        value = copy.subject if copy and isinstance(copy.subject, Slice) else value
        use = self._project.library.does(copy.subject if copy else value, Op.SLICE, Op.ADD)
        whole = use.subject if use else value.source if isinstance(value, Loop) else getattr(value, "owner", None)
        is_part = whole is not None and not isinstance(value, Field | Index) and variables.same(whole, write.target)
        return is_part or variables.copy_of_target(write) is not None

    def grows(self, write: Write) -> bool:
        is_copy = (
            write.effect == "set"
            and not isinstance(write.value, Loop)
            and self._project.variables.copy_of_target(write)
        )
        return (write.effect in ("add", "extend") and not self._fills_a_slot(write)) or bool(is_copy)

    def _fills_a_slot(self, write: Write) -> bool:
        """`items[at] = item` leaves a list as long as it was, in a runtime that refuses a place past its end."""
        is_by_index = isinstance(write.node, Assign) and isinstance(write.node.target, Index) and write.effect == "add"
        is_strict = is_by_index and not write.node.module.lane.writes_past_end
        return is_strict and self._project.types.declared(write.target).kind is Kind.LIST

    def _parts_vary(self, subject: Node, loop: Loop) -> bool:
        """Whether a subject that the loop changes is also a different one each round."""
        if isinstance(subject, Name):
            return any(
                each.source != "value" and is_inside(each.node, loop) for each in self._project.flow.reaching(subject)
            )
        owner = (
            subject.owner
            if isinstance(subject, Field | Index)
            else subject.receiver
            if isinstance(subject, Call)
            else None
        )
        keys = [subject.key] if isinstance(subject, Index) else subject.args[:1] if isinstance(subject, Call) else []
        is_other_owner = owner is not None and not isinstance(owner, This) and self.relation(owner, loop) == "own"
        return is_other_owner or any(self.varies(key, loop) for key in keys)

    def varies(self, node: Node, loop: Node) -> bool:
        """Whether the expression may name a different value from one round to the next."""
        key = (node, loop)
        if key not in self._varying:
            self._varying[key] = True
            self._varying[key] = any(self._part_varies(part, node, loop) for part in node.walk())
        return self._varying[key]

    def _part_varies(self, part: Node, whole: Node, loop: Node) -> bool:
        if isinstance(part, Call):
            if use := self._project.library.use(part):
                return use.op in _IMPURE
            if self._project.calls.field_read(part):
                return False
            return isinstance(loop, Loop) and loop.source is None  # Something must move a `while` loop on.
        if isinstance(part, Field) and _is_callee(part):
            return False
        if isinstance(part, Field) or (isinstance(part, Name) and part.module.lane.implicit_this and not part.variable):
            return any(
                each.effect == "set" and is_inside(each.node, loop) for each in self._project.variables.writes_to(part)
            )
        if not isinstance(part, Name) or part.variable is None:
            return False
        definitions = self._project.flow.reaching(part)
        inside = [each for each in definitions if is_inside(each.node, loop) and not whole.holds(each.node)]
        if not inside:
            return False
        assign = inside[0].node
        if inside[0].source == "whole" and isinstance(assign, Loop) and assign.source:
            return assign is not loop and self.varies(assign.source, loop)
        if len(definitions) > 1 or not isinstance(assign, Assign | Function):
            return inside[0].source != "import"
        if isinstance(assign, Function):
            return self.varies(assign, loop)
        is_changed = any(write.node is not assign for write in self._project.variables.writes_to(part))
        return (
            assign.value is None
            or is_changed
            or self.varies(assign.value, loop)
            or self.is_changed_in(assign.value, loop)
        )

    def is_changed_in(self, node: Node, loop: Node) -> bool:
        """Whether the loop writes to anything that the expression reads."""
        variables = self._project.variables
        for part in node.walk():
            access = variables.access(part) if isinstance(part, Name | Field) else None
            is_whole = not (isinstance(part.parent, Field) and not _is_callee(part.parent)) and not _is_callee(part)
            if (
                access
                and is_whole
                and any(
                    is_inside(write.node, loop) and not node.holds(write.node) and not _declares(write)
                    for _, write in variables.writes(access, part)
                )
            ):
                return True
        return False

    def inputs(self, node: Node) -> Iterator[Parameter | This | Name]:
        """What the expression is computed from, outside its own function: parameters, `This` and outer names."""
        return (source for source, _ in self.input_parts(node))

    def input_parts(self, node: Node) -> Iterator[tuple[Parameter | This | Name, Step | None]]:
        """As `inputs`, each with the one field of it that is read, if there is just one."""
        pending, seen = [node], {node}
        while pending:
            for part in pending.pop().walk():
                variable = part.variable if isinstance(part, Name) else None
                is_local = variable is not None and runner(variable.holder, inside=True) is runner(node)
                if isinstance(part, This) or (isinstance(part, Name) and not is_local):
                    yield part, None
                for definition in self._project.flow.reaching(part) if isinstance(part, Name) and is_local else ():
                    made = definition.node
                    source = made.source if isinstance(made, Loop) else made.value if isinstance(made, Assign) else None
                    if isinstance(made, Parameter):
                        yield (
                            made,
                            next(iter(definition.steps), part.parent.name if isinstance(part.parent, Field) else None),
                        )
                    elif source is not None and source not in seen and not isinstance(source, Function):
                        seen.add(source)
                        pending.append(source)

    def is_lazy(self, node: Node, outer: Node) -> bool:
        """Whether the node runs only while the place that it is stored in is still empty, or a flag still unset."""
        if any(
            _raises_own_flag(each) for each in within(node, outer) if isinstance(each, If) and each.then.holds(node)
        ):
            return True
        assign = next((each for each in node.ancestors() if isinstance(each, Assign) and outer.holds(each)), None)
        if assign is None:
            return False
        owner = assign.target.owner if isinstance(assign.target, Index) else assign.target
        tests = (test for test, _ in enclosing_conditions(node, outer) if not self._compares_two_values(test))
        tested = (part for test in tests for part in test.walk())
        return any(self._project.variables.same(part, owner) for part in tested)

    def _compares_two_values(self, test: Node) -> bool:
        sides = self._project.library.comparison(test)
        return sides is not None and all(isinstance(each, Index | Field) for each in (sides[0], sides[2]))


def _raises_own_flag(branch: If) -> bool:
    """`if not warned: warned = True`"""
    tested = {form_of(each) for each in atoms(branch.test)}
    sets = (each for each in branch.then.children() if isinstance(each, Assign) and isinstance(each.value, Constant))
    return any(form_of(each.target) in tested for each in sets)


def _is_callee(node: Node) -> bool:
    return isinstance(node.parent, Call) and node.parent.callee is node


def _declares(write: Write) -> bool:
    """Whether the write is a variable's only definition, which `varies` judges by its value."""
    target = write.target
    return (
        write.effect == "set"
        and isinstance(target, Name)
        and target.variable is not None
        and len(target.variable.definitions) == 1
    )
