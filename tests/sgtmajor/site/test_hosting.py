"""What an operator needs: password resets, bans, a home page that strangers cannot fill, and privacy."""

import io
import re

import pytest
from django.core import mail
from django.core.management import CommandError, call_command
from django.test import Client as Browser

from games.play.models.match import Match
from tests.support import api
from tests.support.api import HOUSE
from tests.support.arenas import arena
from tests.support.ladder import rate

PASSWORD, NEW = "a long sample password", {"new_password": "another long password"}


def home_of(client=None):
    browser = Browser()
    if client:
        browser.force_login(client.player.user)
    return browser.get("/").text


def test_a_reset_message_goes_only_to_a_confirmed_address_and_not_too_often(work, settings):
    settings.SENDS_EMAIL = True
    person = api.account("person", password=PASSWORD)
    person.post("me/email/", {"email": "sample@example.org", "password": "wrong"}, expect=400)
    pages = {Browser().post("/password/", {"who": who}).text for who in ("person", "nobody")}
    work()
    assert (len(pages), mail.outbox) == (1, [])
    person.post("me/email/", {"email": "sample@example.org", "password": PASSWORD})
    for _ in range(5):
        Browser().post("/password/", {"who": "PERSON"})
    work()
    assert [message.to for message in mail.outbox] == [["sample@example.org"]] * 3


def test_without_email_the_operator_passes_on_a_link_that_works_once(alice):
    assert "sends no e-mail" in Browser().get("/password/").text
    call_command("resetlink", "ALICE", stdout=(printed := io.StringIO()))
    path = re.search(r"/password/\S+", printed.getvalue())[0]
    assert "too short" in Browser().post(path, {"new_password": "short"}).text
    assert Browser().post(path, NEW).url == "/account/"
    assert Browser().post(path, NEW).status_code == 410
    api.Client().post("tokens/", {"handle": "alice", "password": NEW["new_password"]})

    admin = Browser()
    admin.force_login(api.account("root", admin=True).player.user)
    chosen = {"action": "make_reset_links", "_selected_action": alice.player.user_id}
    assert re.search(r"/password/\d+/\S+", admin.post("/admin/accounts/user/", chosen, follow=True).text)


def test_a_ban_hides_what_an_account_made_and_stops_what_it_runs(alice, bob, stranger, work, mock_bots):
    alice.patch("me/", {"name": "SPAM name"})
    alice.post("bots/", {"name": "SPAM bot", "url": mock_bots.url(), "on_ladder": True})
    rate("spam-bot", 0.5)
    theirs = arena(bob, start=False, sittings=1)
    alice.post(theirs + "entries/", {"player": "spam-bot"})
    bob.post(theirs + "start/")
    work()
    club = alice.post("clubs/", {"name": "SPAM club", "is_public": True})["id"]
    alice.post(f"clubs/{club}/directors/", {"player": "bob"})  # Unasked, to keep the club up.
    alice.post("seasons/", {"name": "SPAM season", "club": club})
    alice.post("schedules/", {"name": "SPAM schedule", "cron": "0 3 * * *"})
    own = arena(alice, "house-random", name="SPAM arena")
    alice.post("matches/", {"seats": ["alice", *HOUSE]})
    routes = [
        "tournaments/",
        "seasons/",
        "schedules/",
        "clubs/",
        "bots/",
        "ladder/",
        "matches/",
        theirs + "standings/",
    ]
    assert all("SPAM" in str(stranger.get(route)) for route in routes)

    call_command("ban", "alice")
    assert [route for route in routes if "SPAM" in str(stranger.get(route))] == []
    assert not Match.objects.filter(ended_at=None).exists()
    alice.get("me/", expect=401)
    assert Browser().get(f"/players/{alice.player.pk}/").status_code == 404
    assert len(stranger.list(theirs + "standings/")) == 3

    call_command("ban", "alice", lift=True)
    assert all("SPAM" in str(alice.get(route)) for route in routes)
    assert (alice.get(own)["status"], alice.get("bots/spam-bot/")["status"]) == ("cancelled", "active")
    api.account("root", admin=True)
    with pytest.raises(CommandError, match="admin"):
        call_command("ban", "root")


def test_deleting_an_account_stops_its_arenas(alice, stranger):
    path = arena(alice, "house-random")
    alice.delete("me/")
    assert stranger.get(path)["status"] == "cancelled"
    assert not Match.objects.filter(ended_at=None).exists()


def test_the_home_page_features_the_operators_events_and_the_visitors_own(alice, bob):
    root = api.account("root", admin=True)
    founded = root.post("clubs/", {"name": "Founded", "is_public": True})["id"]
    root.post(f"clubs/{founded}/directors/", {"player": "bob"})
    bob.post("tournaments/", {"name": "The club night", "kind": "paper", "club": founded})
    pretending = alice.post("clubs/", {"name": "Pretending", "is_public": True})["id"]
    alice.post(f"clubs/{pretending}/directors/", {"player": "root"})
    alice.post("tournaments/", {"name": "SPAM night", "kind": "paper", "club": pretending})
    alice.post("schedules/", {"name": "SPAM schedule", "cron": "0 3 * * *"})
    alice.patch("me/", {"name": "SPAM name"})
    alice.post("matches/", {"seats": ["alice", *HOUSE]})
    for page in (home_of(), home_of(bob)):
        assert ("The club night" in page, "SPAM" in page) == (True, False)
    assert "SPAM schedule" in home_of(alice)


def test_search_engines_are_kept_off_names_unless_asked_and_the_footer_stays_text(db, settings):
    settings.FOOTER = "<b>Write</b> to secretary@example.org\nSecond line"
    assert "&lt;b&gt;Write&lt;/b&gt; to <a href=" in Browser().get("/rules/").text
    paths = ("/", "/ladder/", "/api/v1/ladder/", "/rules/")
    assert [Browser().get(path).get("X-Robots-Tag") for path in paths] == ["noindex"] * 3 + [None]
    settings.SEARCH_ENGINES = True
    assert Browser().get("/").get("X-Robots-Tag") is None
