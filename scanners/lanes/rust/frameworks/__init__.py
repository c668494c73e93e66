"""One file per framework of Rust."""
