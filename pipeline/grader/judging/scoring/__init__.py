"""Computes every score and grade. `summary` is the way in, and gathers the `Results`."""
