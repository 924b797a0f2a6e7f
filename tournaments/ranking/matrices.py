"""The little linear algebra that least squares needs."""

import math
from collections.abc import Sequence
from operator import mul


def inverse_root(matrix: list[list[float]]) -> list[list[float]]:
    """The columns of the inverse of a Cholesky factor. Their dot products are the matrix's own inverse."""
    lower: list[list[float]] = []
    for entries in matrix:
        row: list[float] = []
        for entry, earlier in zip(entries, lower, strict=False):
            row.append((entry - dot(row, earlier)) / earlier[-1])
        lower.append([*row, math.sqrt(entries[len(row)] - dot(row, row))])
    columns = []
    for start, row in enumerate(lower):
        column = [1 / row[-1]]
        for later in lower[start + 1 :]:
            column.append(-dot(column, later[start:]) / later[-1])
        columns.append([0.0] * start + column)
    return columns


def dot(first: Sequence[float], second: Sequence[float]) -> float:
    total: float = sum(map(mul, first, second))
    return total
