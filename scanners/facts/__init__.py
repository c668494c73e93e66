"""What the rules ask about a repository, worked out on demand."""
