"""One file per framework of C#."""
