"""What seating remembers of a season's earlier nights."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import permutations


@dataclass(frozen=True)
class Past:
    """How often each player has met each other, sat out, and been present for a sitting."""

    met: defaultdict[int, Counter[int]] = field(default_factory=lambda: defaultdict(Counter))
    byes: Counter[int] = field(default_factory=Counter)
    attended: Counter[int] = field(default_factory=Counter)

    def add(self, tables: Iterable[Sequence[int]], byes: Sequence[int]) -> None:
        self.byes.update(byes)
        self.attended.update(byes)
        for table in tables:
            self.attended.update(table)
            for one, other in permutations(table, 2):
                self.met[one][other] += 1
