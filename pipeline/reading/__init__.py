"""Turns bytes into tokens, whatever program saved them, and locates faults in those bytes."""
