"""What a graded class reveals to its teacher. `revealing.reveal` is the way in."""
