"""Which version plays after a release, and who is shown the ones that failed."""

import pytest

from bots.sandbox import bundles
from bots.workshop.models.bot import Pin
from tests.support.api import HOUSE, Client, error_of
from tests.support.arenas import arena
from tests.support.mock_bots import first_options
from tests.support.reading import page_text
from tests.support.uploading import STARTER, python_bot, upload, zipped

with_uploads = pytest.mark.usefixtures("python_runner")


def test_a_new_url_takes_over_only_once_it_passes(alice, bob, mock_bots):
    mock_bots.scripts["next"] = lambda seen: b"broken"
    alice.post("bots/", {"name": "ada", "url": mock_bots.url()})
    assert alice.post("bots/ada/versions/", {"url": mock_bots.url("next")})["check"]["passed"] is False
    assert alice.get("bots/ada/")["url"] == mock_bots.url()
    match = alice.post("matches/", {"seats": ["ada", *HOUSE]})["id"]
    assert Pin.objects.get(seat__match=match).version.number == 1
    [told] = alice.player.notifications.all()
    assert (told.title, "must be JSON" in told.text) == ("Version 2 of ada failed its check", True)
    assert not bob.player.notifications.exists()

    assert alice.post("bots/ada/checks/", {"version": 1})["passed"]
    assert "Version 2 failed" in page_text(alice, "/bots/ada/workshop/")
    mock_bots.scripts["next"] = first_options
    assert alice.post("bots/ada/checks/")["bot_version"] == 2
    assert alice.get("bots/ada/")["version"] == 2


def test_a_change_to_polling_takes_over_only_once_the_bot_polls(alice, mock_bots):
    token = alice.post("bots/", {"name": "ada", "url": mock_bots.url()})["token"]
    assert alice.post("bots/ada/versions/", {"url": ""})["check"]["passed"] is False
    assert alice.get("bots/ada/")["kind"] == "webhook"
    Client(token).get("turns/")
    assert alice.post("bots/ada/checks/")["passed"]
    assert alice.get("bots/ada/")["kind"] == "polling"
    # A polling bot's versions share one token, so whatever is polling is the newest of them.
    assert alice.post("bots/ada/versions/")["number"] == alice.get("bots/ada/")["version"] == 3


def test_a_mended_bots_warning_leaves_the_events_page(alice, mock_bots, work):
    mock_bots.scripts["ada"] = lambda seen: b"broken"
    alice.post("bots/", {"name": "ada", "url": mock_bots.url("ada")})
    path = "/" + arena(alice, "ada", start=False)
    work()
    for script, is_warned in ((mock_bots.scripts["ada"], True), (first_options, False)):
        assert "Check it again" in page_text(alice, path)
        mock_bots.scripts["ada"] = script
        alice.post("bots/ada/practice/", {"rules": {"rounds": 1}})
        work()
        assert ("failed its check" in page_text(alice, path)) == is_warned


@with_uploads
def test_the_same_bytes_are_the_same_version(alice):
    upload(alice, "bots/", name="ada")
    assert upload(alice, "bots/ada/versions/", expect=200)["number"] == 1
    assert upload(alice, "bots/ada/versions/", python_bot())["number"] == 2
    assert upload(alice, "bots/ada/versions/", expect=200)["check"]["passed"]
    assert (alice.get("bots/ada/")["version"], len(alice.list("bots/ada/versions/"))) == (1, 2)


@with_uploads
@pytest.mark.slow
def test_failed_uploads_are_the_owners_and_never_hide_the_one_that_plays(alice, bob):
    upload(alice, "bots/", name="ada", label="the good one")
    for number in range(8):
        upload(alice, "bots/ada/versions/", f"{number} / 0", label="a bad one")
    assert alice.post("bots/ada/checks/")["bot_version"] == 9
    workshop = page_text(alice, "/bots/ada/workshop/")
    assert all(words in workshop for words in ("the good one", "Version 9 failed", "ZeroDivisionError"))
    assert "a bad one" in page_text(alice, "/bots/ada/")
    assert "a bad one" not in page_text(bob, "/bots/ada/")
    assert [each["number"] for each in bob.list("bots/ada/versions/")] == [1]
    assert [each["bot_version"] for each in bob.list("bots/ada/reviews/")] == [1]
    bob.get("bots/ada/versions/2/", expect=404)
    assert alice.player.notifications.count() == 1


@with_uploads
def test_editing_a_zips_main_file_keeps_the_others(alice, bob):
    upload(alice, "bots/", zipped({"bot/main.py": STARTER, "bot/data/w.txt": "1"}), "bot.zip", name="ada")
    assert upload(alice, "bots/ada/versions/", STARTER, "main.py", edits_version=1, expect=200)["number"] == 1
    upload(bob, "bots/ada/versions/", STARTER, "main.py", edits_version=1, expect=403)
    upload(alice, "bots/ada/versions/", python_bot(), "main.py", edits_version=1)
    saved = bundles.from_upload("bot.zip", alice.http.get("/api/v1/bots/ada/versions/2/file/").content)
    assert saved.files() == {"main.py": python_bot().encode(), "data/w.txt": b"1"}
    upload(alice, "bots/ada/versions/")
    refused = upload(alice, "bots/ada/versions/", edits_version=3, expect=400)
    assert error_of(refused)["code"] == "not_a_zip"
