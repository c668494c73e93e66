"""Measures a database for `complexity-bot sizes`. No value of any row ever leaves the server."""
