"""What a function runs, takes and gives, as far as its own tree shows."""

from collections.abc import Iterator, Sequence

from scanners.lanes.tree import Call, Class, Collection, Emit, Exit, Function, If, Loop, Name, Node, Parameter, Spread


def own_nodes(function: Function) -> Sequence[Node]:
    """The nodes that run when the function does: its loops' callbacks, but no other function inside it."""
    if function.run_nodes is None:
        nodes: list[Node] = []
        pending: list[Node | None] = [function.body]
        while pending:
            node = pending.pop()
            if node is not None:
                nodes.append(node)
                if not (type(node) is Class or (type(node) is Function and node.loop is None)):
                    pending.extend(reversed(node.children()))
        function.run_nodes = nodes
    return function.run_nodes


def results_of(function: Function) -> Sequence[Node]:
    if function.results is None:
        exits = (each for each in own_nodes(function) if type(each) is Exit and each.scope is function)
        function.results = [each.value for each in exits if each.kind == "return" and each.value]
    return function.results


def sections_of(component: Collection) -> Iterator[Node]:
    """The records among a component's options whose entries are its fields, such as what `data()` returns."""
    for section in filter(None, map(component.entry, sorted(component.module.lane.frameworks.sections))):
        yield from results_of(section) if isinstance(section, Function) else [section]


def argument_for(call: Call, parameter: Parameter) -> Node | None:
    """What the call gives for the parameter: a `Spread` if it may be among spread arguments."""
    if given := call.keyword(parameter.name):
        return given
    position = parameter.scope.parameters.index(parameter)
    for index, argument in enumerate(call.args):
        if isinstance(argument, Function) and argument.end == call.end:  # A block after the parentheses.
            return argument if parameter is parameter.scope.parameters[-1] else None
        if index == position or isinstance(argument, Spread):
            return argument
    return None


def emitted(loop: Loop) -> Sequence[Node]:
    """The values that a callback or a comprehension gives per element."""
    if isinstance(loop.body, Function):
        return results_of(loop.body)
    node: Node | None = loop.body
    while isinstance(node, If | Loop):
        node = node.then if isinstance(node, If) else node.body
    return [node.value] if isinstance(node, Emit) and node.value else []


def yields_of(function: Function) -> list[Emit]:
    if b"yield" not in function.home.source[function.start : function.end]:
        return []
    return [each for each in function.body.find(Emit) if each.is_yield and each.scope is function]


def parameter_named(node: Node | None) -> Parameter | None:
    """The parameter that a name stands for, if nothing else is ever assigned to it."""
    definitions = node.variable.definitions if isinstance(node, Name) and node.variable else ()
    only = definitions[0].node if len(definitions) == 1 and not definitions[0].steps else None
    return only if isinstance(only, Parameter) else None
