"""Turns each `ExerciseSpec` into an `Exercise`: `prepare` compiles, and writes the answers."""
