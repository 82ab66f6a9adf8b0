"""A teacher's rules on how a program is written, and what its source shows of each."""
