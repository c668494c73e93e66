"""How JavaScript's library calls can fail to move a loop on."""

from scanners.lanes.quirks import Quirk
from scanners.lanes.tables import spelled

QUIRKS = spelled(
    {
        ".indexOf .lastIndexOf": Quirk.MAY_MISS,
        ".exec": Quirk.NEXT_MATCH,
        ".readUInt16BE .readUInt16LE .readUInt32BE .readUInt32LE .readInt32BE .readInt32LE "
        ".getUint16 .getUint32": Quirk.DECODES,
        ".replace .replaceAll": Quirk.REPLACES,
        ".substring .substr": Quirk.REST,
        ".getDate .getUTCDate .getMonth .getHours .getMinutes .getSeconds .getTime": Quirk.READS_PART,
        ".setDate .setUTCDate .setMonth .setHours .setMinutes .setSeconds .setTime": Quirk.SETS_PART,
        ".isSubsetOf .isSupersetOf .isDisjointFrom": Quirk.SUBSET,
    }
)
