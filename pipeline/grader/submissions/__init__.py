"""The students' side: who handed in what, and which of it may be for each exercise."""
