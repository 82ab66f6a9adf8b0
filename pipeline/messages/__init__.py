"""Texts for people, and their translations in `locales/`.

A text is marked where it is written, as a `Text`. It stays English on its way through records,
results and the log, and a `Translator` translates it where a person is about to read it.
"""
