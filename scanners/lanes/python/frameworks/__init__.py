"""One file per framework of Python."""
