"""gRPC servers."""

from scanners.lanes.framework import Framework
from scanners.lanes.serving import EntryRule
from scanners.lanes.tables import words

FRAMEWORK = Framework(
    packages=words("grpc grpcio"),
    entries=(EntryRule("request", "RPC", base=r"Servicer$", public=True, inputs=r"^0 "),),
    application=r"grpc\.(aio\.)?server\(",
)
