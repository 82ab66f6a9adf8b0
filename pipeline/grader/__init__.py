"""Grades students' work. Only the entry points import it, so the drop folder runs without it."""
