"""The real ORM as the judge of the database pack. `python -m tests.judge --help` tries more seeds than the suite."""
