"""The built-in problems, a file each, and the registry that finds them and the user's own."""
