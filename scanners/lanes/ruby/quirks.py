"""How Ruby's library calls can fail to move a loop on."""

from scanners.lanes.quirks import Quirk
from scanners.lanes.tables import spelled

QUIRKS = spelled(
    {
        ".index .rindex": Quirk.MAY_MATCH_AT_START,
        ".getc .getbyte": Quirk.ENDS_EMPTY,
        ".sub .gsub": Quirk.REPLACES,
        ".subset? .superset? .disjoint?": Quirk.SUBSET,
    }
)
