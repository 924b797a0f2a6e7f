"""This module solves the fit's equations in time that grows only in step with the number of trios.

Versions are numbered, and number 0 is the anchor, whose rating is fixed at zero. Each trio ties its three
seats together in pairs. The matrix of those ties is nearly all zeros, so only the ties are stored.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Numbers = NDArray[np.float64]
Indices = NDArray[np.int64]

BLOCK = 400
"""The covariances of this many versions are worked out together."""
_TOLERANCE = 1e-10
_NEXT_SEAT = [1, 2, 0]


class Equations:
    def __init__(self, seats: Indices, weights: Numbers, size: int) -> None:
        """Take a row of three version numbers for each trio, and each trio's weight."""
        self._seats, self._size = seats, size
        first, second = seats.ravel(), seats[:, _NEXT_SEAT].ravel()
        keys, self._tie_of_pair = np.unique(
            np.minimum(first, second) * size + np.maximum(first, second), return_inverse=True
        )
        self._low, self._high = np.divmod(keys, size)
        strengths = np.bincount(self._tie_of_pair, weights.repeat(3)) / 3
        self._diagonal = self._sum_by_version(strengths, strengths)
        # A tie to the anchor adds only to the diagonal.
        self._ties = strengths * (self._low > 0)

    def solve(self, totals: NDArray[Any]) -> Numbers:
        """Return the ratings that give each version its total, by the method of conjugate gradients."""
        values, left = np.zeros(self._size), np.concatenate([[0], totals[1:]])
        direction = left / self._diagonal
        error = first_error = left @ direction
        while error > _TOLERANCE**2 * first_error:
            pull = self._sum_by_version(self._ties * direction[self._high], self._ties * direction[self._low])
            change = self._diagonal * direction - pull
            step = error / (direction @ change)
            values, left = values + step * direction, left - step * change
            last_error, error = error, left @ (left / self._diagonal)
            direction = left / self._diagonal + error / last_error * direction
        return values

    def uncertainty(self, values: Numbers) -> tuple[Numbers, Numbers]:
        """Return each rating's variance, and the variance of each trio's fitted leads, summed over its seats.

        Versions with similar `values` meet most, so each block of them is inverted exactly. An opponent in
        another block counts as known only as well as its own trios tell.
        """
        low, high, ties = self._low, self._high, self._ties
        order = 1 + np.argsort(-values[1:], kind="stable")
        block, position = np.full(self._size, -1), np.zeros(self._size, dtype=int)
        block[order], position[order] = np.divmod(np.arange(len(order)), BLOCK)
        crosses = block[low] != block[high]
        lost = ties**2 * crosses
        diagonal = self._diagonal - self._sum_by_version(
            lost / self._diagonal[high], lost / self._diagonal[low]
        )
        variances, covariances = np.zeros(self._size), np.zeros(len(ties))
        for number in range(block.max() + 1):
            members = order[number * BLOCK :][:BLOCK]
            inside = np.flatnonzero(~crosses & (block[low] == number))
            rows, columns = position[low[inside]], position[high[inside]]
            matrix = np.diag(diagonal[members])
            matrix[rows, columns] = matrix[columns, rows] = -ties[inside]
            inverse = np.linalg.inv(matrix)
            variances[members], covariances[inside] = inverse.diagonal(), inverse[rows, columns]
        covariances += crosses * ties * variances[low] * variances[high]
        of_pairs = covariances[self._tie_of_pair].reshape(-1, 3)
        return variances, 2 / 3 * (variances[self._seats] - of_pairs).sum(axis=1)

    def _sum_by_version(self, for_low: Numbers, for_high: Numbers) -> Numbers:
        sums = np.bincount(self._low, for_low, self._size) + np.bincount(self._high, for_high, self._size)
        return np.asarray(sums, dtype=np.float64)
