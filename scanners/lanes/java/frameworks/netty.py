"""Netty's decoders and handlers."""

from scanners.lanes.framework import Framework
from scanners.lanes.serving import EntryRule
from scanners.lanes.tables import words

FRAMEWORK = Framework(
    packages=words("io.netty"),
    entries=(
        EntryRule(
            "request",
            "network handler",
            has_route=False,
            base=r"\b(\w*(Message|Frame)Decoder|\w*Channel(Inbound|Duplex)Handler\w*)$",
            name=r"^(decode|channelRead0?)$",
            inputs=r": (ByteBuf|Object)$",
        ),
    ),
    application=r"new ServerBootstrap\(",
)
