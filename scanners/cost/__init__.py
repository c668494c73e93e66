"""What a loop or a call repeats, and how a walk moves."""
