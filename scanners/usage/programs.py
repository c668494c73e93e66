"""Tells what runs for good, a server or a worker, from a script that a person runs once."""

from __future__ import annotations

import json
import posixpath
import re
from collections.abc import Iterator
from functools import cached_property

from scanners.index.patterns import chain, in_bytes, matches
from scanners.index.scope import is_tool
from scanners.lanes.module import Module
from scanners.lanes.tables import Op
from scanners.lanes.tree import Call, Collection, Constant, Exit, Function, Loop, Node, Unary
from scanners.resolve.bodies import own_nodes
from scanners.resolve.facts import CodeFacts
from scanners.usage.loading import Loading

_DEPLOYMENT = re.compile(r"(^|/)(Procfile|[\w.]*Dockerfile[\w.]*|(docker-)?compose[\w.]*\.ya?ml|[\w-]*\.service)$")
_STARTING_LINE = re.compile(r"(?m)^\s*(?:CMD|ENTRYPOINT|ExecStart|command:|(?!release:)[\w-]+: +(?:node|python)).*")
_STARTING_SCRIPT = re.compile(r"(start|serve|server|dev|worker|prod)\b")


class Programs:
    def __init__(self, project: CodeFacts) -> None:
        self._project = project
        self._daemons: dict[Module, bool] = {}

    def serves(self, function: Function) -> bool:
        """Whether it has a loop that waits for work, round after round."""
        return any(self._is_service(each) for each in own_nodes(function) if isinstance(each, Loop))

    def is_daemon(self, module: Module) -> bool:
        """Whether running the file starts a service loop in it, so that it is a program and no library's part."""
        if module not in self._daemons:
            started = [module.main, *(each for each in module.units if _is_main(each))]
            for function in started:
                calls = (each for each in own_nodes(function) if isinstance(each, Call))
                names = (self._project.names.symbol(each) for call in calls for each in (call.callee, *call.args))
                started += {each for each in names if isinstance(each, Function) and each.home is module} - set(started)
            self._daemons[module] = any(map(self.serves, started))
        return self._daemons[module]

    def starts_a_service(self, function: Function) -> bool:
        """Whether it is the top level, or the `main`, of a file that builds the application or is deployed."""
        home = function.home
        if function is not home.main and not _is_main(function):
            return False
        if self.is_daemon(home):
            return True
        return _names(self._commands[0], home) or bool(in_bytes(home.lane.frameworks.application).search(home.source))

    def is_run_by_hand(self, function: Function) -> bool:
        """Whether it is a shell command, or lies in a file that only a person starts."""
        home = function.home
        if is_tool(home.path) or any(
            matches(home.lane.frameworks.commands, chain(each)) for each in function.decorators
        ):
            return True
        is_script = home.source.startswith(b"#!") or _names(self._commands[1], home)
        return (
            is_script
            and not self.starts_a_service(home.main)
            and not any(self._project.shared(Loading).importers(home))
        )

    def _is_service(self, loop: Loop) -> bool:
        if loop.source is not None:
            return matches(loop.module.lane.frameworks.feeds, chain(loop.source))
        nodes = [each for each in loop.walk() if each.scope is loop.scope]
        is_endless = loop.test is None or isinstance(loop.test, Constant | Unary)
        return is_endless and not any(map(_gives_a_result, nodes)) and any(map(self._waits, nodes))

    def _waits(self, node: Node) -> bool:
        if not isinstance(node, Call):
            return False
        return bool(self._project.library.does(node, Op.WAIT)) or matches(
            node.module.lane.frameworks.feeds, chain(node)
        )

    @cached_property
    def _commands(self) -> tuple[str, str]:
        """The command lines that deploy the project, and those that a person runs."""
        layout = self._project.index.layout
        files = (layout.text(path) for path in layout.paths() if _DEPLOYMENT.search(path))
        deployed = [line for text in files for line in _STARTING_LINE.findall(text)]
        by_hand: list[str] = []
        for path in (each for each in layout.named("package.json") if "node_modules/" not in each):
            for name, command in _scripts(layout.text(path)):
                paths = (posixpath.normpath(posixpath.join(posixpath.dirname(path), each)) for each in command.split())
                (deployed if _STARTING_SCRIPT.match(name) else by_hand).extend(paths)
        return "\n".join(deployed), "\n".join(by_hand)


def _is_main(function: Function) -> bool:
    return function.is_unit and function.name in ("main", "Main")


def _gives_a_result(node: Node) -> bool:
    """A loop that ends with a value polls for that value. A service returns at most an error."""
    value = node.value if isinstance(node, Exit) and node.kind == "return" else None
    returns = node.scope.returns
    is_error = returns is not None and returns.name in ("error", "Result")
    return isinstance(value, Collection) or not (value is None or isinstance(value, Constant) or is_error)


def _scripts(manifest: str) -> Iterator[tuple[str, str]]:
    try:
        yield from ((name, str(command)) for name, command in json.loads(manifest)["scripts"].items())
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return


def _names(commands: str, module: Module) -> bool:
    """Whether a command runs the file, by its path or as a module."""
    stem = re.escape(module.path.rpartition(".")[0]).replace("/", "[/.]")
    return re.search(rf"(?<![\w/-])(\./)?{stem}(\.\w+)?(?![\w/-])", commands) is not None
