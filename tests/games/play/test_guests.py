"""A guest loses nothing by opening an account, signing in or coming back."""

from datetime import timedelta

import pytest
from django.utils import timezone

from games.accounts.models import Token
from games.accounts.services.tokens import issue_token
from tests.support import api
from tests.support.api import HOUSE, error_of

PASSWORD = "a long sample password"
PAD = {"seats": [{"name": name} for name in "ABC"]}


class Browser(api.Client):
    def form(self, path, **fields):
        return self.http.post(path, fields, format="multipart")


@pytest.fixture
def guest(db):
    browser = Browser()
    browser.handle = browser.form("/guest/", name="Gus").json()["handle"]
    return browser


def deal(guest, seats=HOUSE, first_dealer=0):
    return guest.post("matches/", {"seats": [guest.handle, *seats], "first_dealer": first_dealer})["id"]


@pytest.mark.parametrize("way", ["sign-up", "accounts API", "sign-in", "private link"])
def test_a_guests_matches_and_pads_go_with_them(guest, work, way):
    own_turn, bots_turn, pad = (
        deal(guest),
        deal(guest, first_dealer=1),
        guest.post("paper-matches/", PAD)["id"],
    )
    before = guest.get("me/")
    if way == "sign-up":
        guest.form("/sign-up/", handle="cara", password=PASSWORD)
    elif way == "accounts API":
        guest.post("accounts/", {"handle": "cara", "password": PASSWORD})
    else:
        cara = api.account("cara", password=PASSWORD)
        link = issue_token(cara.player, "Link", kind=Token.Kind.LINK)[1]
        guest.form("/sign-in/" if way == "sign-in" else f"/link/{link}/", handle="cara", password=PASSWORD)
    now = guest.get("me/")
    assert (now["handle"], now["kind"]) == ("cara", "person")
    if way in ("sign-up", "accounts API"):
        assert (now["id"], now["name"]) == (before["id"], "Gus")
    assert {match["id"] for match in guest.list("matches/?mine=true")} == {own_turn, bots_turn, pad}
    guest.post(f"paper-matches/{pad}/rounds/", {"revision": 0, "tricks_won": [8, 5, 3]})
    work()
    turns = guest.list("turns/")
    assert {turn["match"] for turn in turns} == {own_turn, bots_turn}
    for turn in turns:
        guest.move(turn)


def test_signing_up_with_a_guests_token_keeps_the_player_and_a_refusal_keeps_the_guest(stranger, alice):
    welcome = stranger.post("guests/")
    guest = api.Client(welcome["token"])
    assert (
        error_of(guest.post("accounts/", {"handle": "ALICE", "password": PASSWORD}, 400))["code"]
        == "handle_taken"
    )
    guest.post("accounts/", {"handle": "cara", "password": "short"}, 400)
    assert guest.get("me/")["kind"] == "guest"
    player = guest.post("accounts/", {"handle": "cara", "password": PASSWORD})["player"]
    assert player == {"id": welcome["player"]["id"], "handle": "cara", "name": "cara", "kind": "person"}
    stranger.post("tokens/", {"handle": "cara", "password": PASSWORD})
    assert guest.post("accounts/", {"handle": "dan", "password": PASSWORD})["player"]["id"] != player["id"]


def test_a_pad_that_was_shared_with_a_guest_is_still_theirs_after_signing_in(guest, alice):
    cara, pad = api.account("cara", password=PASSWORD), alice.post("paper-matches/", PAD)
    guest.post(f"paper-matches/{pad['id']}/join/", {"key": pad["key"]})
    guest.form("/sign-in/", handle="cara", password=PASSWORD)
    cara.post(f"paper-matches/{pad['id']}/rounds/", {"revision": 0, "tricks_won": [8, 5, 3]})


def test_signing_in_never_gives_one_player_two_seats(guest):
    cara = api.account("cara", password=PASSWORD)
    match = deal(guest, ["cara", "house-random"])
    cara.post(f"matches/{match}/join/")
    guest.form("/sign-in/", handle="cara", password=PASSWORD)
    assert cara.get(f"matches/{match}/")["players"] == [guest.handle, "cara", "house-random"]


def test_an_account_keeps_its_matches_when_its_browser_signs_in_to_another(alice):
    api.account("cara", password=PASSWORD)
    alice.post("matches/", {"seats": ["alice", *HOUSE]})
    browser = Browser()
    browser.http.force_login(alice.player.user)
    browser.form("/sign-in/", handle="cara", password=PASSWORD)
    assert (len(alice.list("matches/?mine=true")), browser.list("matches/?mine=true")) == (1, [])


def test_a_guest_is_warned_before_signing_out(guest):
    assert "cannot sign in again" in guest.form("/sign-out/").text
    guest.get("me/")
    guest.form("/sign-out/", sure="yes")
    guest.get("me/", 401)


def test_a_guest_chooses_their_name(guest):
    assert guest.patch("me/", {"name": "Gwen"})["name"] == "Gwen"
    assert guest.form("/guest/", name="x" * 101).status_code == 400
    guest.form("/guest/", name="")
    assert guest.get("me/")["name"] == "Gwen"


@pytest.mark.parametrize(("who", "days_between", "days_to_lapse"), [("guest", 300, 366), ("link", 10, 15)])
def test_a_session_lasts_while_it_is_used(guest, alice, monkeypatch, who, days_between, days_to_lapse):
    if who == "link":
        guest.form(f"/link/{issue_token(alice.player, 'Link', kind=Token.Kind.LINK)[1]}/")
    now = timezone.now()
    monkeypatch.setattr(timezone, "now", lambda: now)
    for _ in range(3):
        now += timedelta(days=days_between)
        assert "sessionid" in guest.http.get("/api/v1/me/").cookies
        assert "sessionid" not in guest.http.get("/api/v1/me/").cookies
    guest.get("me/")
    now += timedelta(days=days_to_lapse)
    guest.get("me/", 401)


def test_refusals_say_what_went_wrong_in_the_visitors_words(stranger):
    refusal = stranger.http.get("/api/v1/me/", headers={"X-CSRFToken": "any"})
    assert (refusal.status_code, error_of(refusal.json())["code"]) == (401, "not_authenticated")
    assert "signed out" in refusal.text
    cara = api.account("cara", password=PASSWORD)
    wrong = cara.post("me/password/", {"password": "wrong", "new_password": "another long one"}, 400)
    assert error_of(wrong)["detail"] == "That is not your current password."
