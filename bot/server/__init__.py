"""The long-running processes and their HTTP routes."""
