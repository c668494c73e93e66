"""Counted proof: runs flagged code in a WebAssembly sandbox, and verifies a fix the same way."""
