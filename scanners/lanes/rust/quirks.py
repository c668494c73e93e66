"""How Rust's library calls can fail to move a loop on."""

from scanners.lanes.quirks import Quirk
from scanners.lanes.tables import spelled

QUIRKS = spelled(
    {
        "u16.from_be_bytes u16.from_le_bytes u32.from_be_bytes u32.from_le_bytes": Quirk.DECODES,
        ".replace": Quirk.REPLACES,
        "Duration.days Duration.hours Duration.minutes Duration.from_secs": Quirk.SPAN,
        ".is_subset .is_superset .is_disjoint": Quirk.SUBSET,
    }
)
