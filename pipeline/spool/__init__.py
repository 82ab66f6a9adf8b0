"""Where a dropped file is at each moment, and how it moves on without ever being lost.

A file's state is the folder that it is in: the inbox, a batch under `.work/`, or the archive.
"""
