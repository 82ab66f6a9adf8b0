"""Comparisons with what a program showed on a terminal. They are those of Moodle's VPL."""
