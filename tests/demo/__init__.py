"""`make demo`: the real server, against the stand-in for GitHub."""
