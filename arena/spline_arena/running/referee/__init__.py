"""Playing games. Both executors run this code."""
