"""How .NET's library calls can fail to move a loop on."""

from scanners.lanes.quirks import Quirk
from scanners.lanes.tables import spelled

QUIRKS = spelled(
    {
        ".IndexOf .IndexOfAny .LastIndexOf": Quirk.MAY_MISS,
        ".ReadLine .ReadLineAsync .Read .ReadAsync": Quirk.ENDS_EMPTY,
        ".ReadByte": Quirk.ENDS_NEGATIVE,
        "BitConverter.ToInt16 BitConverter.ToUInt16 BitConverter.ToInt32 BitConverter.ToUInt32": Quirk.DECODES,
        ".Replace": Quirk.REPLACES,
        ".Substring": Quirk.REST,
        "TimeSpan.FromDays TimeSpan.FromHours TimeSpan.FromMinutes TimeSpan.FromSeconds": Quirk.SPAN,
        ".IsSubsetOf .IsSupersetOf .Overlaps": Quirk.SUBSET,
    }
)
