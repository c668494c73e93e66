"""Runs things: the CLI, the server, jobs, the GitHub client and repository sources."""
