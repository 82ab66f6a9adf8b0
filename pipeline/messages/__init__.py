"""Texts for people: notes, their translations, and users' text made safe to show."""
