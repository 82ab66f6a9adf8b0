"""Defines the languages, builds untrusted programs, and runs them within measured limits."""
