"""How PHP's library calls can fail to move a loop on."""

from scanners.lanes.quirks import Quirk
from scanners.lanes.tables import spelled

QUIRKS = spelled(
    {
        "strpos stripos mb_strpos": Quirk.MAY_MATCH_AT_START,
        "fgetc fread fgets": Quirk.ENDS_EMPTY,
        ".addDays .addHours .addMinutes .addSeconds .addWeeks .addMonths": Quirk.IN_PLACE,
    }
)
