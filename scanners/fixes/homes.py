"""Where an index is built when the scan is not in the loop's own body: in a closure, a method or a recursion."""

import re
from collections.abc import Sequence

from scanners.fixes.draft import Draft
from scanners.fixes.edits import Edit, replace
from scanners.fixes.guards import check_guards
from scanners.fixes.hoist import MISSING
from scanners.fixes.indexing import AboveLoop, Indexing
from scanners.fixes.interference import Read, reads_of
from scanners.fixes.recursion import appended, changing_parameters, self_calls
from scanners.fixes.safety import called, need, quoted
from scanners.fixes.site import Site
from scanners.fixes.style import NoFix
from scanners.fixes.syntax import above_comments, indent_at
from scanners.fixes.values import is_declared_optional
from scanners.lanes.tree import Assign, Call, Class, Exit, Field, Function, Name, Node, Parameter, This
from scanners.resolve.aliases import Aliases, parts
from scanners.resolve.flow import runner


def index_for(site: Site, subject: Node, key: Node | None) -> Indexing:
    """Raises `NoFix`."""
    function, loop = runner(subject), site.loop
    variable = subject.variable if isinstance(subject, Name) else None
    is_recursive = any(
        site.project.calls.callee(each) is function for each in function.find(Call) if each.name == function.name
    )
    is_in_loop = loop is not None and loop.holds(subject) and not (loop.source and loop.source.holds(subject))
    if is_in_loop and not (is_recursive and loop and site.operation.holds(loop)):
        return AboveLoop(Draft(site, subject), subject, key)
    if isinstance(subject, Field) and isinstance(subject.owner, This) and function.owner:
        return InConstructor(Draft(site, subject), subject, key, function.owner)
    if variable and not variable.is_top_level and not function.holds(variable.holder):
        return _above_closure(Draft(site, subject), subject, key, function)
    if variable and is_recursive and [each.source for each in variable.definitions] == ["parameter"]:
        return PassedDown(Draft(site, subject), subject, key)
    return AboveLoop(Draft(site, subject), subject, key)


def _above_closure(draft: Draft, subject: Node, key: Node | None, closure: Function) -> Indexing:
    index = AboveLoop(draft, subject, key, closure)
    for each in draft.project.calls.references(closure):
        need(each.node.start > index.hoist.region.start, f"`{closure.name}` is called above its definition")
        if each.call is None or runner(each.node) not in (closure, runner(closure)):
            draft.assume(f"nothing changes {quoted(subject)} before `{closure.name}` is called for the last time")
    return index


class InConstructor(Indexing):
    """A method scans a field that only the constructor sets."""

    def __init__(self, draft: Draft, subject: Field, key: Node | None, owner: Class) -> None:
        super().__init__(draft, subject, key)
        project, self._owner = draft.project, owner
        constructor = next((each for each in owner.definitions if getattr(each, "role", "") == "constructor"), None)
        is_bare = not (owner.bases or owner.decorators or any(each.name == "__slots__" for each in owner.members))
        if not (isinstance(constructor, Function) and is_bare):
            raise NoFix(
                f"the scan is in a method of `{owner.name}`, whose fields may be set from outside its constructor"
            )
        self.home = constructor
        writes = [write for _, write in project.variables.writes_to_field(owner, subject.name)]
        need(
            all(write.node.scope is constructor for write in writes),
            f"a method of `{owner.name}` changes {quoted(subject)}",
        )
        given = [each for each in constructor.parameters if each.is_field and each.name == subject.name]
        need(
            bool(writes or given) and not any(constructor.find(Exit)), f"the constructor may not set {quoted(subject)}"
        )
        is_eager = any(isinstance(each.receiver, This) for each in constructor.find(Call))
        need(not is_eager, "the constructor calls methods, which may need the index before it is built")
        reads = [*reads_of(project, subject, True), *(reads_of(project, key) if key else ())]
        methods = (each for each in owner.definitions if isinstance(each, Function) and each is not constructor)
        draft.keep(reads, (node for each in methods for node in each.body.walk()))
        self._check_makers(subject, reads, given)

    def _check_makers(self, subject: Field, reads: Sequence[Read], given: Sequence[Parameter]) -> None:
        """Each object must stay in the function that makes it, and that must leave what it gave alone."""
        project, name = self.draft.project, self._owner.name
        aliases = project.shared(Aliases)
        calls = [each.call for each in project.calls.references(self._owner)]
        if not (project.entries.is_application and calls and all(each and _stays_local(each) for each in calls)):
            self.draft.assume(f"nothing changes {quoted(subject)} or its elements once a `{name}` is made")
            return
        for call in filter(None, calls):
            passed = [alias for each in (*call.args, *call.named) for alias in aliases.of(each) if not alias.wraps]
            below = [
                (each, step)
                for each in reads
                for owner in each.owners
                if owner.steps[:1] == (subject.name,)
                for step in [owner.steps[1:]]
            ]
            outer = [Read(parts(passed, *steps), each.field, each.node, each.owner) for each, steps in below]
            self.draft.keep(outer, (each for each in call.scope.body.walk() if each.start >= call.end))

    def name(self, *words: str) -> str:
        name = self.style.name(*words)
        name = f"_{name}" if self.style.is_python else name
        need(not self.subject.module.mentions(name), f"the class already uses the name `{name}`")
        return f"{self.subject.text.partition('.')[0]}.{name}"

    def declare(self, name: str, value: str, annotation: str, fill: Sequence[str]) -> list[Edit]:
        style, constructor = self.style, self.home
        body, indent = constructor.body, indent_at(style.module.source, constructor.start)
        lines = [style.constant(name, value, annotation) if style.is_python else f"{name} = {value};", *fill]
        edits = []
        if style.is_typed and not style.is_python:
            member = name.partition(".")[2]
            generic = re.match(r"new (\w+<.*?>)\(", value)
            stated = generic[1] if generic else f"Set<{self.element_type}>"
            lines[0] = lines[0].replace(generic[1], generic[1].partition("<")[0]) if generic else lines[0]
            start = above_comments(style.module.source, constructor.start)
            edits.append(Edit(start, start, style.lines([f"private readonly {member}: {stated};", "", ""], indent)))
        statements = body.children()
        if statements and (last := statements[-1]):
            return [*edits, style.after(last, lines)]
        need(re.fullmatch(r"\{\s*\}", body.text), "the constructor's body is in a form that has no patch")
        return [*edits, replace(body, style.lines(["{", *(f"\t{line}" for line in lines), "}"], indent))]


