"""How each night bears on a season's standings, so that a member can check the sum."""

from collections.abc import Mapping, Sequence
from itertools import accumulate
from typing import Any

from tournaments.ranking.order import PLACES, Method
from tournaments.ranking.sums import Sums


def by_night(
    nights: Mapping[int, Sums], shown: Sequence[int], score: float, method: Method, best_of: int | None
) -> dict[str, Any]:
    """One player's `nights`, `counted` and `scores`, for each tournament `shown`.

    `score` is theirs in the standings. With `best_of`, `nights` must hold the whole season's.
    """

    def worth(night: Sums) -> float:
        return method.worth(night) if best_of or not method.by_placing else night.placing_points

    def best(tournaments: Sequence[int]) -> list[int]:
        chosen = method.best_among([nights[each] for each in tournaments], best_of or 0)
        return [tournaments[index] for index in chosen]

    worths = [worth(nights[each]) if each in nights else None for each in shown]
    if best_of:
        counted = best(list(nights))
        so_far = (
            best([each for each in nights if each not in shown[step + 1 :]]) for step in range(len(shown))
        )
        scores = [sum(worth(nights[each]) for each in chosen) for chosen in so_far]
    else:
        counted, gains = list(nights), [each or 0 for each in worths]
        scores = [score - sum(gains) + gained for gained in accumulate(gains)]
    return {
        "nights": [each and round(each, PLACES) for each in worths],
        "counted": [each in counted for each in shown],
        "scores": [round(each, PLACES) for each in scores],
    }
