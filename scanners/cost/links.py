"""Tells whether reading a field can lead to any other node, and not only into a part of this one."""

from __future__ import annotations

from scanners.index.patterns import declaration_of, matches
from scanners.lanes.module import Module
from scanners.lanes.tables import Op
from scanners.lanes.tree import Assign, Call, Constant, Field, Index, Member, Node, Parameter
from scanners.resolve.bodies import own_nodes
from scanners.resolve.flow import loops_around, runner
from scanners.resolve.variables import OWN
from scanners.schema.catalogue import Catalogue
from scanners.schema.tables import Loading
from scanners.size.facts import SizeFacts


class Links:
    def __init__(self, project: SizeFacts) -> None:
        self._project = project
        self._wired: dict[tuple[Module, str], bool] = {}

    def is_link(self, read: Node, name: str) -> bool:
        return self._is_relation(read, name) or self._is_wired(read.module, name)

    def _is_relation(self, read: Node, name: str) -> bool:
        """Whether the field links stored rows. One of a class that declares no such link is only its namesake."""
        key = self._project.relations.self_key(name, read.module.lane)
        if key is None or not key.is_lazy or self._holds_only_what_was_included(read, name):
            return False
        owner = self._project.types.declared(read.owner).cls if isinstance(read, Field) else None
        member = self._project.names.member(owner, name) if owner and not key.path.endswith(".sql") else None
        return not isinstance(member, Member) or member.module.path == key.path or _is_mapped(member)

    def _holds_only_what_was_included(self, read: Node, name: str) -> bool:
        """A relation that never loads by itself is as deep as the query made it, unless the walk loads more."""
        readers = self._project.shared(Catalogue).readers(read.module.lane)
        relations = [each for reader in readers for each in reader.relations_named(name)]
        is_inert = bool(relations) and all(each.loading in (Loading.NEVER, Loading.EAGER) for each in relations)
        return is_inert and not any(each.is_awaited for each in own_nodes(runner(read)))

    def _is_wired(self, module: Module, name: str) -> bool:
        """Whether a request picks, by its key, an object in memory to put in the field."""
        if (module, name) not in self._wired:
            values = (each for mention in module.mentions(name) if (each := self._put_in(mention)))
            parts = (part for each in values for value in self._project.flow.values(each) for part in value.walk())
            self._wired[module, name] = any(map(self._is_picked_by_sender, parts))
        return self._wired[module, name]

    def _put_in(self, field: Node) -> Node | None:
        parent = field.parent
        if not isinstance(field, Field) or parent is None or next(loops_around(field), None):
            return None
        if isinstance(parent, Assign):
            return parent.value if parent.target is field else None
        added = self._project.library.does(parent.parent, Op.ADD)
        return added.operand if added and added.subject is field else None

    def _is_picked_by_sender(self, node: Node) -> bool:
        use = self._project.library.does(node, Op.GET) if isinstance(node, Call) else None
        table, key = (
            (node.owner, node.key) if isinstance(node, Index) else (use.subject, use.operand) if use else (None, None)
        )
        if table is None or key is None or isinstance(key, Constant) or isinstance(node.parent, Field):
            return False
        access = self._project.variables.access(table)
        is_lasting = access is not None and (access.root == OWN or getattr(access.root, "is_top_level", False))
        handlers = (each.scope for each in self._project.variance.inputs(key) if isinstance(each, Parameter))
        return is_lasting and (any(map(self._project.entries.of, handlers)) or self._project.sizes.of(key).is_sent)


def _is_mapped(member: Member) -> bool:
    tables = member.module.lane.frameworks
    is_marked = matches(tables.to_one, declaration_of(member)) or matches(tables.to_many, declaration_of(member))
    return is_marked or bool(tables.relations_by_name)
