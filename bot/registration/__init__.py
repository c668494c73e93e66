"""Registers the App on GitHub from app.yaml."""
