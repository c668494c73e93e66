"""How Python's library calls can fail to move a loop on."""

from scanners.lanes.quirks import Quirk
from scanners.lanes.tables import spelled

QUIRKS = spelled(
    {
        ".find .rfind": Quirk.MAY_MISS,
        ".index .rindex": Quirk.MAY_MATCH_AT_START,
        ".read .readline .recv os.read": Quirk.ENDS_EMPTY,
        "int.from_bytes": Quirk.DECODES,
        "os.path.split posixpath.split ntpath.split": Quirk.SPLITS_PATH,
        ".replace .sub": Quirk.REPLACES,
        "datetime.timedelta timedelta dateutil.relativedelta.relativedelta django.utils.timezone.timedelta": Quirk.SPAN,
        ".issubset .issuperset .isdisjoint": Quirk.SUBSET,
    }
)
