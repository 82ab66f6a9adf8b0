"""Runs a function over tasks, on local workers or on a cluster."""
