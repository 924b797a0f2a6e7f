"""Seat simulated seasons with and without a memory of earlier nights, which release 0.2 lacked."""

import argparse
import statistics
import time
from collections.abc import Iterator
from itertools import combinations
from random import Random

from tournaments.seating.draw import Method, draw
from tournaments.seating.field import Seating, Spare, meetings
from tournaments.seating.past import Past

MEMBERS, NIGHTS, ATTENDANCE = 14, 20, 0.8


def season(seed: int, *, remembers: bool, sittings: int) -> Iterator[list[Seating]]:
    """Yield each night's seatings. The seed alone decides who comes."""
    coming, rng, past = Random(seed), Random(-seed - 1), Past()
    for _ in range(NIGHTS):
        present = [member for member in range(MEMBERS) if coming.random() < ATTENDANCE]
        memory = past if remembers and past.attended else None
        night: list[Seating] = []
        for left in range(sittings, 0, -1):
            night.append(
                draw(
                    present,
                    night,
                    method=Method.BALANCED,
                    spare=Spare.BYES,
                    sittings_left=left,
                    rng=rng,
                    past=memory,
                )
            )
        for seating in night:
            past.add(seating.tables, seating.byes)
        yield night


def spread(nights: list[list[Seating]]) -> float:
    """Return the standard deviation of how often each pair met."""
    met = meetings(seating for night in nights for seating in night)
    return statistics.pstdev(met[frozenset(pair)] for pair in combinations(range(MEMBERS), 2))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seasons", type=int, default=20)
    parser.add_argument("--sittings", type=int, default=2)
    options = parser.parse_args()
    for remembers in (False, True):
        began = time.process_time()
        seasons = [
            list(season(seed, remembers=remembers, sittings=options.sittings))
            for seed in range(options.seasons)
        ]
        each = 1000 * (time.process_time() - began) / (options.seasons * NIGHTS * options.sittings)
        name = "remembering" if remembers else "each night afresh"
        print(
            f"{name:18} spread {statistics.mean(map(spread, seasons)):.2f}, {each:.2f} ms of processor a draw"
        )


if __name__ == "__main__":
    main()
