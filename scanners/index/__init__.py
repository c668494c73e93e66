"""Which files exist, what role each has, and which hold a word."""
