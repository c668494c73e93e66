"""Tries to refute each candidate, and gives every one a status and a severity."""
