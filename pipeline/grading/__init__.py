"""From a test set and submissions to one result. `session.grade` is the way in."""
