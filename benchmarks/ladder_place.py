"""How long an upload takes to gain a place on a new `sgtmajor serve` as it comes."""

import argparse
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from io import StringIO
from subprocess import Popen

from django.conf import settings

from benchmarks.contest import DEFAULTS
from benchmarks.service import processor_seconds
from bots.sandbox import limits, runner
from tests.support.servers import until
from tests.support.site import HttpClient, Site
from tests.support.uploading import STARTER, upload

THINKER = f"""{STARTER}
import time

answer = choose

def choose(observation):
    until = time.monotonic() + {0.95 * limits.THINK_MS / 1000}
    while time.monotonic() < until:
        sum(range(5000))
    return answer(observation)
"""
"""The starter, made to use nearly all of its allowance on every move."""
BOTS = {"starter": (STARTER, 60), "thinker": (THINKER, 900)}


@contextmanager
def new_site(*, ladder: bool = True) -> Iterator[tuple[Site, Popen]]:
    with tempfile.TemporaryDirectory() as folder:
        site = Site(folder, **DEFAULTS, SGTMAJOR_LADDER=str(ladder))
        try:
            yield site, site.serve()
        finally:
            with redirect_stdout(StringIO()):
                site.__exit__(None)


def standing(author: HttpClient, player_id: int) -> dict:
    return author.get(f"players/{player_id}/ratings/")["standings"][0]


def measure(name: str) -> None:
    source, target = BOTS[name]
    with new_site() as (site, server):
        author = site.sign_up("author")
        started, used = time.monotonic(), processor_seconds(server)
        player_id = upload(author, "bots/", source, name=name)["player_id"]
        until(lambda: standing(author, player_id)["place"], 4 * 3600, every=1)
        seconds, used = time.monotonic() - started, processor_seconds(server) - used
        placed = standing(author, player_id)
    verdict = "met" if seconds <= target else "NOT met"
    print(
        f"The {name} has a place after {seconds:.0f} s (target {target}, {verdict}), rated "
        f"{placed['rating']:+.2f} from {placed['matches']} matches. The site used {used:.0f} s of processor."
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=BOTS)
    only = parser.parse_args().only
    settings.configure()  # Django encodes the uploads.
    runner.build()
    for name in [only] if only else BOTS:
        measure(name)


if __name__ == "__main__":
    main()