def _stays_local(made: Call) -> bool:
    """Whether the new object is given a local name, through which only its methods are called."""
    target = made.parent.target if isinstance(made.parent, Assign) else None
    variable = target.variable if isinstance(target, Name) else None
    if variable is None or variable.is_top_level:
        return False
    uses = (each for each in variable.uses if each is not target)
    return all(
        isinstance(each.parent, Field) and called(each, each.parent.name) and runner(each) is runner(made)
        for each in uses
    )


class PassedDown(Indexing):
    """A recursion scans a list that every call passes on. The outermost call builds the index, and passes that too."""

    def __init__(self, draft: Draft, subject: Node, key: Node | None) -> None:
        super().__init__(draft, subject, key)
        self._function, self._calls = self_calls(draft.site)
        changing = [parameter.name for parameter, _ in changing_parameters(self._function, self._calls)]
        need(subject.text not in changing, f"each call is given another {quoted(subject)}")
        need(subject.scope is self._function, "the scan is in a callback, where the index might be missing")
        need(not is_declared_optional(draft.project, subject), MISSING.format(quoted(subject)))
        self._anchor = next(each for each in subject.ancestors() if each.parent is self._function.body)
        need(all(each.start > self._anchor.start for each in self._calls), "the function calls itself before it scans")
        check_guards(subject, self._anchor, [subject], may_raise=False)
        reads = [*reads_of(draft.project, subject, True), *(reads_of(draft.project, key) if key else ())]
        draft.keep(reads, self._function.body.walk())

    def declare(self, name: str, value: str, annotation: str, fill: Sequence[str]) -> list[Edit]:
        style = self.style
        if style.is_python:
            stated = f": {style.optional(annotation)} = " if style.is_typed and annotation else "="
            if self._function.returns and not annotation:
                self.draft.assume("the type checker accepts a parameter whose type is not stated")
            parameter, argument = f"{name}{stated}None", f"{name}={name}"
            lines = [f"if {name} is None:", f"\t{name} = {value}", *(f"\t{line}" for line in fill)]
        else:
            generic = re.match(r"new (\w+)(<.*?>)\(", value)
            stated = f"{generic[1]}{generic[2]}" if generic else f"Set<{self.element_type}>"
            parameter, argument = name + style.typed(f"?: {stated}"), name
            value = value.replace(generic[2], "", 1) if generic else value
            lines = [f"if (!{name}) {{", f"\t{name} = {value};", *(f"\t{line}" for line in fill), "}"]
        edits = [appended(self._function, "parameters", parameter), style.before(self._anchor, lines)]
        return [*edits, *(appended(each, "arguments", argument) for each in self._calls)]
