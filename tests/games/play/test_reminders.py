import pytest
from django.core.cache import caches

from games.play.models.match import Match
from tests.support.receivers import Phone
from tests.support.workers import let_time_pass, send_notifications


def start(alice, bob=None, **terms):
    """Start a match in which alice, the dealer, moves first."""
    seats = ["alice", "bob" if bob else "house-random", "house-heuristic"]
    match = alice.post("matches/", {"seats": seats, "first_dealer": 0, **terms})["id"]
    if bob:
        bob.post(f"matches/{match}/join/")
    assert Match.objects.get(pk=match).awaiting == alice.player
    return match


def wait():
    let_time_pass(10)
    send_notifications()
    send_notifications()


def test_the_awaited_player_is_told_once_and_only_while_it_is_true(alice, bob, receiver):
    phone, match = Phone(receiver).subscribe(alice), start(alice, bob, seconds_per_move=3600)
    wait()
    wait()
    [message] = phone.messages
    assert (message["title"], message["path"]) == ("It is your turn", f"/matches/{match}/")
    assert "bob" in message["body"]
    assert not bob.player.notifications.filter(topic="turn")
    alice.move(alice.get(f"matches/{match}/observation/"))
    send_notifications()
    assert alice.list("notifications/") == []


@pytest.mark.parametrize(
    ("seconds", "with_a_person", "is_told"),
    [(30, True, False), (3600, False, True), (None, True, True), (None, False, False)],
)
def test_only_a_slow_match_reminds(alice, bob, work, seconds, with_a_person, is_told):
    start(alice, bob if with_a_person else None, seconds_per_move=seconds)
    wait()
    assert len(alice.list("notifications/")) == is_told


def test_nothing_is_sent_until_they_stop_looking(alice, receiver):
    phone, match = Phone(receiver).subscribe(alice), start(alice, seconds_per_move=3600)
    alice.get(f"matches/{match}/observation/")
    wait()
    assert (phone.messages, alice.list("notifications/")) == ([], [])
    caches["presence"].clear()
    alice.get(f"matches/{match}/observation/?background=true")
    wait()
    assert len(phone.messages) == 1


def test_coming_back_to_the_table_stops_a_message_that_is_waiting(alice, receiver):
    phone, match = Phone(receiver).subscribe(alice), start(alice, seconds_per_move=3600)
    let_time_pass(10)
    send_notifications()
    alice.get(f"matches/{match}/observation/")
    wait()
    assert (len(alice.list("notifications/")), phone.messages) == (1, [])


@pytest.mark.parametrize(("secret", "texts"), [("anonymous", ["Round 1."]), ("hidden", [])])
def test_a_reminder_gives_no_secret_away(alice, bob, work, secret, texts):
    start(alice, bob, seconds_per_move=3600)
    Match.objects.update(**{secret: True})
    wait()
    assert [each["text"] for each in alice.list("notifications/")] == texts
