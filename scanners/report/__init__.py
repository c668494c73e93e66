"""Renders a report as text, Markdown, JSON or SARIF."""
