"""Reads any system's exported gradebook before grading, and fills in one column afterwards."""
