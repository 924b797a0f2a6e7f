"""A person's move and a class's contest on `sgtmajor serve`, beside a busy ladder and with the ladder off."""

import argparse
import time
from statistics import mean

from django.conf import settings

from benchmarks.contest import enrol
from benchmarks.ladder_place import THINKER, new_site
from benchmarks.service import report_time
from bots.sandbox import runner
from tests.support.servers import until
from tests.support.site import HttpClient
from tests.support.uploading import STARTER, upload

TARGET = 1.2
SECONDS_TO_THINK = 0.3


def move_milliseconds(person: HttpClient, moves: int) -> float:
    """Return the mean time from sending a move until the house bots have answered it."""
    seats = [person.get("me/")["handle"], "house-heuristic", "house-heuristic"]
    match = person.post("matches/", {"seats": seats})["id"]

    def next_turn() -> dict:
        return until(lambda: person.get("turns/?wait=30")["results"], 60, every=0)[0]

    times, turn = [], next_turn()
    assert turn["match"] == match
    for _ in range(moves):
        time.sleep(SECONDS_TO_THINK)
        started = time.perf_counter()
        person.move(turn)
        turn = next_turn()
        times.append(time.perf_counter() - started)
    return 1000 * mean(times)


def contest_milliseconds(director: HttpClient, path: str) -> float:
    started = time.perf_counter()
    director.post(f"{path}start/")
    until(lambda: director.get(path)["ended_at"], 3600, every=1)
    return 1000 * (time.perf_counter() - started)


def measure(size: argparse.Namespace, *, ladder: bool) -> tuple[float, float]:
    with new_site(ladder=ladder) as (site, _):
        director, person = site.sign_up("lecturer"), site.sign_up("person")
        path = enrol(site, director, size.entrants, size.sittings)
        for number in range(size.authors):
            author = site.sign_up(f"author{number}")
            upload(
                author, "bots/", f"{THINKER if number % 2 else STARTER}# {number}\n", name=f"rival{number}"
            )
        times = move_milliseconds(person, size.moves), contest_milliseconds(director, path)
        rivals = [row for row in person.list("ladder/") if row["player"].startswith("rival")]
        assert any(row["provisional"] for row in rivals), "The ladder ran out of work."
        assert any(row["matches"] for row in rivals) == ladder
        return times


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--entrants", type=int, default=60)
    parser.add_argument("--sittings", type=int, default=30)
    parser.add_argument("--authors", type=int, default=8)
    parser.add_argument("--moves", type=int, default=120)
    size = parser.parse_args()
    settings.configure()  # Django encodes the uploads.
    runner.build()
    alone, beside = measure(size, ladder=False), measure(size, ladder=True)
    report_time("A person's move", beside[0], alone[0], TARGET)
    report_time(f"A contest of {size.entrants}", beside[1], alone[1], TARGET)


if __name__ == "__main__":
    main()
