"""numpy and trueskill, loaded without their side effects."""

import os
import warnings

# The matrices are small, and on a busy machine a pool of BLAS threads makes them many times slower. The variable is
# read once, on loading; it is taken away again so that engines do not inherit it.
_THREADS = "OPENBLAS_NUM_THREADS"
_chosen_by_user = _THREADS in os.environ
os.environ.setdefault(_THREADS, "1")
with warnings.catch_warnings():
    warnings.simplefilter("ignore")  # trueskill has escape sequences that Python 3.12 objects to.
    import numpy as np
    import trueskill
    from numpy.typing import NDArray
if not _chosen_by_user:
    del os.environ[_THREADS]

Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]
Integers = NDArray[np.int64]

__all__ = ["Flags", "Floats", "Integers", "np", "trueskill"]
