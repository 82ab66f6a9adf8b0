"""What the tests and the benchmarks share: the installed command, and the things it runs on."""
