"""Who refers to a thing, seen or unseen, and which routes and jobs reach it."""
