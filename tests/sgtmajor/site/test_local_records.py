"""A record from a file, in the replay page."""

import json

import pytest
from django.core.cache import cache
from django.core.files.uploadedfile import SimpleUploadedFile

from sgtmajor import kit

pytestmark = pytest.mark.django_db

FIRST, SECOND = (kit.play(["house-random"] * 3, {"rounds": 2}, seed=seed) for seed in (1, 2))


def lines(*records):
    return "\n".join(map(json.dumps, records))


def open_file(client, text, **fields):
    return client.post("/replay/", {"file": SimpleUploadedFile("duel.jsonl", text.encode()), **fields})


def test_any_match_of_a_file_opens_at_any_round_until_it_is_let_go(client):
    named = SECOND | {"players": ["<x-ray>", "twin", "twin"], "secret": "not to be held"}
    address = open_file(client, lines(FIRST, named), number=2).url
    shown = client.get(address, {"round": 2})
    setup = shown.context["setup"]
    assert setup["names"] == ["<x-ray>", "twin (1)", "twin (2)"]
    assert [step["move"] for step in setup["steps"][1:]] == SECOND["rounds"][1]["moves"]
    assert b"<x-ray>" not in shown.content
    assert b"not to be held" not in shown.content
    cache.clear()
    assert b"no longer held" in client.get(address, follow=True).content


@pytest.mark.parametrize("players", [None, ["a"], [None, 7, " "]])
def test_a_record_needs_no_names(client, players):
    shown = client.get(open_file(client, lines(FIRST | {"players": players})).url)
    assert shown.context["names"] == ["Seat 1", "Seat 2", "Seat 3"]


@pytest.mark.parametrize(
    ("text", "number", "words"),
    [
        ("name,points", 1, "not JSON"),
        ("[" * 100_000, 1, "not JSON"),
        ("[]", 1, "A record is a JSON object"),
        (" ", 1, "holds 0 matches"),
        (lines(FIRST), 2, "holds 1 match, so it has no number 2"),
        (lines(FIRST | {"seed": SECOND["seed"]}), 1, "Round 1"),
        (lines(FIRST | {"seed": None, "rounds": []}), 1, "scored on paper"),
    ],
    ids=range(7),
)
def test_a_file_that_cannot_be_replayed_says_why(client, text, number, words):
    refused = open_file(client, text, number=number)
    assert refused.status_code == 400
    assert words in refused.content.decode()


def test_opening_records_is_throttled(client, settings):
    settings.THROTTLES = settings.THROTTLES | {"opened records": (1, 3600)}
    assert [open_file(client, lines(FIRST)).status_code for _ in range(2)] == [302, 429]
