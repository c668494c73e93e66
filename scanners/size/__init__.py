"""How large a collection can get, and on what evidence."""
