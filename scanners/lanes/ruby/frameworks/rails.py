"""Rails: controllers, their routes and filters, channels, hooks and mailers."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from scanners.lanes.framework import Framework
from scanners.lanes.module import Module
from scanners.lanes.serving import EntryRule, Listed, Table
from scanners.lanes.tables import words
from scanners.lanes.tree import Call, Constant, Function, Node

_VERBS = ("get", "post", "put", "patch", "delete", "match")
_ACTIONS = {
    "index": ("GET", ""),
    "create": ("POST", ""),
    "new": ("GET", "new"),
    "show": ("GET", ":id"),
    "edit": ("GET", ":id/edit"),
    "update": ("PATCH", ":id"),
    "destroy": ("DELETE", ":id"),
}


@dataclass(frozen=True)
class _Scope:
    path: str = ""
    folder: str = ""
    controller: str = ""
    collection: str = ""  # Inside a resource: the paths of all its rows, and of one.
    member: str = ""
    guards: tuple[Node, ...] = ()


def _action_name(action: Function) -> Iterator[str]:
    yield re.sub(r"^.*\bcontrollers/|_controller\.rb$", "", action.home.path) + f"#{action.name}"


def _routes(module: Module) -> Iterator[Listed]:
    return _declared(module.main.body, _Scope())


def _declared(node: Node, scope: _Scope) -> Iterator[Listed]:
    if isinstance(node, Call) and node.name in (*_VERBS, "root"):
        yield _route(node, scope)
        return
    if isinstance(node, Call) and node.name in ("resources", "resource"):
        for name in filter(None, map(_text, node.args)):
            yield from _resource(node, name, scope)
        return
    inner = _narrowed(node, scope) if isinstance(node, Call) else scope
    yield from (each for child in node.children() if child for each in _declared(child, inner))


def _narrowed(call: Call, scope: _Scope) -> _Scope:
    first, options = _text(next(iter(call.args), None)), _options(call)
    if call.name in ("namespace", "scope"):
        folder = options.get("module", first if call.name == "namespace" else "")
        path, controller = f"{scope.path}/{options.get('path', first)}", options.get("controller", scope.controller)
        return replace(scope, path=path, folder=posixpath.join(scope.folder, folder), controller=controller)
    if call.name in ("member", "collection"):
        return replace(scope, path=getattr(scope, call.name))
    if call.name in ("authenticate", "authenticated"):
        return replace(scope, guards=(call, *scope.guards))
    return replace(scope, controller=first) if call.name == "controller" else scope


def _resource(call: Call, name: str, scope: _Scope) -> Iterator[Listed]:
    options, is_many = _options(call), call.name == "resources"
    path, folder = f"{scope.path}/{options.get('path', name)}", posixpath.join(scope.folder, options.get("module", ""))
    controller = options.get("controller", name if is_many else re.sub("ys$", "ies", f"{name.removesuffix('s')}s"))
    only, left_out = ({_text(each) for each in (call.keyword(key) or call.callee).walk()} for key in ("only", "except"))
    for action, (verb, rest) in _ACTIONS.items():
        if action not in left_out and (action in only or call.keyword("only") is None):
            whole = _tidy(f"{path}/{rest if is_many else rest.removeprefix(':id')}")
            yield Listed(f"{posixpath.join(folder, controller)}#{action}", whole, (verb,), scope.guards)
    nested = f"{path}/:{re.sub('ies$', 'y', name).removesuffix('s')}_id" if is_many else path
    inner = _Scope(nested, folder, controller, path, f"{path}/:id" if is_many else path, scope.guards)
    yield from (each for block in call.args if isinstance(block, Function) for each in _declared(block.body, inner))


def _route(call: Call, scope: _Scope) -> Listed:
    options, first = _options(call), _text(next(iter(call.args), None))
    path, target = next((each for each in options.items() if "#" in each[1] and each[0] != "to"), (first, ""))
    if call.name == "root":
        path, target = "", first
    controller, _, action = options.get("to", target).rpartition("#")
    controller = controller or options.get("controller", scope.controller) or path.strip("/").rpartition("/")[0]
    action = action or options.get("action", path.rpartition("/")[2])
    start = getattr(scope, options["on"], scope.path) if "on" in options else scope.path
    verbs = (call.name.upper(),) if call.name not in ("match", "root") else ()
    key = f"{posixpath.join(scope.folder, controller).lstrip('/')}#{action}"
    return Listed(key, _tidy(f"{start}/{path}"), verbs, scope.guards)


def _options(call: Call) -> dict[str, str]:
    return {pair.name: _text(pair.value) for pair in call.named if pair.name and isinstance(pair.value, Constant)}


def _text(node: Node | None) -> str:
    return node.value if isinstance(node, Constant) and isinstance(node.value, str) else ""


def _tidy(path: str) -> str:
    return re.sub("/+", "/", path)


FRAMEWORK = Framework(
    packages=words("rails railties actionpack"),
    entries=(
        EntryRule("request", "controller filter", decorator=r"_action\(\)$", is_inner=True),
        EntryRule("request", "controller action", base=r"Controller(\.(Base|API|Metal))?$", public=True),
        EntryRule("request", "channel action", base=r"Cable\.Channel", public=True, inputs=r"^0 "),
        EntryRule("request", "view helper", has_route=False, path=r"(^|/)app/helpers/", public=True, is_inner=True),
        EntryRule(
            "request", "model hook", has_route=False, decorator=r"\b(validate|(before|after|around)_(?!action)\w+)\(\)$"
        ),
        EntryRule(
            "request",
            "model hook",
            has_route=False,
            registrar=r"^this\.(validates?\w*|(before|after|around)_(?!action)\w+)$",
        ),
        EntryRule("job", "mailer", base=r"Mailer(\.Base)?$", public=True),
    ),
    application=r"routes\.draw\b|< *(Application|Action)Controller\b",
    roots=r"^ActionController\.(Base|API)$",
    route_tables=(Table(_routes, _action_name, path=r"(^|/)config/routes(/.*)?\.rb$"),),
    filters=words("before_action prepend_before_action append_before_action before_filter around_action"),
    filter_skips=words("skip_before_action skip_before_filter"),
    authenticated=r"^(this\.)?(authenticate_\w+!|authenticate_or_request_with_http_\w+|authenticated?\(\) )",
    anonymous=r"\ballow_unauthenticated_access\b",
    identifying=r"^(this\.)?(check_authorization|skip_\w+)\b",  # CanCanCan's audit of actions, and what lifts a check.
)
