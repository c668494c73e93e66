"""Answers how large a table, or one parent's rows in it, can get. The strongest evidence decides."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from scanners.schema.relations import stem
from scanners.schema.tables import Loading, Relation, Table
from scanners.size.extent import Evidence, Extent, Scale
from scanners.size.measured import Measured
from scanners.size.table_growth import Growth, Pace, TableGrowth
from scanners.size.table_names import is_among

if TYPE_CHECKING:
    from scanners.size.facts import SizeFacts

_HUB_SHARE = 0.3  # A tenant is what this share of all tables belongs to.
_FEWEST_FOR_A_HUB = 4


class Parent(NamedTuple):
    name: str
    table: Table | None = None  # None if only a column's name suggests it.
    key: str = ""


class Extents:
    def __init__(self, project: SizeFacts) -> None:
        self._project = project
        self._measured = Measured(project)
        self._growths: dict[Table, TableGrowth] = {}
        self._known: dict[object, Extent] = {}

    def of(
        self, table: Table, keys: Iterable[str] = (), relation: Relation | None = None, is_narrowed: bool = False
    ) -> Extent:
        """The table's rows that match these columns or to-one relations, and that one row has in the relation.

        `is_narrowed` is for a filter that is put together elsewhere, and most often picks one parent's rows.
        """
        question = (table, matched := tuple(sorted(keys)), relation, is_narrowed)
        if question not in self._known:
            grown = _with_name(self._by_growth(table, matched, relation), table.name)
            if is_narrowed and grown.scale is Scale.MANY and self._growth(table).pace <= Pace.ONE_BY_ONE:
                words = f"they are a filtered part of `{table.name}` rows, which users add by hand"
                grown = replace(grown, scale=Scale.UNKNOWN, words=words, is_modest=True)
            is_exact = grown.scale is Scale.FIXED and grown.evidence is Evidence.STATED
            self._known[question] = grown if is_exact else self._measured.of(table, matched, relation, grown)
        return self._known[question]

    def of_unknown_table(self, name: str, keys: Iterable[str]) -> Extent:
        """For a query whose table no schema describes. Only its own spelling tells."""
        parents = sorted(map(stem, keys))
        ordinary = next((each for each in parents if not is_among("tenants", each)), None)
        if ordinary is None or is_among("people", ordinary):
            return _with_name(Extent(parent=ordinary or next(iter(parents), "")), name)
        return _with_name(_of_one(ordinary), name)

    def of_unknown_relation(self, field: str, owner: str, is_top: bool) -> Extent:
        """For related rows whose table is not known. An owner of "" is not known either."""
        if is_top or is_among("tenants", owner) or is_among("people", owner):
            return _with_name(Extent(parent=owner), field)
        return _with_name(Extent(Scale.LIKELY_FEW, parent=owner), field)

    def _growth(self, table: Table) -> Growth:
        if table not in self._growths:
            self._growths[table] = TableGrowth(table, self._project)
        return self._growths[table].growth

    def _by_growth(self, table: Table, keys: tuple[str, ...], relation: Relation | None) -> Extent:
        matched = set(map(stem, keys))
        if any(set(map(stem, each)) <= matched for each in table.unique_keys):
            return Extent(Scale.FIXED, Evidence.STATED, "a unique key lets only one row match")
        whole = self._of_whole(table)
        if whole.scale <= Scale.FEW:
            return whole
        groups = [self._of_group(table, each, relation) for each in self._parents(table, keys, relation)]
        narrowest = min(groups, key=lambda each: (each.scale, not each.is_modest), default=whole)
        return (
            replace(whole, parent=narrowest.parent)
            if whole.is_modest and narrowest.scale > Scale.DOUBTFUL
            else narrowest
        )

    def _of_whole(self, table: Table) -> Extent:
        (pace, place), name = self._growth(table), f"`{table.name}`"
        match pace:
            case Pace.SEEDED:
                return Extent(Scale.FIXED, Evidence.GROWTH, f"only migrations and seeds add {name} rows", place)
            case Pace.BY_STAFF:
                return Extent(Scale.FEW, Evidence.GROWTH, f"only staff add {name} rows, one at a time", place)
            case Pace.MOSTLY_SEEDED:
                return Extent(Scale.DOUBTFUL, Evidence.GROWTH, f"only seeds were seen to add {name} rows", place, True)
            case Pace.AS_A_SET | Pace.ONE_BY_ONE | Pace.SEVERAL:
                return Extent(Scale.MANY, Evidence.GROWTH, f"{name} rows add up with use", place)
            case Pace.IN_BULK:
                return Extent(Scale.MANY, Evidence.GROWTH, f"an import or a job adds {name} rows in bulk", place)
        return Extent()

    def _parents(self, table: Table, keys: Iterable[str], relation: Relation | None) -> Iterator[Parent]:
        if relation is not None:
            yield Parent(relation.owner.name, relation.owner, relation.reverse)
        for key in keys:
            link = table.declared.get(key) or next(
                (each for each in table.declared.values() if each.key and each.key.name == key), None
            )
            if link and link.target and not (relation and link.name == relation.reverse):
                yield Parent(link.target.name, link.target, link.name)
            elif link is None and (far := self._far_parent(table, key)):
                yield far
            elif link is None and stem(key) not in (key, ""):
                yield Parent(stem(key.rpartition(table.orm.separator)[2]), None, key)

    def _far_parent(self, table: Table, key: str) -> Parent | None:
        """The row at the end of a path of relations: `order__customer`."""
        *way, last = key.split(table.orm.separator)
        reached: Table | None = table
        for name in (*way, stem(last)) if way else ():
            link = reached.relation(name) if reached else None
            reached = link.target if link else None
        return Parent(reached.name, reached, key) if way and reached else None

    def _of_group(self, table: Table, parent: Parent, relation: Relation | None) -> Extent:
        (pace, place), one = self._growth(table), f"one `{parent.name}`"

        def extent(scale: Scale, words: str, is_modest: bool = False) -> Extent:
            return Extent(scale, Evidence.GROWTH, words, place, is_modest, parent.name)

        own = relation if relation and relation.owner is parent.table else None
        if parts := self._as_parts(table, parent, own):
            return parts
        is_person, is_linked = is_among("people", parent.name), own is not None and bool(own.through)
        if is_person and (is_linked or pace < Pace.IN_BULK):
            by_hand = extent(Scale.UNKNOWN, f"{one} adds or picks them by hand", is_modest=True)
            return _of_one(parent.name) if pace is Pace.UNSEEN and not is_linked else by_hand
        if is_linked and pace < Pace.UNSEEN and self._is_tenant(parent) and not is_among("people", table.name):
            # A tenant owns its data. What is only linked to it, other than its members, was picked from elsewhere.
            return replace(extent(Scale.UNKNOWN, f"they are picked for {one}", is_modest=True), place=None)
        if is_person or self._is_tenant(parent):
            return replace(self._of_whole(table), parent=parent.name)
        if is_linked:
            return replace(extent(Scale.LIKELY_FEW, f"they are picked for {one}"), place=None)
        if pace is Pace.IN_BULK:
            if parent.table and self._growth(parent.table).pace is not Pace.IN_BULK:
                return extent(Scale.MANY, f"an import or a job adds them to {one} in bulk")
            return extent(Scale.DOUBTFUL, f"an import or a job adds them, but they belong to {one}")
        if pace is Pace.AS_A_SET:
            return extent(Scale.LIKELY_FEW, f"they are written as a set, from the form of {one}", is_modest=True)
        if parent.table is None or not parent.table.path:
            return _of_one(parent.name)
        if pace is Pace.UNSEEN and own is None:  # Rows that are worth a query of their own are taken to be many.
            return Extent(parent=parent.name) if len(_held_by(parent.table)) > 1 else _of_one(parent.name)
        is_nested = any(each.key and each.target is not parent.table for each in parent.table.declared.values())
        return extent(Scale.LIKELY_FEW if is_nested or pace is Pace.UNSEEN else Scale.DOUBTFUL, f"they belong to {one}")

    def _as_parts(self, table: Table, parent: Parent, relation: Relation | None) -> Extent | None:
        """The schema's own signs that a parent has few of them."""
        link = table.declared.get(parent.key)
        relation = relation or (parent.table.declared.get(link.reverse) if parent.table and link else None)
        if relation is not None and relation.is_many and relation.loading is Loading.EAGER:
            return Extent(
                Scale.FEW,
                Evidence.GROWTH,
                f"every `{parent.name}` is loaded with them, as its parts",
                relation.node,
                parent=parent.name,
            )
        for others in (
            {stem(each) for each in key} - {stem(parent.key)}
            for key in table.unique_keys
            if stem(parent.key) in map(stem, key)
        ):
            other = table.declared.get(next(iter(others))) if len(others) == 1 else None
            if other and other.target and other.target is not table:
                kinds = _with_name(self._of_whole(other.target), other.target.name)
                words = f"one `{parent.name}` has at most one for each `{other.target.name}`"
                if kinds.scale <= Scale.FEW or kinds.is_modest:
                    return replace(
                        kinds,
                        scale=min(max(kinds.scale, Scale.FEW), Scale.DOUBTFUL),
                        words=words,
                        place=other.node,
                        parent=parent.name,
                    )
        return None

    def _is_tenant(self, parent: Parent) -> bool:
        """Whether one such row holds a whole body of data: by its name, or by how much of the schema hangs on it."""
        table = parent.table
        if is_among("tenants", parent.name) or table is None:
            return is_among("tenants", parent.name)
        held = _held_by(table)
        owners = [
            each.target for each in table.declared.values() if each.key and each.target and each.target is not table
        ]
        is_top = all(is_among("people", each.name) for each in owners) and len(held) > 1 and _has_people(table)
        is_hub = len(held) >= max(_FEWEST_FOR_A_HUB, _HUB_SHARE * len(table.reader.tables))
        return is_hub or (is_top and self._growth(table).pace is not Pace.IN_BULK)  # No one imports tenants.


