"""One module per GitHub event or command, and the wording of checks and comments."""
