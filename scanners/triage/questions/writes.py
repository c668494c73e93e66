"""Where is a field, a column or a setting written, and where is it read?

It starts from the name, since a column is also a keyword, a key or a string, and may have no definition in code.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

from scanners.engine.code import Code
from scanners.index.patterns import chain
from scanners.index.symbols import Cite, Symbol
from scanners.index.texts import is_frontend, role_of
from scanners.index.written import innermost, is_prose_in, name_offset, nodes_at
from scanners.lanes import lane_name
from scanners.lanes.binding import Variable
from scanners.lanes.module import Module
from scanners.lanes.normal import root_of
from scanners.lanes.tables import words
from scanners.lanes.tree import Assign, Call, Class, Constant, Field, Function, Index, Member, Name, Node, Pair, This
from scanners.report.wording import count
from scanners.resolve.names import holder_of
from scanners.schema.catalogue import Catalogue
from scanners.schema.queries.evaluation import Evaluation
from scanners.schema.tables import Table
from scanners.triage.anatomy import located
from scanners.triage.answer import Claim, Conclusion, part, quoted
from scanners.triage.evidence import PARSE_BYTES
from scanners.triage.search import words_in
from scanners.usage.census import Censuses

Deed = Literal["written", "read", "accepted", "configured"]

_WRITING = words("create update insert upsert set setattr values save build assign put patch")
_STEPPING = words("increment decrement toggle touch")  # They write the column that they are given, with no value.
_SELECTING = frozenset({"where", "select", "include", "order", "orderBy", "columns", "attributes", "with", "filter"})
_DECLARING = frozenset({"object", "extend", "permit"})  # The calls that make a schema from the names in them.


@dataclass(frozen=True)
class _Access:
    deed: Deed
    cite: Cite
    is_sure: bool  # Of whose field it is.


def explain_access(code: Code, owner: str, name: str, symbol: Symbol | None, wanted: Deed) -> Conclusion | None:
    finder = _Finder(code, owner, name, symbol)
    accessor = ("set" if wanted == "written" else "get") + name[:1].upper() + name[1:]
    by_accessor = _Finder(code, owner, accessor, symbol).accesses() if owner else ()
    calls = (replace(each, deed=wanted) for each in by_accessor if each.deed == "read")
    accesses = list(dict.fromkeys([*finder.accesses(), *calls]))

    def claims(deed: Deed, is_sure: bool | None = None, *, is_live: bool = True) -> list[Claim]:
        found = (each.cite for each in accesses if each.deed == deed and is_sure in (None, each.is_sure))
        return [_quote(code, each) for each in found if deed == "configured" or _is_live(code, each.path) == is_live]

    sure, possible, accepted = claims(wanted, True), claims(wanted, False), claims("accepted") * (wanted == "written")
    configured = claims("configured") * (wanted == "written" and (name.isupper() or not sure))
    if not (sure or possible or accepted or configured):
        return None
    other: Deed = "read" if wanted == "written" else "written"
    files = count(len({each.cites[0].path for each in sure}), "file")
    label = f"`{owner}.{name}`" if owner else f"`{name}`"
    clauses = [f"is {wanted} in {'at least ' * finder.is_cut_short}{count(len(sure), 'place')} in {files}"] * bool(sure)
    clauses += [f"may be {wanted} in {count(len(possible), 'other place' if sure else 'place')}"] * bool(possible)
    clauses += [
        f"may be filled through {count(len({each.text.partition(':')[0] for each in accepted}), 'schema')}"
    ] * bool(accepted)
    clauses += [f"is named in {count(len(configured), 'line')} of configuration"] * bool(configured)
    parts = (
        *part(wanted.capitalize(), sure, leads=True),
        *part(f"Possibly {wanted}: the same name, on a value of unknown type", possible, leads=True),
        *part("Schemas and forms that list it", accepted, leads=True),
        *part("Configuration", configured, leads=True),
        *part("In migrations and scripts", claims(wanted, is_live=False)),
        *part(other.capitalize(), claims(other, True)),
    )
    return Conclusion("answered", Claim(f"{label} {'; it '.join(clauses)}.", (symbol.cite,) if symbol else ()), parts)


def table_behind(code: Code, field: Symbol) -> Table | None:
    """For a field of a class that is no model, the one table that has a column of its name."""
    catalogue, owner = code.project.shared(Catalogue), code.owner(field)
    if owner is None or catalogue.of_class(owner):
        return None
    naming = (table for reader in catalogue.readers(owner.home.lane) for table in reader.tables_naming(field.name))
    tables = [each for each in naming if field.name in each.columns]
    return tables[0] if len(tables) == 1 else None


def _is_live(code: Code, path: str) -> bool:
    return role_of(path) == "template" or code.project.index.scope.is_production(path)


def _quote(code: Code, place: Cite) -> Claim:
    return Claim(located(code, place, quoted(code.files.line(place.path, place.line))), (place,))


class _Finder:
    def __init__(self, code: Code, owner: str, name: str, symbol: Symbol | None) -> None:
        self.code, self.project, self.name, self.symbol = code, code.project, name, symbol
        self.owner, self.cls = _noun(owner), code.owner(symbol) if symbol else None
        self.is_cut_short = False

    def accesses(self) -> Iterator[_Access]:
        """Those on the server come first, and of those the lines that name its owner."""
        files, censuses = self.code.files, Censuses(self.code)
        paths = files.containing(self.name, "code", "template", "config", "migration")
        found = []
        lane, is_generated = lane_name(self.symbol.path) if self.symbol else None, self.project.index.is_generated

        def is_far(path: str) -> tuple[bool, bool]:
            return lane_name(path) != lane, self.owner.encode() not in files.content(path).lower()

        for path in sorted((each for each in paths if not is_generated(each)), key=is_far):
            role, module = role_of(path), censuses.module(path, PARSE_BYTES) if lane_name(path) else None
            self.is_cut_short |= censuses.spent > PARSE_BYTES and lane in (None, lane_name(path))
            for offset, line in files.occurrences(self.name, path):
                if module and (judged := self._judge(module, offset)):
                    found.append(_Access(judged[0], Cite(path, line), judged[1]))
                elif role == "template" or (role == "config" and not self.cls and not self.owner):
                    found.append(_Access("read" if role == "template" else "configured", Cite(path, line), False))

        def rank(access: _Access) -> tuple[bool, bool]:
            place = access.cite
            return is_frontend(place.path), self.owner not in files.line(place.path, place.line).lower().replace(
                "_", ""
            )

        return iter(sorted(found, key=rank))

    def _judge(self, module: Module, offset: int) -> tuple[Deed, bool] | None:
        around = nodes_at(module, offset)
        keys = (each for each in around if isinstance(each, Constant) and each.value == self.name)
        mentions = (each for each in module.mentions(self.name) if name_offset(each) == offset)
        node = next(keys, None) or next(mentions, None) or innermost(around)
        deed: Deed | None = None
        whose: bool | None = None
        if isinstance(node, Name | Field):
            deed, whose = "written" if _is_target(node) else "read", self._is_its_mention(node)
        elif isinstance(node, Member) and node.name == self.name and not self._is_declaration(node):
            deed, whose = "accepted", self._is_its_schema(node)
        elif isinstance(node, Constant) and node.value == self.name and not is_prose_in(node, module, offset):
            deed, whose = self._by_key(node)
        return None if deed is None or whose is False else (deed, bool(whose))

    def _is_declaration(self, node: Member) -> bool:
        """Of the field itself, or of a column: neither lets a value in."""
        is_column = isinstance(node.parent, Class) and self.project.shared(Catalogue).of_class(node.parent)
        return bool(is_column) or self.code.symbol_of(node) == self.symbol

    def _is_its_mention(self, node: Name | Field) -> bool | None:
        meaning = self.project.calls.meaning(node)
        if self.symbol and self.symbol.kind == "variable":
            return self.code.symbol_of(meaning) == self.symbol if meaning else None
        if isinstance(node, Name) and (meaning is None or isinstance(meaning, Member)):
            holder = meaning.parent if isinstance(meaning, Member) else None
            return self._is_its_class(holder) if isinstance(holder, Class) else None if not self.owner else False
        return (
            self._is_its_holder(node.owner) if isinstance(node, Field) and not isinstance(meaning, Variable) else False
        )

    def _by_key(self, key: Constant) -> tuple[Deed | None, bool | None]:
        parent = key.parent
        if isinstance(parent, Index):
            return "written" if _is_target(parent) else "read", self._is_its_holder(parent.owner) or None
        keys = []
        for outer in key.ancestors():
            if isinstance(outer, Pair):
                keys.append(outer.name)
            elif isinstance(outer, Member) or (isinstance(outer, Call) and outer.name in _DECLARING):
                return "accepted", self._is_its_schema(outer)
            elif isinstance(outer, Call):
                return self._in_call(outer, key, bool(_SELECTING.intersection(keys)))
            elif isinstance(outer, Assign) and isinstance(outer.target, Name) and outer.target.variable:
                takers = (call for use in outer.target.variable.uses for call in _calls_taking(use))
                judged = (self._in_call(call, key, bool(_SELECTING.intersection(keys))) for call in takers)
                return next((each for each in judged if each[0] == "written"), (None, None))
            elif isinstance(outer, Function):
                break
        return None, None

    def _in_call(self, call: Call, key: Constant, is_selecting: bool) -> tuple[Deed | None, bool | None]:
        is_key = isinstance(key.parent, Pair) and key.parent.key is key
        made = self.project.calls.target(call)
        if isinstance(made, Class):
            return "written" if is_key else None, self._is_its_class(made)
        # A string names what is written only before the value, as in `set("limit", 5)`.
        said = set(words_in(call.name))
        is_given_a_value = is_key or key in call.args[:-1][:2]
        is_written = not is_selecting and (said & _STEPPING or (said & _WRITING and is_given_a_value))
        whose = self._is_its_holder(call.receiver) if call.receiver else None if self.owner else True
        return "written" if is_written else "read", whose

    def _is_its_holder(self, value: Node) -> bool | None:
        """Whether the object, or the query that a chain of calls builds, is of the owner; None if nothing shows."""
        if not self.owner:
            return True
        if isinstance(value, This) and isinstance(holder := holder_of(value), Class) and holder.form == "class":
            is_its = self._is_its_class(holder)
            return None if is_its is False and self._is_inherited(holder) else is_its
        stored = self.project.shared(Evaluation).stored(value)
        if stored and (table := stored.table) and (table.model or _noun(table.name) == self.owner):
            return self._is_its_class(table.model) if table.model else True
        if (cls := self.project.types.declared(value).cls) and self.code.declared_in(
            [*self.project.names.lineage(cls)], self.name
        ):
            return self._is_its_class(cls)
        tables = [each.args[0] for each in value.find(Call) if each.args and isinstance(each.args[0], Name | Field)]
        for node in (value, *tables):
            steps = re.findall(r"\w+", chain(node))
            if self.owner in map(_noun, steps[1:] if _is_local(node) else steps):
                return True
        root = self.project.names.symbol(root_of(value))
        if isinstance(root, Class) and self.code.declared_in([*self.project.names.lineage(root)], self.name):
            return self._is_its_class(root)
        return None

    def _is_inherited(self, cls: Class) -> bool:
        """Whether the owner descends from it."""
        return self.cls is not None and cls in self.project.names.lineage(self.cls)

    def _is_its_class(self, cls: Class) -> bool | None:
        """A class that is named after the owner, such as `UserIn`, may be a copy on its way to the table."""
        nouns = [_noun(each.name) for each in self.project.names.lineage(cls)]
        if not self.owner or self.owner in nouns:
            return True
        return None if self.owner in nouns[0] or cls.form != "class" else False

    def _is_its_schema(self, node: Node) -> bool:
        """Whether the declaration that lists the name is named after the owner, or names it."""
        holders = [each for each in node.ancestors() if isinstance(each, Class | Assign)]
        names = [each.name if isinstance(each, Class) else each.target.text for each in holders]
        names += [chain(each.value) for holder in holders[:1] for each in getattr(holder, "members", ()) if each.value]
        is_beside = (
            self.symbol is None or self.symbol.path.rpartition(".")[2][:2] == node.module.path.rpartition(".")[2][:2]
        )
        return bool(self.owner) and is_beside and any(self.owner in each.lower() for each in names)


def _noun(name: str) -> str:
    """`UserModel`, `users` and `User` are one table."""
    return re.sub(r"s?(?:model|table|entity)?s?$", "", "".join(words_in(name)))


def _is_target(node: Node) -> bool:
    return isinstance(node.parent, Assign) and node.parent.target is node


def _is_local(node: Node) -> bool:
    root = root_of(node)
    return isinstance(root, Name) and root.variable is not None and not root.variable.is_top_level


def _calls_taking(use: Name) -> Iterator[Call]:
    return (each for each in list(use.ancestors())[:3] if isinstance(each, Call) and not each.callee.holds(use))
