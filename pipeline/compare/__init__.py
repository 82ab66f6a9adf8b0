"""Decides whether an output is right. The entry point is `assessing.assess`."""
