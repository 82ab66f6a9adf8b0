"""Finds the exercises by names and settings alone. `discover` yields their `ExerciseSpec`s."""
