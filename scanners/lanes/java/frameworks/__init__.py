"""One file per framework of the JVM."""
