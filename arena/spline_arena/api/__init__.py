"""What `spline_arena` offers to Python programs, and the jobs behind it, on which the command line is built too."""
