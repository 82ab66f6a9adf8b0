"""The classes that a problem is written with, and the parser, writer and shrinker built on them."""
