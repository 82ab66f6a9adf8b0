"""Puts the teacher's adjustments and decisions on finished results. It runs no program."""
