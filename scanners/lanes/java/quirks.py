"""How the JVM's library calls can fail to move a loop on."""

from scanners.lanes.quirks import Quirk
from scanners.lanes.tables import spelled

QUIRKS = spelled(
    {
        ".indexOf .lastIndexOf": Quirk.MAY_MISS,
        ".read": Quirk.ENDS_NEGATIVE,
        ".getUnsignedByte .getUnsignedShort .getUnsignedShortLE .getUnsignedInt .getUnsignedIntLE": Quirk.DECODES,
        ".replace .replaceAll .replaceFirst": Quirk.REPLACES,
        ".substring": Quirk.REST,
        "Duration.ofDays Duration.ofHours Duration.ofMinutes Duration.ofSeconds Period.ofDays "
        "Period.ofWeeks Period.ofMonths": Quirk.SPAN,
        ".containsAll": Quirk.SUBSET,
    }
)
