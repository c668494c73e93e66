"""One module for each kind of question that code can settle."""
