"""The Python side of a harness. It is copied into the sandbox, and runs on Python 3.9 or later."""
