"""What a graded class reveals to its teacher. The entry point is `collecting.with_insights`."""
