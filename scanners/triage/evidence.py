"""What is known of one subject, gathered when first asked for."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import islice
from posixpath import commonprefix

from scanners.engine.code import Code
from scanners.index.symbols import Cite, Symbol
from scanners.index.texts import LIVE, Role, role_of
from scanners.lanes.tree import Field, Function
from scanners.report.wording import count
from scanners.schema.queries.evaluation import Evaluation
from scanners.triage import anatomy
from scanners.triage.answer import Claim, quoted
from scanners.triage.artifacts import Artifact
from scanners.usage.census import Censuses
from scanners.usage.hidden import conventions, gaps
from scanners.usage.symbol_uses import find_uses, likely_uses
from scanners.usage.uses import Census, Gap, Use

SEARCHED: tuple[Role, ...] = (*LIVE, "migration", "test", "docs")
PARSE_BYTES = 2_500_000  # For one subject, so that a name found in every file still gets an answer in seconds.

_CONTROL_TRIES = 12
_CONTROL_PEERS = 4
_CONTROL_FILES = 60
_CONTROL_BYTES = 200_000


class Evidence:
    def __init__(self, symbol: Symbol, code: Code, known: tuple[Artifact, ...] = ()) -> None:
        """`known` are the users that the asker named."""
        self.symbol, self.code = symbol, code
        self._definition, self._censuses = code.definition(symbol), Censuses(code, PARSE_BYTES)
        self._known = [symbol for each in known for symbol in (each.symbol, *each.rivals)]

    @cached_property
    def title(self) -> str:
        return anatomy.title(self.code, self.symbol)

    def is_known(self, use: Use) -> bool:
        return any(each.spans(use.path, use.line) for each in self._known)

    def other_users(self, *, allow_one: bool) -> list[Use]:
        """The resolved uses that contradict "nothing else". With no user named, "else" leaves room for one."""
        uses = [use for use in self.resolved if not self.is_known(use)]
        is_one = len({(use.path, self.within(use)) for use in uses}) == 1
        return [] if allow_one and is_one and not self._known else uses

    @cached_property
    def census(self) -> Census:
        if self._definition:
            return self._censuses.of(self._definition)
        return find_uses(self.code, self.symbol, SEARCHED, PARSE_BYTES)

    @cached_property
    def _uses(self) -> list[Use]:
        return self.census.uses

    @cached_property
    def _gaps(self) -> list[Gap]:
        if self._definition is None:
            return [Gap("a file can be loaded by its path, by a pattern or by convention", self.symbol.cite)]
        found = [*gaps(self._censuses, self._definition), *conventions(self.code, self._definition)]
        return list({each.reason: each for each in reversed(found)}.values())[::-1]

    def unseen(self, kind: str = "hidden") -> list[Claim]:
        """How it may be reached without its name: by this repository's code or frameworks, or from "outside"."""
        found = (each for each in self._gaps if each.kind == kind)
        return [Claim(f"{each.reason[0].upper()}{each.reason[1:]}.", (each.place,)) for each in found]

    def within(self, use: Use) -> Symbol | None:
        return self.code.symbol_at(use.path, use.line) if use.node or use.is_code else None

    @property
    def users(self) -> list[Symbol]:
        """The functions that certainly use it."""
        return [each for each in dict.fromkeys(map(self.within, self.resolved)) if each and each.kind == "function"]

    def uses_in(self, *roles: Role) -> list[Use]:
        """Without comments, and without the subject's uses of itself."""
        return [
            use
            for use in self._uses
            if role_of(use.path) in roles and use.kind != "comment" and not self.symbol.spans(use.path, use.line)
        ]

    @cached_property
    def live(self) -> list[Use]:
        return self.uses_in(*LIVE, "migration")

    @cached_property
    def resolved(self) -> list[Use]:
        """The uses that certainly reach the subject. An import is a use only of a file."""
        return [use for use in self.live if use.resolved and (use.is_code or self.symbol.is_path)]

    @cached_property
    def unresolved(self) -> list[Use]:
        return self._likeliest_first([use for use in self.live if not use.resolved and use.is_code])

    @cached_property
    def likely(self) -> list[Use]:
        """The resolved uses; and those on a row of its model, of a name that nothing else bears, or of an override."""
        sites = {each.node for each in self.census.sites if each.match == "likely"}
        return [*self.resolved, *(use for use in self.unresolved if use.node in sites or self._is_on_its_row(use))]

    @cached_property
    def unlikely(self) -> list[Use]:
        return [use for use in self.unresolved if use not in self.likely and self._is_on_its_row(use) is None]

    def _is_on_its_row(self, use: Use) -> bool | None:
        """None if the receiver is not known to be any model's."""
        project, owner = self.code.project, self.code.owner(self.symbol)
        stored = project.shared(Evaluation).stored(use.node.owner) if isinstance(use.node, Field) else None
        model = stored.table.model if stored and stored.table else None
        return owner in project.names.lineage(model) if model else None

    @cached_property
    def functions(self) -> list[Function]:
        """The subject, or those of which it consists."""
        node, module = self.code.node(self.symbol), self.code.project.index.module(self.symbol.path)
        if isinstance(node, Function):
            return [node]
        return [each for each in (module.units if module else ()) if self.symbol.spans(self.symbol.path, each.line)]

    @cached_property
    def textual(self) -> list[Use]:
        """The name in strings, templates, configuration, and syntax that the tree does not model."""
        return self._likeliest_first([use for use in self.live if use.kind in ("string", "text")])

    def _likeliest_first(self, uses: list[Use]) -> list[Use]:
        return sorted(uses, key=lambda use: use not in self._likely)

    def likely_in(self, *roles: Role) -> list[Use]:
        return [use for use in self.uses_in(*roles) if use in self._likely]

    @cached_property
    def in_tests(self) -> list[Use]:
        """Where tests name it, for every answer to count and list alike. Imports count only if there is no more."""
        uses = self.likely_in("test")
        return [use for use in uses if use.kind != "import"] or uses

    @cached_property
    def _likely(self) -> set[Use]:
        return set(likely_uses(self.code, self.symbol, self.census))

    @property
    def extent(self) -> str:
        """How widely it certainly is used."""
        return f"{'' if self.census.has_all_production_code else 'at least '}{places(self.resolved)}"

    @cached_property
    def control(self) -> Claim | None:
        """Shows that the search that found nothing can find something: it is run for a neighbour."""
        for neighbour in islice(self._neighbours(), _CONTROL_TRIES):
            for use in find_uses(self.code, neighbour, LIVE, _CONTROL_BYTES).uses:
                if use.resolved and use.is_code:
                    return Claim(f"Control: the same search does find a use of `{neighbour}`.", (use.cite,))
        return None

    def _neighbours(self) -> Iterator[Symbol]:
        """A few definitions of the subject's own kind in its file, and then what the nearest code calls."""
        code, own = self.code, self.symbol
        peers = [each for each in code.symbols_in(own.path) if each != own and each.kind == own.kind]
        yield from sorted(peers, key=lambda each: -len(each.name))[:_CONTROL_PEERS]
        paths = sorted(code.files.with_role("code"), key=lambda path: -len(commonprefix([path, own.path])))
        for path in paths[:_CONTROL_FILES]:
            for symbol in code.symbols_in(path):
                yield from (each for each in anatomy.callees(code, symbol) if each != own and each.name[0] != "_")

    def quote(self, cite: Cite) -> str:
        return quoted(self.code.files.line(cite.path, cite.line))

    def listed(self, uses: Iterable[Use]) -> list[Claim]:
        quotes = ((use, self.quote(use.cite)) for use in uses)
        return [
            Claim(anatomy.located(self.code, use.cite, text) if self.within(use) else text, (use.cite,))
            for use, text in quotes
        ]


def places(uses: list[Use], noun: str = "place") -> str:
    """Such as "3 places in 2 files"."""
    return f"{count(len({use.cite for use in uses}), noun)} in {count(len({use.path for use in uses}), 'file')}"


def first_cites(uses: list[Use]) -> tuple[Cite, ...]:
    return tuple(dict.fromkeys(use.cite for use in uses))[:1]
