"""Running a program: pipes, process groups, caps, cores and the sandbox."""
