"""Starting a program and watching it run: pipes, process groups, caps, cores and the sandbox."""
