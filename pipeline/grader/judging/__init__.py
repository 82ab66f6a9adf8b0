"""Runs and checks students' work, selects what counts, and scores it into one `Results`."""
