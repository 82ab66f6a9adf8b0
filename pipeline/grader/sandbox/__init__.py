"""Languages, building, and one limited and measured run of a stranger's program."""
