"""Turns source files into programs that can be built.

`sources` finds the code among a student's files, and `assembling` makes a `Candidate` of each entry
point. `build_config` adds the teacher's files to one, through `drivers/` or `harnesses/`, and
builds it. `habits/` and `lacks/` correct what works at the student's home and fails here.
"""
