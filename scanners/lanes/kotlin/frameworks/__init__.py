"""One file per framework of Kotlin. Java's hold too."""
