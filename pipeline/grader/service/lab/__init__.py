"""A lab: students drop their work in their own folders, and its history is a class."""
