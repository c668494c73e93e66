"""How Go's library calls can fail to move a loop on."""

from scanners.lanes.quirks import Quirk
from scanners.lanes.tables import spelled

QUIRKS = spelled(
    {
        ".Index .IndexByte .IndexRune .IndexAny .LastIndex": Quirk.MAY_MISS,
        ".ReadString .ReadBytes": Quirk.ENDS_EMPTY,
        "strings.Replace strings.ReplaceAll .ReplaceAllString .ReplaceAllStringFunc": Quirk.REPLACES,
        ".Uint16 .Uint32 .Uint64": Quirk.DECODES,
    }
)
