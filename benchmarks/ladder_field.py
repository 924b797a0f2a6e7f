"""The ladder's own matchmaker and fit, in a simulated field of known strength, beside random pairing.

Each bot has its own strength and scatter. A new version arrives whenever all have a place, until half as many
have come as there are bots. Play ends once the ladder is settled.
"""

import argparse
from collections import Counter
from dataclasses import dataclass
from random import Random
from statistics import mean

from tournaments.ladder.rating import pairing
from tournaments.ladder.rating.fit import Sample, fit
from tournaments.ladder.rating.pairing import Entrant
from tournaments.standings.ranking.intervals import Estimate, Moments
from tournaments.standings.ranking.sums import Contestant

ANCHOR = Contestant(0)
ROUNDS = 27
TRIOS_BETWEEN_FITS = 8
SCATTER = (0.2, 0.5)
"""How much a bot's points a round may vary from one trio to the next. House bots' vary by 0.4."""


class Field:
    def __init__(self, bots: int, seed: int) -> None:
        self._authors, self._cards = Random(f"authors {seed}"), Random(f"cards {seed}")
        self.strength, self._scatter = {ANCHOR: 0.0}, {ANCHOR: SCATTER[0]}
        self.playing: dict[int, Contestant] = {}
        self.samples: list[Sample] = []
        self.matches: Counter[Contestant] = Counter()
        self.arrivals: list[int] = []
        """How many trios had been played when each new version came."""
        for player in range(1, bots + 1):
            self._add(Contestant(player, 1), self._authors.gauss(-0.5, 0.8))

    def _add(self, who: Contestant, strength: float) -> None:
        self.playing[who.player] = who
        self.strength[who], self._scatter[who] = strength, self._authors.uniform(*SCATTER)

    def play(self, lineup: list[Contestant]) -> None:
        worth = [self.strength[who] + self._cards.gauss(0, self._scatter[who]) for who in lineup]
        total = sum(worth)
        points = [ROUNDS * (own - (total - own) / 2) for own in worth]
        self.samples.append(Sample(lineup, points, (0, 0, 0), ROUNDS))
        self.matches.update(dict.fromkeys(lineup, 3))

    def release(self) -> None:
        self.arrivals.append(len(self.samples))
        last = self.playing[self._authors.choice(list(self.playing))]
        self._add(
            last._replace(version=last.version + 1), self.strength[last] + self._authors.gauss(0.1, 0.3)
        )

    def error_of_top_ten(self, ratings: dict[Contestant, Estimate]) -> float:
        """Return how many places from the truth the ten best bots are shown, on average."""
        truth = sorted(self.playing.values(), key=lambda who: -self.strength[who])
        shown = sorted(truth, key=lambda who: -ratings[who].value if who in ratings else 0)
        return mean(abs(shown.index(who) - place) for place, who in enumerate(truth[: pairing.TOP]))


def play_as_the_site_does(field: Field, rng: Random) -> dict[Contestant, Estimate]:
    play_to: dict[Contestant, int] = {}
    while True:
        ratings = fit(field.samples, ANCHOR)
        entrants = []
        for who in field.playing.values():
            if pairing.earns_place(ratings.get(who), field.matches[who]):
                play_to.setdefault(who, field.matches[who] + pairing.FURTHER_MATCHES)
            entrants.append(
                Entrant(
                    who, who.player, False, ratings.get(who), field.matches[who], play_to.get(who, 0), pace=1
                )
            )
        waiting = pairing.unsettled(entrants)
        if len(field.arrivals) < len(entrants) // 2 and all(each.has_place for each in entrants):
            field.release()
        elif not waiting:
            return ratings
        used: Counter[int | None] = Counter()
        for _ in range(min(len(waiting), TRIOS_BETWEEN_FITS)):
            entrant = pairing.most_urgent(waiting, used)
            used[entrant.owner] += 1
            field.play([each.who for each in pairing.lineup_for(entrant, entrants, Entrant(ANCHOR), rng)])


def play_at_random(field: Field, like: Field, rng: Random) -> dict[Contestant, Estimate]:
    """Play as many trios as another field did, with the same versions arriving at the same times."""
    for played in range(len(like.samples)):
        for _ in range(like.arrivals.count(played)):
            field.release()
        field.play(rng.sample([ANCHOR, *field.playing.values()], 3))
    return fit(field.samples, ANCHOR)


@dataclass
class Outcome:
    held: list[bool]
    """For each version with a place, whether its interval holds its strength."""
    trios: int
    error: float
    error_at_random: float


def simulate(bots: int, seed: int) -> Outcome:
    field, twin = Field(bots, seed), Field(bots, seed)
    ratings = play_as_the_site_does(field, Random(seed))
    held = [
        abs(rating.value - field.strength[who]) <= (rating.margin or 0)
        for who, rating in ratings.items()
        if who != ANCHOR and pairing.earns_place(rating, field.matches[who])
    ]
    at_random = play_at_random(twin, field, Random(seed))
    return Outcome(
        held, len(field.samples), field.error_of_top_ten(ratings), twin.error_of_top_ten(at_random)
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bots", type=int, default=200)
    parser.add_argument("--fields", type=int, default=10)
    size = parser.parse_args()
    outcomes = [simulate(size.bots, seed) for seed in range(size.fields)]
    held = [each for outcome in outcomes for each in outcome.held]
    verdict = "met" if 0.93 <= mean(held) <= 0.97 and len(held) >= 2000 else "NOT met"
    print(
        f"{mean(held):.1%} of {len(held):,} intervals hold the truth (target 93 to 97% of 2,000, {verdict})."
    )
    ours, theirs = mean(each.error for each in outcomes), mean(each.error_at_random for each in outcomes)
    gain = Moments.of((each.error_at_random - each.error, 1) for each in outcomes).per_round()
    print(
        f"After {3 * mean(each.trios for each in outcomes):,.0f} matches, the ten best are {ours:.2f} places "
        f"from the truth, against {theirs:.2f} under random pairing: "
        f"{gain.value:.2f} ± {gain.margin or 0:.2f} nearer ({'met' if ours < theirs else 'NOT met'})."
    )


if __name__ == "__main__":
    main()
