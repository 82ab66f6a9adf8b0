"""A safe, bounded tree of files, from a folder or from an archive that a stranger made."""
