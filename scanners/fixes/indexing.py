"""A scanned collection, the place where a set or a map of it is built, and what must hold for the two to agree."""

from collections.abc import Callable, Iterable, Sequence

from scanners.fixes.bodies import followed, is_statement
from scanners.fixes.declarations import element_type
from scanners.fixes.draft import Draft
from scanners.fixes.edits import Edit
from scanners.fixes.hoist import Hoist
from scanners.fixes.interference import Read, reads_of
from scanners.fixes.safety import (
    called,
    is_empty,
    is_list,
    is_path,
    is_test,
    local_variable,
    mentions,
    need,
    quoted,
    result_of,
    values_of,
)
from scanners.fixes.style import NoFix
from scanners.fixes.syntax import source_of
from scanners.fixes.values import (
    is_declared_optional,
    is_key,
    is_library_array,
    is_tested,
    is_unhashable,
    may_be_nan,
    stated_type,
    trail,
    unchecked_source,
)
from scanners.lanes.tables import Kind
from scanners.lanes.tree import ELEMENT, Binary, Call, Constant, Field, Function, Index, Loop, Name, Node, Spread, Step
from scanners.resolve.library import number_in

_PRESENCE: dict[tuple[str, float], str] = {("!=", -1): "", (">", -1): "", (">=", 0): "", ("==", -1): "!", ("<", 0): "!"}


class Indexing:
    """An index that is built somewhere before the scan. `key` is what it reads from each element."""

    starts_empty = False
    may_be_missing = False  # No collection and an empty one give the same answers.
    additions: Sequence[Call] = ()  # The loop's own appends to the collection, which the index must follow.

    def __init__(self, draft: Draft, subject: Node, key: Node | None) -> None:
        self.draft, self.style, self.subject, self.key = draft, draft.style, subject, key
        self.items = source_of(subject)
        self.home = subject.scope.unit  # The function in which it is built.

    def name(self, *words: str) -> str:
        return self.style.name(*words)

    def declare(self, name: str, value: str, annotation: str, fill: Sequence[str]) -> list[Edit]:
        """Gives the name its value, and then runs the lines that fill it. Only Python states an annotation."""
        raise NotImplementedError

    @property
    def element_type(self) -> str:
        """As this file can spell it; empty if it cannot."""
        site, subject = self.draft.site, self.subject
        if declared := element_type(site.project, subject):
            return declared
        if self.style.is_python:
            classes = {stated_type(site.project, each).cls for each in trail(site.project, subject, ELEMENT)} - {None}
            found = classes.pop() if len(classes) == 1 else None
            return found.name if found and site.project.names.global_name(subject.module, found.name) is found else ""
        is_nameable = is_path(subject) and all(isinstance(each.key, Constant) for each in subject.find(Index))
        is_array = site.target.subject_kind in (None, Kind.LIST.value)
        return f"(typeof {self.items})[number]" * (is_nameable and is_array)

    def follow(self, note: Callable[[str], list[str]]) -> list[Edit]:
        """After each append, the lines that `note` gives for the new element."""
        for call in self.additions:
            need(is_path(call.args[0]), f"{quoted(call)} adds a value with no name, which the index could not follow")
        return [edit for call in self.additions for edit in followed(self.style, call, note(source_of(call.args[0])))]

    def vouch(self, wanted: Node, compares_itself: bool = False) -> None:
        """Notes what is not known of the collection and the keys. `compares_itself`: the scan was its own method."""
        draft, project, subject = self.draft, self.draft.project, self.subject
        held: tuple[Node, Sequence[Step]] = (self.key, ()) if self.key else (subject, (ELEMENT,))
        a_list = "a list" if self.style.is_python else "an array"
        if source := unchecked_source(project, subject):
            draft.assume(
                f"{quoted(subject)} is always {a_list}, and never text: it comes unchecked from {quoted(source)}"
            )
        elif draft.site.target.subject_kind is None and not is_list(draft.site, subject):
            draft.assume(f"{quoted(subject)} is {a_list}")
        elif (
            not self.may_be_missing
            and is_declared_optional(project, subject)
            and isinstance(subject, Field)
            and not is_tested(project, subject, None)
        ):
            draft.assume(f"{quoted(subject)} is never missing")
        if self.style.is_python:
            self._vouch_for_hashes([held, (wanted, ())])
        elif (
            compares_itself
            and is_library_array(project, subject)
            and not (is_key(project, subject, ELEMENT) and is_key(project, wanted))
        ):
            draft.assume(f"{quoted(subject)} is a plain array of text or numbers: an ORM's own may compare by value")
        if may_be_nan(project, held[0], *held[1]) and may_be_nan(project, wanted):
            draft.assume(f"{quoted(wanted)} is never NaN")
        if self.key:
            draft.read_early(self.key, must_be_declared=True)
            draft.read_early(wanted)  # The original read it only if there was an element to compare it with.

    def _vouch_for_hashes(self, sides: Sequence[tuple[Node, Sequence[Step]]]) -> None:
        """Values that are compared are of one type, so either side can show it; and either can put it in doubt."""
        project = self.draft.project
        for node, steps in sides:
            named = f"each element of {quoted(node)}" if steps else quoted(node)
            need(not is_unhashable(project, node, *steps), f"{named} may be a list or a dict, which cannot be a key")
            if source := unchecked_source(project, node, *steps):
                self.draft.assume(f"{named} is never a list or a dict: it comes unchecked from {quoted(source)}")
        if not any(is_key(project, node, *steps) for node, steps in sides):
            self.draft.assume(f"{quoted(sides[-1][0])} is hashable, as text and numbers are")


