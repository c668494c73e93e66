"""The place above a loop where work can be done once, and what must hold for that to change nothing."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence

from scanners.fixes.draft import Draft
from scanners.fixes.edits import Edit
from scanners.fixes.guards import GUARDED, check_guards
from scanners.fixes.interference import Read, reads_of, worst_threat
from scanners.fixes.safety import is_path, is_plain, is_test, mentions, need, quoted
from scanners.fixes.site import statement_of
from scanners.fixes.style import NoFix
from scanners.fixes.syntax import annotation_of, indent_at, is_async, syntax_at
from scanners.fixes.values import may_be_left_out
from scanners.lanes.binding import Variable
from scanners.lanes.tables import Kind
from scanners.lanes.tree import (
    Assign,
    Binary,
    Call,
    Constant,
    Field,
    Function,
    If,
    Loop,
    Name,
    Node,
    Parameter,
)

MISSING = "{} may be missing, so it cannot be read above the loop: do the work on first use"


class Hoist:
    def __init__(self, draft: Draft, repeated: Loop | Function) -> None:
        """`repeated` is the loop, or a closure that it calls."""
        self._draft, self._style, self._repeated = draft, draft.style, repeated
        self.region = statement_of(repeated)
        between = (each for each in repeated.ancestors() if self.region.holds(each))
        self._lambda = next((each for each in between if isinstance(each, Function) and each.loop is None), None)
        if self._lambda:
            need(not self._style.is_python, "the loop is in a lambda, which has no room for a statement")
            self.region = self._lambda.body
        # In `loaded && rows.map(...)` the test may be all that makes the loop's values safe to read.
        around = (each for each in repeated.ancestors() if self.region.holds(each))
        need(not any(is_conditional(repeated, each) for each in around), GUARDED)
        self._hidden = _hidden_names(self.region)

    def check(
        self, value: Node, allowed: Sequence[Node] = (), is_indexed: bool = False, may_be_missing: bool = False
    ) -> None:
        """The value must be the same all through the loop, but for what the `allowed` calls do. Raises `NoFix`.

        With `may_be_missing` the new code copes with no value, though not with no owner to read it from.
        """
        text = quoted(value)
        need(is_plain(value), f"{text} calls code that may have effects, or give another result each time")
        is_asserted = not self._style.is_python and re.match(
            rb"\s*(\?\.|!)", value.module.source[value.end : value.end + 80]
        )
        need("?." not in value.text and (may_be_missing or not is_asserted), MISSING.format(text))
        names = {each.id for each in value.find(Name)}
        is_hidden = any(name in names or value.start <= start < value.end for start, name in self._hidden)
        need(not is_hidden, f"{text} is given to a library's call whose use of it is not known")
        for name in value.find(Name):
            if name.variable and not value.holds(name.variable.holder):
                self._check_variable(name, name.variable, may_be_missing and name is value)
        for path in (each for each in value.walk() if isinstance(each, Name | Field) and is_path(each)):
            need(not any(is_test(each) and not value.holds(each) for each in mentions(path, self.region)), GUARDED)
        self.keep(reads_of(self._draft.project, value, is_indexed), [*allowed, *value.walk()])
        self._draft.read_early(value)
        for read in reads_of(self._draft.project, value, is_indexed):
            is_outer = read.owner and not any(
                each.variable and value.holds(each.variable.holder) for each in read.owner.find(Name)
            )
            is_needed = is_outer and is_path(read.owner) and not (may_be_missing and read.owner is value)
            if read.owner and is_needed and may_be_left_out(self._draft.project, read.owner):
                self._draft.assume(f"{quoted(read.owner)} is never missing")

    def _check_variable(self, name: Name, variable: Variable, may_be_missing: bool) -> None:
        for made in (each.node for each in variable.definitions):
            need(not self.region.holds(made), f"the loop gives {quoted(name)} another value")
            is_later = isinstance(made, Assign) and made.scope is self.region.scope and made.start > self.region.start
            need(
                not (is_later and made is variable.definitions[0].node),
                f"{quoted(name)} has no value yet above the loop",
            )
            need(may_be_missing or not _may_be_nothing(made), MISSING.format(quoted(name)))

    def keep(self, reads: Iterable[Read], apart_from: Sequence[Node] = ()) -> None:
        project, skipped, reads = self._draft.project, set(apart_from), list(reads)
        running = [each for each in self._running() if each not in skipped]
        self._draft.keep(reads, running)
        calls = (each for each in running if isinstance(each, Call) and not project.library.use(each))
        if unresolved := next((each for each in calls if project.calls.callee(each) is None), None):
            threat = worst_threat(project, reads, (node for each in self._handed_on() for node in each.body.walk()))
            if threat and threat.is_seen:
                self._draft.assume(f"{quoted(unresolved.callee)} does not lead to {quoted(threat.site)}")

    def _handed_on(self) -> Iterator[Function]:
        """The closures that other code holds, and that a call which cannot be resolved might therefore run."""
        unit = self.region.scope.unit
        for each in unit.body.find(Function) if unit is not unit.home.main else ():
            if each.loop is None and not each.holds(self.region):
                references = self._draft.project.calls.references(each)
                yield from [each] * (not references or not all(one.call for one in references))

    def _running(self) -> Iterator[Node]:
        """What runs between the new code and the last use of it."""
        if self._outlives_statement():
            return (each for each in self.region.scope.body.walk() if each.start >= self.region.start)
        loop = self._repeated
        is_lazy = isinstance(loop, Loop) and loop.iteration is not None and loop.iteration.returns is Kind.STREAM
        after = set() if is_lazy else set(loop.ancestors())
        return (each for each in self.region.walk() if each not in after and (is_lazy or each.start < loop.end))

    def _outlives_statement(self) -> bool:
        """A closure, a generator that is kept, or a callback that waits, goes on after its statement."""
        loop, operation = self._repeated, self._draft.site.operation
        if isinstance(loop, Function) or loop.is_by_helper:
            return True
        is_kept = (
            loop.iteration is not None and loop.iteration.returns is Kind.STREAM and isinstance(loop.parent, Assign)
        )
        around = (each for each in operation.ancestors() if isinstance(each, Function) and loop.holds(each))
        return is_kept or any(each.loop is None or is_async(each) for each in around)

    def check_guards(self, work: Node, collections: Sequence[Node], may_raise: bool) -> None:
        check_guards(
            work, self._repeated.body if isinstance(self._repeated, Function) else self.region, collections, may_raise
        )

    def source_first(self) -> tuple[list[str], list[Edit]]:
        """Names a Python loop's source if it runs other code, so that it still does so before new code can raise."""
        loop = self._repeated
        if not (
            isinstance(loop, Loop)
            and loop is self.region
            and loop.source
            and not is_plain(loop.source)
            and loop.text.startswith("for ")
        ):
            return [], []
        source = syntax_at(loop.module, loop.start, loop.end).child_by_field_name("right")
        if source is None or source.start_point[0] != source.end_point[0]:
            return [], []
        plural = f"{loop.target.id}s" if isinstance(loop.target, Name) else "items"
        name = self._style.name(*(["all", plural] if self._style.is_taken(plural) else [plural]))
        text = loop.module.source[source.start_byte : source.end_byte].decode()
        return [f"{name} = {text}"], [Edit(source.start_byte, source.end_byte, name)]

    def declare(self, lines: Sequence[str]) -> list[Edit]:
        if self._lambda is None:
            return [self._style.before(self.region, lines)]
        # An arrow function with a bare expression gets a block.
        module, style = self._style.module, self._style
        body = syntax_at(module, self._lambda.start, self._lambda.end).child_by_field_name("body")
        if body is None or body.prev_sibling is None:
            raise NoFix
        indent = indent_at(module.source, self._lambda.start)
        opening = style.lines([" {", *(f"\t{line}" for line in lines), "\treturn "], indent)
        return [
            Edit(body.prev_sibling.end_byte, body.start_byte, opening),
            Edit(body.end_byte, body.end_byte, style.lines([";", "}"], indent)),
        ]


