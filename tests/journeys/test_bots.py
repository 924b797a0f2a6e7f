"""The example bots, some unsound ones and a person with curl, against one running server."""

import json
import runpy
import socket
import subprocess
import sys
from contextlib import ExitStack

import pytest

from games.rules.presets import PRESETS
from games.rules.verify import verify
from tests.support import main_job
from tests.support.api import HOUSE
from tests.support.servers import program, until
from tests.support.site import fetch

pytestmark = [pytest.mark.journey, pytest.mark.xdist_group("bots")]


def test_the_examples_finish_a_match_under_every_preset(site):
    author = site.sign_up("examples")
    node = [program("node"), main_job.EXAMPLES / "webhook_bot.mjs"]
    ports = [
        main_job.start_webhook_example(site, author, "python"),
        main_job.start_webhook_example(site, author, "node", node),
    ]
    main_job.start_polling_example(site, author, "polling")
    rule_sets = [{"preset": preset} for preset in PRESETS] + [
        {"preset": "penalty", "targets": "bid", "meez": True}
    ]
    for rules in rule_sets:
        body = {
            "rules": rules | {"rounds": 2},
            "seats": ["python", "node", "polling"],
            "seconds_per_move": 20,
        }
        author.post("matches/", body)
    until(lambda: len(author.list("matches/?mine=true&status=finished")) == len(rule_sets), 200, every=0.5)
    assert [author.list(f"bots/{bot}/faults/") for bot in ("python", "node", "polling")] == [[], [], []]

    for port, bot in zip(ports, ("python", "node"), strict=True):
        assert fetch(f"http://127.0.0.1:{port}/", "POST", b'{"decision": null}')[0] == 401
        assert author.post(f"bots/{bot}/checks/")["passed"]
        author.post(f"bots/{bot}/rotate-signing-secret/")
        assert "401" in author.post(f"bots/{bot}/checks/")["findings"][0]["detail"]


WAITS_FOR_FOUR = """
import sys, threading
from concurrent.futures import ThreadPoolExecutor
sys.path.insert(0, sys.argv.pop())
import polling_bot

together, at_random = threading.Barrier(4), polling_bot.choose
met = set()

def choose(observation):
    if observation["match"] not in met:
        met.add(observation["match"])
        together.wait()
    return at_random(observation)

polling_bot.choose = choose
polling_bot.play(ThreadPoolExecutor(8))
"""


def test_the_polling_starter_thinks_about_its_matches_side_by_side(site):
    author = site.sign_up("juggles")
    token = author.post("bots/", {"name": "juggler"})["token"]
    site.spawn(sys.executable, "-Bc", WAITS_FOR_FOUR, site.url, main_job.EXAMPLES, BOT_TOKEN=token)
    author.post("bots/juggler/practice/", {"rules": {"rounds": 1}, "matches": 4, "seconds_per_move": 30})
    until(lambda: len(author.list("matches/?mine=true&status=finished")) == 4, 120, every=0.5)
    assert author.list("bots/juggler/faults/") == []


def test_the_webhook_starter_keeps_none_of_a_crowd_of_callers_waiting():
    starter = runpy.run_path(main_job.EXAMPLES / "webhook_bot.py")
    # It accepts none of them, so each connection needs a place in the backlog.
    with starter["Server"](("127.0.0.1", 0), starter["Handler"]) as server, ExitStack() as open_sockets:
        callers = [
            open_sockets.enter_context(socket.create_connection(server.server_address, 5)) for _ in range(32)
        ]
        assert {caller.getpeername() for caller in callers} == {server.server_address}


def test_a_person_plays_nine_rounds_with_curl(site):
    token = site.run("adduser", "curler").stdout.splitlines()[-1]

    def curl(path, body=None):
        command = [program("curl"), "-sSf", "--noproxy", "*", "-H", f"Authorization: Bearer {token}"]
        command += [f"{site.url}/api/v1/{path}", *(["-d", json.dumps(body)] if body else [])]
        return json.loads(subprocess.run(command, capture_output=True, check=True).stdout)

    path = f"matches/{curl('matches/', {'seats': ['curler', *HOUSE]})['id']}/"
    seen = curl(path + "observation/")
    while seen["status"] != "finished":
        if decision := seen["decision"]:
            seen = curl(
                path + "moves/",
                {"version": seen["version"], "choice": decision["options"][: decision["min"]]},
            )
        else:
            seen = curl(path + f"observation/?after={seen['version']}&wait=30")
    assert len(verify(curl(path + "record/")).results) == 9


def test_a_tournament_of_rogues_finishes_and_leaves_the_sound_bots_whole(site, mock_bots):
    causes = {
        "hangs": "timeout",
        "drips": "timeout",
        "redirects": "redirect",
        "floods": "too_large",
        "cheats": "illegal",
        "down": "unreachable",
    }
    behaviours = {name: name for name in causes} | dict.fromkeys(("sound-1", "sound-2", "sound-3"), "sound")
    director, authors = site.add_admin(), {}
    terms = {"rules": {"rounds": 3}, "sittings": 2, "seconds_per_move": 2, "bank_seconds": 2}
    tournament = director.post("tournaments/", {"name": "Rogues", "kind": "arena", **terms})["id"]
    for name, behaviour in behaviours.items():
        authors[name] = site.sign_up(f"author-of-{name}")
        authors[name].post("bots/", {"name": name, "url": mock_bots.url(behaviour)})
        authors[name].post(f"tournaments/{tournament}/entries/", {"player": name})
    director.post(f"tournaments/{tournament}/start/")
    main_job.wait_for_finish(director, tournament)

    rows = main_job.check_standings_against_records(director, tournament)
    for name, author in authors.items():
        expected = {causes[name]} if name in causes else set()
        assert {fault["cause"] for fault in author.list(f"bots/{name}/faults/")} == expected
        logged = author.list(f"bots/{name}/calls/?failed=true")
        assert {call["verdict"] for call in logged} == expected
        assert rows[name]["total"] == (-32 if name in causes else rows[name]["points"])
