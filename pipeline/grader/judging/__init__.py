"""From files to one `Results`: intake, plan, judge, choose, score. `session` is the way in."""
