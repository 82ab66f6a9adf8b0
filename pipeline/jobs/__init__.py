"""What becomes of one dropped file: a `Handler` takes it, and a worker stages the outcome."""
