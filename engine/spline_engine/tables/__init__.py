"""What the kernel is set up from: memory, geometry laid out in lists, and the evaluation's patterns and weights.

None of this is compiled, as it runs once for each board.
"""
