"""Runs and checks students' work, selects what counts, and scores it into one `Results`.

In the order of a grading: `time_limits` and `controls` try each exercise. `cohort_evaluation` gives
every program to an executor, whose workers do what is in `running/`. Then come `selection/`,
`scoring/` and `revising/`. The other modules hold the values that these steps share.
"""
