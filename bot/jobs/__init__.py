"""Stores jobs, runs them, and keeps the queue healthy."""
