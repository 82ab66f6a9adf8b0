"""The comparisons of Moodle's VPL, which look at what a program showed on a terminal."""
