"""Pure analysis: a snapshot goes in and values come out."""
