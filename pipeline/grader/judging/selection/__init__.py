"""Decides which of a student's programs counts for each exercise. `select` is the way in."""
