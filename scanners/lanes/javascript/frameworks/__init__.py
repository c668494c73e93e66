"""One file per framework of JavaScript."""
