"""An author is told, on entering, of whatever would make the bot fault."""

from datetime import timedelta

from django.db.models import F

from bots.workshop.models.bot import Version
from bots.workshop.models.log import Check
from sgtmajor.celery import app
from tests.support import api
from tests.support.api import HOUSE
from tests.support.arenas import arena
from tests.support.workers import let_time_pass


def warnings(owner, path):
    return " ".join(owner.post(f"{path}entries/", {"player": "ada"})["warnings"])


def test_a_polling_bot_that_never_connected(alice, work):
    ada = api.Client(alice.post("bots/", {"name": "ada"})["token"])
    path = f"schedules/{alice.post('schedules/', {'name': 'Daily', 'cron': '0 0 * * *'})['id']}/"
    assert "ada is not connected" in warnings(alice, path)
    work()
    assert [check["passed"] for check in alice.list("bots/ada/checks/")] == [False]
    ada.list("turns/")
    assert warnings(alice, path) == ""


def test_a_dead_webhook_until_a_new_version_mends_it(alice, mock_bots, work):
    alice.post("bots/", {"name": "ada", "url": mock_bots.url("down")})
    path = arena(alice, "ada", start=False)
    work()
    assert "Version 1 of ada failed its check. The connection was refused." in warnings(alice, path)
    alice.post("bots/ada/versions/", {"url": mock_bots.url()})
    assert warnings(alice, path) == ""


def test_a_webhook_that_is_mended_in_place_loses_its_warning_within_the_hour(alice, mock_bots, work):
    for name in ("ada", "unentered"):
        alice.post("bots/", {"name": name, "url": mock_bots.url("down")})
    alice.post("bots/unentered/checks/")
    path = arena(alice, "ada", start=False)
    work()
    Version.objects.update(url=mock_bots.url())
    for minutes, is_warned in ((50, True), (11, False)):
        Check.objects.update(created_at=F("created_at") - timedelta(minutes=minutes))
        app.tasks["bots.tasks.prune"]()
        work()
        assert ("failed its check" in warnings(alice, path)) == is_warned
    assert len(alice.list("bots/unentered/checks/")) == 1


def test_measured_times_that_will_not_fit_the_clock(alice):
    ada = api.Client(alice.post("bots/", {"name": "ada"})["token"])
    alice.post("matches/", {"seats": ["ada", *HOUSE], "first_dealer": 0})
    let_time_pass(3)
    ada.move(ada.list("turns/")[0])
    assert "too slow for this clock" in warnings(alice, arena(alice, start=False))
    assert warnings(alice, arena(alice, start=False, seconds_per_move=30)) == ""
