"""A class's final on `sgtmajor serve` as it comes: sixty starters, 90 duplicate deals from every seat."""

import argparse
import tempfile
import time
from contextlib import redirect_stdout
from io import StringIO

from django.conf import settings

from bots.sandbox import runner
from tests.support.servers import until
from tests.support.site import HttpClient, Site
from tests.support.uploading import STARTER, upload

TARGET_SECONDS = 90
DEFAULTS = {"SGTMAJOR_UPLOADS": "true", "SGTMAJOR_LUCK": "true", "SGTMAJOR_REVIEWS": "true"}


def enrol(site: Site, director: HttpClient, entrants: int, sittings: int) -> str:
    """Return the new arena's path. Each entrant has an account and a file of its own."""
    club = director.post("clubs/", {"name": "Sample class"})["id"]
    link = director.post(f"clubs/{club}/joining-links/", {"max_uses": entrants})["url"]
    terms = {"deals": "duplicate", "ranking": "adjusted", "results_hidden": True, "sittings": sittings}
    made = director.post("tournaments/", {"name": "Final", "kind": "arena", "club": club, **terms})
    path = f"tournaments/{made['id']}/"
    for number in range(entrants):
        account = {"link": link, "handle": f"student{number}", "password": "a long sample password"}
        student = site.client(site.client().post("joins/", account)["token"])
        upload(student, "bots/", f"{STARTER}# {number}\n", name=f"bot{number}")
        student.post(f"{path}entries/", {"player": f"bot{number}"})
    return path


def play(director: HttpClient, path: str) -> None:
    forecast, started = director.get(f"{path}forecast/"), time.monotonic()
    director.post(f"{path}start/")

    def read_when(share: float) -> dict:
        """Poll as a director's open page does."""
        arena = director.get(path)
        director.get(f"{path}standings/")
        return arena if arena["matches_ended"] >= share * forecast["matches"] else {}

    halfway = until(lambda: read_when(0.5), 3600, every=5)
    foreseen = time.monotonic() - started + (halfway["seconds_left"] or 0)
    until(lambda: read_when(1), 3600, every=5)
    seconds = time.monotonic() - started
    assert {(row["matches"] > 0, row["total"]) for row in director.list(f"{path}standings/")} == {(True, 0)}
    print(
        f"{forecast['matches']} matches, {forecast['rounds_each']} rounds for each bot: {seconds:.0f} s "
        f"(target {TARGET_SECONDS}, {'met' if seconds <= TARGET_SECONDS else 'NOT met'}).\n"
        f"The desk said {forecast['seconds']} s before the start, and {foreseen:.0f} s at halfway."
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--entrants", type=int, default=60)
    parser.add_argument("--sittings", type=int, default=30)
    size = parser.parse_args()
    settings.configure()  # Django encodes the uploads.
    runner.build()
    with tempfile.TemporaryDirectory() as folder:
        site = Site(folder, **DEFAULTS)
        try:
            site.serve()
            director = site.sign_up("lecturer")
            play(director, enrol(site, director, size.entrants, size.sittings))
        finally:
            with redirect_stdout(StringIO()):
                site.__exit__(None)


if __name__ == "__main__":
    main()
