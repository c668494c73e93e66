"""Runs analyses in child processes that hold no credentials."""
