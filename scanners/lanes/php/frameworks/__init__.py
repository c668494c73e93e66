"""One file per framework of PHP."""
