"""Who handed in what, and which of it is for each exercise. `matching` is the last step."""
