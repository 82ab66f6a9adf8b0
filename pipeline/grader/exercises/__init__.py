"""What is being graded, settled from the teacher's side. `settling.settle` is the way in."""
