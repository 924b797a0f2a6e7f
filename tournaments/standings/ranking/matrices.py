"""The little linear algebra that least squares needs."""

from collections.abc import Sequence
from operator import mul


def inverse_root(matrix: list[list[float]]) -> list[list[float]]:
    """The columns of the inverse of a Cholesky factor. Their dot products are the matrix's own inverse."""
    import numpy as np  # Here, since most processes never need it.

    if not matrix:
        return []
    columns: list[list[float]] = np.linalg.inv(np.linalg.cholesky(np.array(matrix))).T.tolist()
    return columns


def dot(first: Sequence[float], second: Sequence[float]) -> float:
    total: float = sum(map(mul, first, second))
    return total
