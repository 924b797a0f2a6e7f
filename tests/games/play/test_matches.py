"""Making, joining, leaving and finding matches."""

import hashlib
import json

import pytest

from games.play.models.match import Match
from games.play.models.round import Exchange
from games.rules.verify import verify
from tests.support import api
from tests.support.api import HOUSE, error_of


def new_match(host, seats, **options):
    return host.post("matches/", {"rules": {"rounds": 2}, "seats": seats, **options})


def test_the_host_and_house_bots_are_seated_at_once(alice):
    match = new_match(alice, ["ALICE", *HOUSE], first_dealer=0)
    assert (match["status"], match["players"]) == ("playing", ["alice", *HOUSE])
    assert "The match lasts 2 rounds." in match["rules_text"]


def test_other_people_accept_first(alice, bob):
    match = new_match(alice, ["alice", "bob", "house-random"])
    before = bob.get(f"matches/{match['id']}/observation/")
    assert (before["status"], before["version"], before["hand"]) == ("waiting", 0, [])
    assert [each["id"] for each in bob.list("matches/?mine=true")] == [match["id"]]
    assert bob.post(f"matches/{match['id']}/join/")["status"] == "playing"
    assert bob.get(f"matches/{match['id']}/observation/").keys() == before.keys()


def test_an_open_seat_is_taken_once_by_its_invitation(alice, bob):
    match = new_match(alice, ["alice", None, None], visibility="private")
    path, invitation = f"matches/{match['id']}/", match["seats"][2]["invitation"]
    assert match["seats"][2]["invitation_url"].endswith(f"/{path}?invitation={invitation}")
    bob.get(path, expect=404)
    bob.post(path + "join/", {"invitation": "guess"}, expect=403)
    joined = bob.post(path + "join/", {"invitation": invitation})
    assert joined["players"] == ["alice", None, "bob"]
    assert joined["seats"][1]["invitation"] is None
    api.account("carol").post(path + "join/", {"invitation": invitation}, expect=403)


@pytest.mark.parametrize(
    ("body", "code", "attr"),
    [
        ({"seats": ["alice", "alice", None]}, "seated_twice", "seats"),
        ({"seats": ["alice", "nobody", None]}, "unknown_player", "seats.1"),
        ({"seats": ["alice"]}, "invalid", "seats"),
        ({"rules": {"meez": True}}, "option_clash", "rules.meez"),
        ({"rules": {"rounds": 0}}, "invalid_option", "rules.rounds"),
        ({"rules": {"jokers": 2}}, "unknown_option", "rules.jokers"),
        ({"seconds_per_move": "nan"}, "invalid", "seconds_per_move"),
        ({"second_per_move": 3}, "unknown_field", "second_per_move"),
    ],
)
def test_a_bad_match_is_refused_by_name(alice, body, code, attr):
    error = error_of(alice.post("matches/", {"seats": ["alice", *HOUSE], **body}, expect=400))
    assert (error["code"], error["attr"]) == (code, attr)
    assert not Match.objects.exists()


def test_declining_opens_the_seat_and_the_host_leaving_calls_it_off(alice, bob):
    path = f"matches/{new_match(alice, ['alice', 'bob', 'house-random'])['id']}/"
    assert bob.post(path + "leave/")["players"] == ["alice", None, "house-random"]
    assert alice.get(path)["seats"][1]["invitation"]
    assert alice.post(path + "leave/")["status"] == "abandoned"
    assert error_of(alice.post(path + "join/", expect=409))["code"] == "match_ended"


def test_the_stand_in_plays_for_someone_who_left_until_they_return(alice, bob, work):
    path = f"matches/{new_match(alice, ['alice', 'bob', 'house-random'], first_dealer=1)['id']}/"
    bob.post(path + "join/")
    assert bob.post(path + "leave/")["seats"][1]["away"]
    work()
    assert alice.get(path + "observation/")["decision"]["type"] == "play"
    bob.post(path + "join/")
    alice.move(alice.get(path + "observation/"))
    work()
    assert bob.get(path + "observation/")["decision"]["type"] == "play"


def test_a_friendly_match_ends_when_only_house_bots_remain(alice):
    path = f"matches/{new_match(alice, ['alice', *HOUSE])['id']}/"
    alice.post(path + "leave/")
    seen = alice.get(path + "observation/?after=999&wait=30")
    assert (seen["status"], seen["decision"]) == ("abandoned", None)
    alice.get(path + "record/", expect=409)


def test_the_seed_is_promised_at_the_start_and_revealed_at_the_end(alice, stranger, work):
    match = new_match(alice, ["house-random", *HOUSE], rules={"rounds": 6})
    assert match["seed"] is None
    assert error_of(stranger.get(f"matches/{match['id']}/record/", expect=409))["code"] == "not_finished"
    work()
    record = stranger.get(f"matches/{match['id']}/record/")
    assert hashlib.sha256(bytes.fromhex(record["seed"])).hexdigest() == match["seed_hash"]
    assert verify(record).totals == stranger.get(f"matches/{match['id']}/")["totals"]
    gifts = [
        move["choice"] for played in record["rounds"] for move in played["moves"] if move["type"] == "give"
    ]
    assert [exchange.given for exchange in Exchange.objects.all()] == gifts != []


def test_a_spectator_sees_no_hand_and_has_no_observation(alice, bob, stranger):
    path = f"matches/{new_match(alice, ['alice', *HOUSE], first_dealer=0)['id']}/"
    seen = stranger.get(path + "spectate/")
    assert (seen["seat"], seen["hand"], seen["drawn"], seen["decision"], seen["to_move"]) == (
        None,
        [],
        [],
        None,
        0,
    )
    assert error_of(bob.get(path + "observation/", expect=403))["code"] == "not_seated"
    stranger.get(path + "observation/", expect=401)


def test_lists_page_and_take_the_same_queries_however_long(alice, django_assert_max_num_queries):
    made = [new_match(alice, ["alice", *HOUSE])["id"] for _ in range(7)]
    assert [match["id"] for match in alice.list("matches/?limit=3")] == made[::-1]
    with django_assert_max_num_queries(5):  # The caller twice, matches, seats, the stand-in's rounds.
        alice.get("matches/")


def test_records_stream_as_json_lines(alice, bob, work, monkeypatch):
    monkeypatch.setattr("games.play.queries.records.record_lines.__defaults__", (2,))
    public = {new_match(alice, ["house-random", *HOUSE])["id"] for _ in range(5)}
    new_match(alice, ["house-random", *HOUSE], visibility="private")
    new_match(alice, ["alice", *HOUSE])
    work()
    lines = b"".join(bob.http.get("/api/v1/matches/records/").streaming_content).splitlines()
    records = [json.loads(line) for line in lines]
    assert sorted(record["match"] for record in records) == sorted(public)
    assert all(verify(record).is_over for record in records)


def test_the_rule_book(stranger):
    book = stranger.get("rules/")
    assert [each["name"] for each in book["presets"]] == [
        "standard",
        "penalty",
        "classic",
        "nine-five-two",
        "polish",
        "three-two-five",
        "turkish",
    ]
    assert {each["name"] for each in book["options"]} == book["presets"][0]["rules"].keys() - {"preset"}
    resolved = stranger.post("rules/resolve/", {"rules": {"preset": "penalty", "meez": True}})
    assert any("Meez" in sentence for sentence in resolved["rules_text"])
