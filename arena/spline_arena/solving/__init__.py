"""What the arena learns from the solver, which it reaches through the pipe like any engine: analysis and grades."""
