"""The stored data: tables, relations, queries, and who writes them."""
