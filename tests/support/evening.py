"""A tournament of webhook bots beside a person's match, kept slow until a disaster has struck."""

import secrets
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from http.client import HTTPException

from games.rules.verify import verify
from tests.support.main_job import check_standings_against_records, wait_for_finish
from tests.support.mock_bots import first_options
from tests.support.servers import until

CLOCK_SECONDS = 10
"""Shorter than the outages, so that charging for one would show as a fault."""
RESUMES_WITHIN = 30


class Evening:
    def __init__(self, site, mock_bots, *, rounds=3, pace=0.4):
        self._pace = pace
        self.site, self._hurry, self._over = site, threading.Event(), threading.Event()
        name = secrets.token_hex(3)
        self.person, self.bots = site.sign_up(f"person-{name}"), [f"bot-{name}-{n}" for n in range(3)]
        mock_bots.scripts["paced"] = self._paced
        clock = {"rules": {"rounds": rounds}, "seconds_per_move": CLOCK_SECONDS, "bank_seconds": 0}
        self.tournament = self.person.post(
            "tournaments/", {"name": name, "kind": "arena", "sittings": 2, **clock}
        )["id"]
        for bot in self.bots:
            self.person.post("bots/", {"name": bot, "url": mock_bots.url("paced")})
            self.person.post(f"tournaments/{self.tournament}/entries/", {"player": bot})
        self.person.post(f"tournaments/{self.tournament}/start/")
        self.match = self.person.post(
            "matches/", {"seats": [f"person-{name}", self.bots[0], "house-random"], **clock}
        )["id"]
        self.acknowledged = {}

    def __enter__(self):
        self._playing = ThreadPoolExecutor(1).submit(self._play)
        until(lambda: len(self._versions()) == 3 and min(self._versions().values()) > 5, what="play to begin")
        return self

    def __exit__(self, *exception):
        self._hurry.set()
        self._over.set()

    def resumes(self, within=RESUMES_WITHIN):
        """Every match moves on, with nobody's help."""
        with_us_again = partial(self._try, self._versions)
        started, before = time.monotonic(), until(with_us_again, within, "the API")
        left = within - (time.monotonic() - started)
        until(
            lambda: all((with_us_again() or before)[pk] > was + 3 for pk, was in before.items()),
            left,
            "play",
            0.3,
        )

    def ends_whole(self):
        self._hurry.set()
        self._playing.result(timeout=120)
        wait_for_finish(self.person, self.tournament)
        rows = check_standings_against_records(self.person, self.tournament)
        assert [(row["matches"], row["penalties"]) for row in rows.values()] == [(2, 0)] * 3
        assert [self.person.list(f"bots/{bot}/faults/") for bot in self.bots] == [[], [], []]
        record = self.person.get(f"matches/{self.match}/record/")
        verify(record)
        moves = [move for played in record["rounds"] for move in played["moves"]]
        assert not any(move.get("stand_in") for move in moves)
        assert len(self.acknowledged) > 40
        assert {version: moves[version - 1]["choice"] for version in self.acknowledged} == self.acknowledged

    def _paced(self, observation):
        self._hurry.wait(self._pace)
        return first_options(observation)

    def _versions(self):
        matches = [
            *self.person.list(f"matches/?tournament={self.tournament}"),
            self.person.get(f"matches/{self.match}/"),
        ]
        return {match["id"]: match["version"] for match in matches}

    def _play(self):
        after = -1
        while not self._over.is_set():
            seen = self._try(self.person.get, f"matches/{self.match}/observation/?after={after}&wait=2")
            if seen and seen["status"] == "finished":
                return
            if seen and seen["decision"]:
                choice = self._paced(seen)["choice"]
                if self._try(self.person.move, seen, choice):
                    self.acknowledged[seen["version"]] = choice
            elif seen:
                after = seen["version"]

    def _try(self, request, *arguments):
        with suppress(OSError, HTTPException, AssertionError):
            return request(*arguments)
        time.sleep(0.2)
        return None
