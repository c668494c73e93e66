"""One file per framework of Ruby."""
