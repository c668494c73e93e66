"""A value's container kind and class, from annotations, constructors, fields, results and callers' arguments."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import TYPE_CHECKING

from scanners.index.patterns import chain, matches
from scanners.lanes.module import Module
from scanners.lanes.tables import Kind, Op
from scanners.lanes.tree import (
    ELEMENT,
    Assign,
    Binary,
    Call,
    Cast,
    Class,
    Collection,
    Constant,
    Field,
    Function,
    Loop,
    Member,
    Name,
    Node,
    Parameter,
    Slice,
    Step,
    Template,
    This,
    TypeRef,
    Unary,
)
from scanners.resolve.bodies import yields_of
from scanners.resolve.frames import Frame, Value
from scanners.resolve.names import extended_type, holder_of

if TYPE_CHECKING:
    from scanners.resolve.facts import CodeFacts

_MOST_STEPS = 60
_DEEPEST_TYPE = 8
_CONTAINERS = (Kind.LIST, Kind.SET, Kind.MAP, Kind.PERSISTENT)
_BY_COST = (Kind.LIST, Kind.TUPLE, Kind.DEQUE)


@dataclass(frozen=True, slots=True)
class Type:
    kind: Kind | None = None
    cls: Class | None = None
    ref: TypeRef | None = None  # As declared, in `module`.
    module: Module | None = None
    place: Node | None = None  # What shows it.

    def __bool__(self) -> bool:
        return self.kind is not None or self.cls is not None or (self.ref is not None and bool(self.ref.fields))


UNKNOWN = Type()


class Types:
    def __init__(self, project: CodeFacts) -> None:
        self._project = project
        self._locals: dict[Function, dict[str, Class]] = {}
        self._known: dict[tuple[Value, bool], Type] = {}
        self.is_tracing = 0

    def declared(self, node: Node) -> Type:
        """The type as far as it shows without looking for callers."""
        return self._of(Value(node), through_callers=False)

    def of(self, node: Node, frame: Frame | None = None) -> Type:
        return self.declared(node) or self._of(Value(node, (), frame), through_callers=True)

    def kind(self, node: Node, frame: Frame | None = None) -> Kind | None:
        return self.of(node, frame).kind

    def _of(self, start: Value, through_callers: bool) -> Type:
        key = (start, through_callers)
        if key not in self._known:
            self._known[key] = UNKNOWN
            self.is_tracing += 1
            self._known[key] = self._trace(start, through_callers)
            self.is_tracing -= 1
        return self._known[key]

    def _trace(self, start: Value, through_callers: bool) -> Type:
        found: list[Type] = []
        foreign = UNKNOWN  # A declared type from outside the project says little, but its name can be matched.
        trail = [start]
        seen = {start}
        for value in islice(trail, _MOST_STEPS):
            if own := self._own(value):
                found.append(own)
                continue
            foreign = foreign if foreign.ref else own
            sources = self._like(value) or self._project.provenance.upstream(value, through_callers)
            trail.extend(each for each in sources if each not in seen)
            seen.update(sources)
        merged = _merged(found)
        # A source that was not reached may be a list.
        is_in_doubt = len(trail) > _MOST_STEPS and merged.kind in (Kind.SET, Kind.MAP)
        return UNKNOWN if is_in_doubt else merged or foreign

    def _like(self, value: Value) -> Sequence[Value]:
        """The values whose kind this one takes, though it is a new value."""
        node = value.node
        if value.steps:
            return ()
        if isinstance(node, Assign) and node.op not in ("", "or", "??"):
            return [value.at(node.target)]
        if isinstance(node, Slice):
            return [value.at(node.owner)]
        if isinstance(node, Binary) and node.op in ("+", "|", "&", "-", "*", "%"):
            is_added_to = node.op in ("+", "-") and self._starts_as_container(node.left)
            return [value.at(node.left), *([] if is_added_to else [value.at(node.right)])]
        use = self._project.library.use(node)
        if use and use.op is Op.SUM and use.operand:
            return [value.at(use.operand)]
        return [value.at(use.subject)] if use and use.subject and use.api.returns == "same" else ()

    def _starts_as_container(self, node: Node) -> bool:
        """In `names + name`, what is added does not change the kind."""
        definitions = node.variable.definitions if isinstance(node, Name) and node.variable else ()
        first = definitions[0].node if definitions else node
        if isinstance(first, Loop):
            shown = [first.seed] if definitions and definitions[0].source == "accumulator" else []
        else:
            shown = [first, first.value if isinstance(first, Assign) else None]
        return any(self.stated(each).kind in _CONTAINERS for each in shown if each)

    def _own(self, value: Value) -> Type:
        """What the node itself says of the value's type."""
        found = self.stated(value.node)
        for step in value.steps:
            if not found and found.ref is None:
                return UNKNOWN
            found = self.part(found, step)
        return found

    def stated(self, node: Node) -> Type:
        """The type that the node declares or makes, with no tracing."""
        if isinstance(node, Assign | Parameter | Member | Cast):
            if isinstance(node, Parameter) and node.gathers:
                return Type(Kind.MAP if node.gathers == "named" else Kind.LIST, place=node)
            declared = self.resolve(node.type, node.module, node)
            made = node.value if declared.kind is Kind.LIST and isinstance(node, Assign | Member) else None
            is_linked = isinstance(made, Call) and made.form == "new" and self.stated(made).kind is Kind.DEQUE
            return replace(declared, kind=Kind.DEQUE) if is_linked else declared
        if isinstance(node, Call):
            return self._of_call(node)
        if isinstance(node, Collection):
            return self.resolve(node.type, node.module, node) or Type(node.kind, place=node)
        if isinstance(node, This):
            return self.of_holder(node)
        if isinstance(node, Name) and node.variable is None and node.module.lane.implicit_this:
            getter = self._project.names.symbol(node)
            if isinstance(getter, Function) and getter.role == "getter":
                return self.resolve(getter.returns, getter.home, getter)
        if isinstance(node, Name) and node.variable and node.variable.definitions:
            loop = node.variable.definitions[0].node
            return self.resolve(loop.type, node.module, loop) if isinstance(loop, Loop) else UNKNOWN
        if isinstance(node, Template):
            return Type(Kind.STRING, place=node)
        if isinstance(node, Constant) and node.value is not None and not isinstance(node.value, bool):
            return Type(node.kind or (Kind.STRING if isinstance(node.value, str) else Kind.NUMBER), place=node)
        if isinstance(node, Loop) and node.iteration:
            lazy = node.module.lane.lazy_chains
            is_lazy = node.iteration.returns is Kind.LIST and bool(lazy) and matches(lazy, chain(node))
            return Type(Kind.STREAM if is_lazy else node.iteration.returns, place=node)
        return Type(Kind.NUMBER) if isinstance(node, Unary) and node.op == "-" else UNKNOWN

    def of_holder(self, node: Node) -> Type:
        """The type of `This` at the node."""
        holder = holder_of(node)
        if not isinstance(holder, Class):
            return UNKNOWN
        if extended := extended_type(holder):
            return self.resolve(extended, holder.home, holder)
        parts = self._project.names.lineage(holder)[1:2] if holder.form == "extension" else ()
        return next((self._of_class(each, each, 0) for each in parts if each.form == "alias"), Type(cls=holder))

    def _of_call(self, call: Call) -> Type:
        lane = call.module.lane
        if use := self._project.library.use(call):
            if use.op in (Op.STATE, Op.HOLD) and call.type_args:
                held = call.type_args[0]
                return self.resolve(TypeRef("Tuple", (held,)) if use.op is Op.STATE else held, call.module, call)
            if use.op is Op.VALIDATE and isinstance(model := self._project.names.symbol(use.subject or call), Class):
                return self._of_class(model, call, 0)
            ref = TypeRef(call.name, call.type_args) if call.type_args else None
            return Type(use.api.returns, None, ref, call.module, call) if isinstance(use.api.returns, Kind) else UNKNOWN
        target = self._project.calls.target(call)
        if target is None and call.name == "default" and call.receiver:  # A derived constructor.
            target = self._project.names.symbol(call.receiver)
        if isinstance(target, Class):
            return self._of_class(target, call, 0)
        if isinstance(target, Function):
            returned = self.resolve(target.returns, target.home, target)
            return returned or (Type(Kind.STREAM, place=target) if yields_of(target) else UNKNOWN)
        if call.form == "new":
            return self.resolve(TypeRef(call.name, call.type_args), call.module, call)
        stored = self._project.library.stored(call)
        if stored == "row":
            return Type(cls=self.queried(call), place=call)
        if stored or call.name in lane.frameworks.query_steps:
            model = self.queried(call)
            rows = TypeRef("", (TypeRef(model.name),)) if model and "values" not in chain(call) else None
            return Type(Kind.LIST, None, rows, model.home if model else None, call)
        return self.resolve(call.type_args[0], call.module, call) if len(call.type_args) == 1 else UNKNOWN

    def queried(self, call: Call) -> Class | None:
        """The model that a query names, as its root or as a first argument."""
        node: Node | None = call
        while isinstance(node, Call | Field):
            first = node.args[0] if isinstance(node, Call) and node.args else None
            first = first.owner if isinstance(first, Field) and first.name == "class" else first
            named = first if isinstance(first, Name) else self.queried(first) if isinstance(first, Call) else None
            found = self._project.names.symbol(named) if named else None
            if isinstance(found, Class):
                return found
            node = node.callee if isinstance(node, Call) else node.owner
        if isinstance(node, This) and isinstance(view := holder_of(node), Class):
            declared = (self._project.names.member(view, name) for name in ("queryset", "model"))
            node = next((next(each.find(Name), None) for each in declared if isinstance(each, Member)), None)
        found = self._project.names.symbol(node) if isinstance(node, Name) else None
        return found if isinstance(found, Class) else None

    def _of_class(self, cls: Class, place: Node | None, depth: int) -> Type:
        if cls.form == "alias":
            meaning = self.resolve(cls.bases[0], cls.home, place, depth + 1) if cls.bases else UNKNOWN
            has_methods = any(each.form == "extension" for each in self._project.names.lineage(cls)[1:2])
            return replace(meaning, cls=cls) if has_methods else meaning
        kinds = cls.home.lane.kinds
        inherited = (kinds.get(name.rpartition(".")[2]) for name in self._project.names.ancestor_names(cls))
        return Type(next(filter(None, inherited), None), cls, place=place)

    def resolve(self, ref: TypeRef | None, module: Module, place: Node | None = None, depth: int = 0) -> Type:
        if ref is None or depth > _DEEPEST_TYPE:
            return UNKNOWN
        lane, short = module.lane, ref.name.rpartition(".")[2]
        if ref.name == "|":
            options = [self.resolve(each, module, place, depth + 1) for each in ref.args]
            return options[0] if len({each.kind for each in options}) == 1 else UNKNOWN
        if short in lane.wrappers and ref.args:
            return self.resolve(ref.args[0], module, place, depth + 1)
        if short in lane.kinds and short not in module.variables:
            return Type(lane.kinds[short], None, ref, module, place)
        local = self._local_classes(place.scope.unit).get(ref.name) if place else None
        if isinstance(symbol := local or self._project.names.global_name(module, ref.name), Class):
            return self._of_class(symbol, place, depth)
        return Type(lane.kinds.get(short), None, ref, module, place)

    def _local_classes(self, unit: Function) -> dict[str, Class]:
        if unit not in self._locals:
            nodes = () if unit is unit.home.main else unit.home.nodes_of(unit)
            self._locals[unit] = {each.name: each for each in nodes if type(each) is Class}
        return self._locals[unit]

    def part(self, whole: Type, step: Step) -> Type:
        """The declared type of a field or element."""
        ref, module = whole.ref, whole.module
        if whole.cls is not None and isinstance(step, str) and step != ELEMENT:
            member = self._project.names.field(whole.cls, step)
            if isinstance(member, Function):
                return self.resolve(member.returns, member.home, member) if member.role == "getter" else UNKNOWN
            return self.stated(member) if member else UNKNOWN
        if whole.kind is Kind.STRING and (step == ELEMENT or isinstance(step, int)):
            return whole
        if ref is None or module is None:
            return UNKNOWN
        if ref.fields:
            return self.resolve(dict(ref.fields).get(str(step)), module, whole.place)
        if isinstance(step, int) and ref.name.lower() == "tuple" and step < len(ref.args):
            return self.resolve(ref.args[step], module, whole.place)
        if ref.args and (step == ELEMENT or isinstance(step, int) or whole.kind is Kind.MAP):
            return self.resolve(ref.args[-1 if whole.kind is Kind.MAP else 0], module, whole.place)
        return whole if step in module.lane.boxes else UNKNOWN


def _merged(types: Sequence[Type]) -> Type:
    """One type for a value with several sources: the costliest container among them, else the one they agree on."""
    kinds = {each.kind for each in types}
    if Kind.STRING in kinds and len(kinds) > 1:
        return UNKNOWN
    if len(kinds) > 1:
        # An empty default such as `x or []` says nothing about the other sources.
        types = [each for each in types if not (isinstance(each.place, Collection) and not each.place.items)] or types
    costly = (each for kind in _BY_COST for each in types if each.kind is kind)
    return next(costly, types[0] if types else UNKNOWN)
