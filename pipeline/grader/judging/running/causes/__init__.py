"""Looks for evidence of why a test failed: a common bug, a memory error, or slowness."""
