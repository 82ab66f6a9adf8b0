"""What a problem is written with, and all that follows from it: parser, writer and shrinker."""
