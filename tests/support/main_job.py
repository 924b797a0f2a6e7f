"""The product's main job, as a bot author and a director do it over HTTP."""

import sys
from collections import Counter
from datetime import UTC, datetime, timedelta

from games.rules.verify import verify
from tests.support.servers import free_port, listening, until
from tests.support.site import ROOT

EXAMPLES = ROOT / "examples"


def start_webhook_example(site, author, name, command=(sys.executable, EXAMPLES / "webhook_bot.py")):
    port = free_port()
    bot = author.post("bots/", {"name": name, "url": f"http://127.0.0.1:{port}/"})
    site.spawn(*command, str(port), SIGNING_SECRET=bot["signing_secret"])
    until(lambda: listening(port), what=name)
    return port


def start_polling_example(site, author, name):
    token = author.post("bots/", {"name": name})["token"]
    site.spawn(sys.executable, EXAMPLES / "polling_bot.py", site.url, BOT_TOKEN=token)


def wait_for_finish(client, tournament, seconds=200):
    path = f"tournaments/{tournament}/"
    until(lambda: client.get(path)["status"] == "finished", seconds, "the tournament", every=0.3)


def check_standings_against_records(client, tournament):
    """Every record verifies, and the standings are their sum. Returns the rows by handle."""
    points, rounds = Counter(), Counter()
    for match in client.list(f"matches/?tournament={tournament}"):
        record = client.get(f"matches/{match['id']}/record/")
        assert verify(record).totals == match["totals"]
        for handle, total in zip(record["players"], record["totals"], strict=True):
            points[handle] += total
            rounds[handle] += len(record["rounds"])
    rows = {row["player"]: row for row in client.list(f"tournaments/{tournament}/standings/")}
    assert rows
    assert {handle: (row["points"], row["rounds"]) for handle, row in rows.items()} == {
        handle: (points[handle], rounds[handle]) for handle in points
    }
    return rows


def run_main_job(site):
    director, hook_author, poll_author = site.add_admin(), site.sign_up("hooks"), site.sign_up("polls")
    start_webhook_example(site, hook_author, "hook")
    start_polling_example(site, poll_author, "poll")
    terms = {
        "name": "Sample night",
        "kind": "arena",
        "rules": {"rounds": 3},
        "sittings": 2,
        "seconds_per_move": 20,
    }
    tournament = director.post("tournaments/", terms)["id"]
    hook_author.post(f"tournaments/{tournament}/entries/", {"player": "hook"})
    poll_author.post(f"tournaments/{tournament}/entries/", {"player": "poll"})
    director.patch(
        f"tournaments/{tournament}/", {"starts_at": (datetime.now(UTC) + timedelta(seconds=1)).isoformat()}
    )
    wait_for_finish(director, tournament)
    rows = check_standings_against_records(director, tournament)
    assert [(rows[bot]["rounds"], rows[bot]["penalties"]) for bot in ("hook", "poll")] == [(6, 0), (6, 0)]
    return director, tournament
