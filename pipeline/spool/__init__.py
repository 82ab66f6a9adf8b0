"""Moves a dropped file from the inbox to the archive, in steps that can never lose it.

A file's state is the folder that it is in: the inbox, a batch under `.work/`, or the archive.
"""
