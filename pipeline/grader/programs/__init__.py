"""From source files to a program: linking them, the teacher's drivers, beginners' habits."""
