"""Evaluates code to what it holds of the stored data, and to the statements that it sends."""
