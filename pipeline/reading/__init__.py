"""Bytes to tokens, whatever program saved them; and the diagnostics that point back at them."""
