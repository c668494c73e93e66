"""Talks to GitHub: credentials, the client, and the contents of commits."""
