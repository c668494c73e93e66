"""gRPC, Connect and Twirp."""

from scanners.lanes.framework import Framework
from scanners.lanes.serving import EntryRule
from scanners.lanes.tables import words

FRAMEWORK = Framework(
    packages=words("google.golang.org/grpc connectrpc.com github.com/bufbuild/connect-go github.com/twitchtv/twirp"),
    entries=(
        EntryRule("request", "RPC", base=r"\bUnimplemented\w+(Server|Handler)$", public=True, inputs=r"^1 "),
        EntryRule(
            "request",
            "RPC",
            owner=".",
            public=True,
            parameters=r"^0 \w+: context\.Context; 1 \w+: (connect\.Request\b|\w*(pb|proto|v\d)\w*\.|\w+\.\w+Request$)",
            inputs=r"^1 ",
        ),
    ),
    application=r"grpc\.NewServer\(",
    global_guards=words("UnaryInterceptor ChainUnaryInterceptor WithInterceptors"),
)
