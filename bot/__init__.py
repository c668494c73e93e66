"""Runs things: the CLI, the server, jobs, the GitHub client and repository sources."""

__version__ = "0.2.0"
