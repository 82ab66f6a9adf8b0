"""The ways into grading: a command, the inbox, and a lab's history. Each calls `grade`."""
