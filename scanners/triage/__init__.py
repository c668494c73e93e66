"""Sizes up questions, issues and proposals from what can be counted in a repository, and answers what code can."""
