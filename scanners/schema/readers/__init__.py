"""One module per way of declaring models, each of which exports its `READER`."""
