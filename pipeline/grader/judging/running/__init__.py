"""Builds one program and runs it on one exercise's tests. `evaluate` is the way in."""
