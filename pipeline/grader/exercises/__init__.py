"""The teacher's side: a tree -> `discovery` -> `ExerciseSpec` -> `preparation` -> `Exercise`."""
