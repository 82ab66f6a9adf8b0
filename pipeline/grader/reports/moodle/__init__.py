"""Moodle's offline grading worksheet: read before grading, and filled in after it."""