def _held_by(table: Table) -> set[Table | None]:
    return {each.target for each in table.relations if each.is_many and not each.through and each.target is not table}


def _has_people(table: Table) -> bool:
    """Whether people own its rows or are their members. Rows that are no one's are a catalogue's."""
    near = {each.target for each in table.relations if each.target}
    links = (each for each in near if _is_membership(each))
    return any(is_among("people", each.name) for each in near) or any(links)


def _is_membership(table: Table) -> bool:
    """Whether it does no more than tie a person to one other row."""
    tied = [each.target.name for each in table.declared.values() if each.key and each.target]
    return len(tied) == 2 and not _held_by(table) and any(is_among("people", each) for each in tied)


def _of_one(parent: str) -> Extent:
    """Of a parent that is known only by its name, which is not a tenant's."""
    return Extent(Scale.UNKNOWN, Evidence.NAME, f"they belong to one `{parent}`", None, True, parent)


def _with_name(extent: Extent, name: str) -> Extent:
    if extent.scale <= Scale.FEW or extent.is_modest or not is_among("modest", name):
        return extent
    words = f"tables named like `{name}` seldom get large"
    return replace(
        extent, scale=min(extent.scale, Scale.UNKNOWN), evidence=Evidence.NAME, words=words, place=None, is_modest=True
    )
