"""Patches for the common forms of each class. A patch is only a proposal until `scanners.proof` has verified it."""
