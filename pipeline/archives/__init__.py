"""Makes a safe, bounded tree of files from a folder or from an untrusted archive."""
