"""Turns source files into programs: links them, adds drivers, and forgives beginners' habits."""
