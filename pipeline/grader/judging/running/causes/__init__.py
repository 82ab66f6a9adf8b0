"""Looks for evidence of why a test failed: a slip in the source, or a method that is slow."""
