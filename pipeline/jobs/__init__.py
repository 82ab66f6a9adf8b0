"""What becomes of one file: it is solved, or graded."""
