"""The first layer of facts: what the code means."""

from collections.abc import Callable, Sequence
from typing import Any, Self, TypeVar

from scanners.index.files import Index
from scanners.lanes.tree import Call, Field, Function
from scanners.resolve.calls import Calls
from scanners.resolve.flow import Flow
from scanners.resolve.library import Library
from scanners.resolve.names import Names
from scanners.resolve.provenance import Provenance
from scanners.resolve.registries import Registries
from scanners.resolve.repeaters import Repeaters
from scanners.resolve.types import Types
from scanners.resolve.variables import Variables
from scanners.resolve.variance import Variance

Service = TypeVar("Service")


class CodeFacts:
    """Each later layer extends this one, and a module asks for the lowest layer that answers its questions."""

    def __init__(self, index: Index) -> None:
        self.index = index
        self.options = index.options
        self.flow = Flow()
        self.names = Names(self)
        index.find_repetitions = Repeaters(self.names).among
        self.library = Library(self)
        self.variables = Variables(self)
        self.provenance = Provenance(self)
        self.registries = Registries(self)
        self.types = Types(self)
        self.calls = Calls(self)
        self.variance = Variance(self)
        self._shared: dict[object, Any] = {}

    def shared(self, service: Callable[[Self], Service]) -> Service:
        """The one instance of a service that no layer lists, so that its users share what it has worked out."""
        if service not in self._shared:
            self._shared[service] = service(self)
        kept: Service = self._shared[service]
        return kept

    def indirect_calls(self, function: Function) -> Sequence[Call]:
        """The calls that run a function without naming it. Only the layer of uses can tell."""
        return ()

    def holds_related_rows(self, field: Field) -> bool:
        """Whether a list method on the field is run by a database. Only the schema's layer can tell."""
        return False
