"""Is this output right? `assessing.assess` is the way in."""
