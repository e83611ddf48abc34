"""Single-threaded matrix products.

After a large `@`, numpy's BLAS threads spin for a tenth of a second, on the cores that the models need next.
"""

import numpy as np

from ebbing.memory.records import Vectors


def product(rows: Vectors, other: Vectors) -> Vectors:
    """`rows @ other`, where `other` is a vector or a matrix."""
    if other.ndim == 1:
        return np.asarray(np.vecdot(rows, other))
    return np.asarray(np.vecdot(rows[..., None, :], other.T))