class AboveLoop(Indexing):
    def __init__(
        self, draft: Draft, subject: Node, key: Node | None = None, repeated: Loop | Function | None = None
    ) -> None:
        super().__init__(draft, subject, key)
        repeated = repeated or draft.site.loop
        if repeated is None or not repeated.holds(subject):
            raise NoFix("the scan is in another function than the loop, in a form that has no patch")
        self.hoist = hoist = Hoist(draft, repeated)
        self.additions = [call for each in mentions(subject, hoist.region) if (call := called(each, "append", "push"))]
        for call in self.additions:
            is_simple = is_statement(call) and len(call.args) == 1 and not isinstance(call.args[0], Spread)
            need(is_simple, f"{quoted(call)} adds to the list in a way that an index could not follow")
        self.may_be_missing = key is None and not self.additions and _is_optional_test(subject)
        hoist.check(subject, self.additions, is_indexed=True, may_be_missing=self.may_be_missing)
        is_field = isinstance(key, Field) and isinstance(key.owner, Name)
        hoist.check_guards(
            subject, [subject], may_raise=not (is_path(subject) and (is_field or isinstance(key, Name | None)))
        )
        if key:
            hoist.keep(self.key_reads(key), self.additions)
        self.starts_empty = self._starts_empty()

    def key_reads(self, key: Node) -> Iterable[Read]:
        return reads_of(self.draft.project, key)

    def _starts_empty(self) -> bool:
        variable = self.subject.variable if isinstance(self.subject, Name) else None
        if variable is None or variable.is_top_level or len(values := values_of(variable)) != 1:
            return False
        first, region = variable.definitions[0].node, self.hoist.region
        is_untouched = not any(first.end <= use.start < region.start or use.end < first.start for use in variable.uses)
        return is_empty(values[0]) and is_untouched and first.parent is region.parent

    def declare(self, name: str, value: str, annotation: str, fill: Sequence[str]) -> list[Edit]:
        lines = [self.style.constant(name, value, annotation), *fill]
        if self.starts_empty:  # Beside the list that it follows.
            return [self.style.after(local_variable(self.subject).definitions[0].node, lines)]
        # A missing key would raise before the loop's source has had its effects.
        may_raise = self.style.is_python and self.key and any(self.key.find(Index))
        naming, renamed = self.hoist.source_first() if may_raise else ([], [])
        return [*self.hoist.declare([*naming, *lines]), *renamed]


def _is_optional_test(subject: Node) -> bool:
    """`subject?.includes(x)`, where only its truth counts. `new Set(undefined)` is empty."""
    call = called(subject, "includes")
    if call is None or not call.text.removeprefix(subject.text).lstrip().startswith("?."):
        return False
    loop = call.scope.loop
    return is_test(call) or (loop is not None and loop.method == "filter" and result_of(call.scope) is call)


def presence(position: Node) -> str | None:
    """If a test only asks whether the position was found, what goes before `has` to ask the same."""
    test = position.parent
    if not (isinstance(test, Binary) and test.left is position) or (bound := number_in(test.right)) is None:
        return None
    return _PRESENCE.get((test.op, bound))
