"""A scanned collection, and the place where a set or a map of it can be built."""

from collections.abc import Callable
from dataclasses import dataclass

from scanners.fixes.bodies import followed, is_statement
from scanners.fixes.edits import Edit, Patch
from scanners.fixes.hoist import Hoist
from scanners.fixes.safety import SCALARS, called, is_empty, is_hashable, is_path, mentions, need, values_of
from scanners.fixes.site import Site
from scanners.fixes.style import NoFix, Style
from scanners.fixes.syntax import source_of
from scanners.lanes.tree import ELEMENT, Binary, Call, Index, Name, Node, Spread
from scanners.resolve.library import number_in

_PRESENCE: dict[tuple[str, float], str] = {("!=", -1): "", (">", -1): "", (">=", 0): "", ("==", -1): "!", ("<", 0): "!"}


@dataclass
class Indexing:
    """A scanned collection, and the place where an index of it can be built."""

    site: Site
    style: Style
    subject: Node
    hoist: Hoist
    additions: list[Call]  # The loop's own appends to the collection, which the index must follow.
    key: Node | None

    @classmethod
    def of(cls, site: Site, subject: Node, key: Node | None = None) -> "Indexing":
        """`key` is what the index reads from each element."""
        if site.loop is None or not site.loop.holds(subject):
            raise NoFix
        style = Style(site.loop)
        hoist = Hoist(style, site.loop)
        grown = {each: call for each in mentions(subject, hoist.region) if (call := called(each, "append", "push"))}
        for call in grown.values():
            need(is_statement(call) and len(call.args) == 1 and not isinstance(call.args[0], Spread))
        hoist.check(subject, list(grown))
        hoist.check_guards(subject, [subject], may_raise=not (is_path(subject) and isinstance(key, Name | None)))
        return cls(site, style, subject, hoist, list(grown.values()), key)

    @property
    def starts_empty(self) -> bool:
        variable = self.subject.variable if isinstance(self.subject, Name) else None
        if variable is None or variable.is_top_level or len(values := values_of(variable)) != 1:
            return False
        first, region = variable.definitions[0].node, self.hoist.region
        is_untouched = not any(first.end <= use.start < region.start for use in variable.uses)
        return is_empty(values[0]) and is_untouched and first.parent is region.parent

    def follow(self, note: Callable[[str], list[str]]) -> list[Edit]:
        """After each append, the lines that `note` gives for the new element."""
        need(all(is_path(call.args[0]) for call in self.additions))
        return [edit for call in self.additions for edit in followed(self.style, call, note(source_of(call.args[0])))]

    def patch(self, build: list[str], edits: list[Edit], summary: str, keys: list[Node]) -> Patch:
        types = self.site.project.types
        holds_scalars = types.part(types.of(self.subject), ELEMENT).kind in SCALARS
        hashes = self.style.is_python and not (holds_scalars or any(is_hashable(self.site, each) for each in keys))
        module = self.style.module
        if self.style.is_python and not self.starts_empty and self.key and any(self.key.find(Index)):
            naming, renamed = self.hoist.source_first()
            build, edits = [*naming, *build], [*renamed, *edits]
        return Patch(module.path, module.source, [*self.hoist.declare(build), *edits], summary, hashes)


def presence(position: Node) -> str | None:
    """If a test only asks whether the position was found, what goes before `has` to ask the same."""
    test = position.parent
    if not (isinstance(test, Binary) and test.left is position) or (bound := number_in(test.right)) is None:
        return None
    return _PRESENCE.get((test.op, bound))
