"""One file per framework of Go."""
