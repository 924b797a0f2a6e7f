"""The little linear algebra that least squares needs."""

from collections.abc import Sequence
from operator import mul


def inverse_root(matrix: list[list[float]]) -> list[list[float]]:
    """Return the columns of the inverse Cholesky factor. Their dot products make up the matrix's inverse."""
    import numpy as np  # Import numpy here, because most processes never need it.

    if not matrix:
        return []
    columns: list[list[float]] = np.linalg.inv(np.linalg.cholesky(np.array(matrix))).T.tolist()
    return columns


def dot(first: Sequence[float], second: Sequence[float]) -> float:
    total: float = sum(map(mul, first, second))
    return total
