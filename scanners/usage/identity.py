"""Whether a mention means one definition, and how surely."""

from scanners.lanes.binding import Variable
from scanners.lanes.tree import Call, Class, Field, Function, Import, Name, Node, This
from scanners.usage.definitions import Definitions
from scanners.usage.uses import Definition, Match, home_of, name_of, owner_of


class Identity:
    def __init__(self, code: Definitions, definition: Definition) -> None:
        self.code, self.project, self.definition = code, code.project, definition
        self.name, self.home, self.owner = name_of(definition), home_of(definition), owner_of(definition)
        self.symbol = code.symbol_of(definition)

    def meaning(self, node: Name | Field) -> object:
        return self.project.calls.meaning(node) or self._instance_field(node)

    def is_it(self, meaning: object) -> bool:
        """Also inside a wrapper, as in `export default observer(Page)`. Overloads count as one."""
        while isinstance(meaning, Call) and meaning.args:
            meaning = meaning.args[0]
        if isinstance(meaning, Import):
            return self.is_it(self.project.names.imported(meaning))
        if isinstance(meaning, Name | Field):
            meaning = self.project.names.symbol(meaning)
        is_near = isinstance(meaning, Node | Variable) and home_of(meaning) is self.home
        return meaning is self.definition or bool(
            is_near and self.symbol and self.code.symbol_of(meaning) == self.symbol
        )

    def _instance_field(self, node: Name | Field) -> Node | None:
        """A field that its class declares only by assigning to it."""
        cls = self.project.types.declared(node.owner).cls if isinstance(node, Field) else None
        declared = self.code.declared_in(list(self.project.names.lineage(cls)), self.name) if cls else []
        return self.code.node(declared[0]) if declared else None

    def match(self, node: Name | Field, meaning: object) -> Match | None:
        """For a mention that does not resolve to it. An inferred type can be wrong, so only names rule one out."""
        if isinstance(node, Field):
            if not self.owner and self.project.names.symbol(node) is not None:
                return None
            if isinstance(node.owner, This) and node.owner.inherited and meaning is not None:
                return "unlikely"
            lineage = self.project.names.lineage(self.owner) if self.owner and isinstance(meaning, Function) else ()
            if lineage and self.project.types.declared(node.owner).cls in lineage:
                return "likely"  # A call of the method that this one overrides.
            return "possible" if self._may_stand_for(meaning) else "unlikely"
        definitions = node.variable.definitions if node.variable else ()
        if any(self.name in each.steps for each in definitions):
            return "possible"  # Taken out of an object, which may be a module or an instance.
        if self.owner and not definitions:
            return "possible" if self._may_stand_for(meaning) else "unlikely"
        if self.owner:
            return "unlikely" if node.scope is self.home.main else None
        is_rebound = len(definitions) > 1 and any(each.source in ("import", "declaration") for each in definitions)
        return "possible" if meaning is None or is_rebound else None

    def _may_stand_for(self, meaning: object) -> bool:
        """Whether it is unknown, an interface's member, or one that this overrides or, as a field, shares."""
        other = self.code.symbol_of(meaning)
        if other is None or self.symbol is None:
            return meaning is None or (isinstance(meaning, Node) and not isinstance(meaning, Class))
        holder = self.code.owner(other)
        is_shared = self.symbol.kind == "field" and self.symbol in self.code.overridden(other)
        is_declared = bool(self.owner and holder and holder.form == "interface")
        return is_shared or is_declared or other in self.code.overridden(self.symbol)