def is_conditional(node: Node, around: Node) -> bool:
    if isinstance(around, Binary):
        return around.op in ("and", "or", "??") and around.right.holds(node)
    return isinstance(around, If) and not around.test.holds(node)


def _may_be_nothing(definition: Node) -> bool:
    """A loop that never reads such a variable is fine, and the same read above the loop is not."""
    if isinstance(definition, Parameter):
        outermost = re.sub(r"(?s)[\[<{].*[\]>}]", "", annotation_of(definition))
        is_absent = isinstance(definition.default, Constant) and definition.default.value is None
        return is_absent or bool(re.search(r"\b(None|Optional|null|undefined)\b|^\?", outermost))
    value = definition.value if isinstance(definition, Assign) else definition
    return value is None or (isinstance(value, Constant) and value.value is None)


def _hidden_names(region: Node) -> list[tuple[int, str]]:
    """Names that the shared tree leaves out, such as a library call's extra arguments. Nothing is known of them."""
    known = sorted(each.start for each in region.walk())
    hidden, pending = [], [syntax_at(region.module, region.start, region.end)]
    while pending:
        syntax = pending.pop()
        pending += syntax.named_children
        is_argument = syntax.parent and syntax.parent.type in ("arguments", "argument_list", "assignment_pattern")
        if (
            is_argument
            and syntax.type != "comment"
            and bisect_left(known, syntax.start_byte) == bisect_left(known, syntax.end_byte)
        ):
            text = region.module.source[syntax.start_byte : syntax.end_byte].decode()
            hidden += [(syntax.start_byte, name) for name in re.findall(r"[\w$]+", text)]
    return hidden
