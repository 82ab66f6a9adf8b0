"""Compares what the `pipeline` command gives with what release 1.1 gave for the same files.

It knows only the command and its files, and shares no code with the package or the other tests.
"""
