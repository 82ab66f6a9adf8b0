"""Reads Moodle's offline grading worksheet before grading, and fills it in afterwards."""
