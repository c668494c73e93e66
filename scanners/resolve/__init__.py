"""Names, types, calls, flow and writes: what an expression means, and where its value comes from."""
