"""Who is coming, and what members and directors are told."""

import pytest
from django.test import Client as Browser
from django.utils import timezone

from games.notifications.models import Notification
from tests.support.night import refusal
from tests.support.weekly_club import WeeklyClub, browser_of
from tournaments.events.models.entry import Entry
from tournaments.events.services import entries
from tournaments.week.tasks import sweep


def names(people):
    return [each["name"] for each in people]


def told(name):
    return list(Notification.objects.filter(player__name=name).order_by("created_at"))


def here(night):
    return sorted(entry["name"] for entry in night.list("entries/") if entry["checked_in"])


def test_the_director_sees_every_answer_and_checks_in_the_yeses(club):
    night, ada, ben = club.night(), club.member("Ada"), club.member("Ben")
    for member, coming in ((ada, False), (ben, True), (ada, True), (ben, False)):
        seen = member.post(f"{night.path}replies/", {"coming": coming})
    assert (seen["yours"], names(seen["coming"])) == (False, ["Ada"])
    assert (seen["not_coming"], seen["unanswered"]) == (None, None)
    ada.post(f"{night.path}replies/", {"coming": True, "number": 3}, 403)
    seen = night.post("replies/", {"coming": True, "number": 4})
    assert (names(seen["not_coming"]), names(seen["unanswered"])) == (["Ben"], ["alice"])
    assert (seen["tables"], seen["left_over"]) == (0, 2)
    night.post("replies/check-in/")
    assert here(night) == ["Ada", "Cy"]
    night.post("replies/check-in/", {"unanswered_too": True})
    assert here(night) == ["Ada", "Cy", "alice"]
    assert "1 table exactly" in browser_of(club.director).get(f"/{night.path}desk/").text
    night.seat()
    assert refusal(ben.post(f"{night.path}replies/", {"coming": True}, 409)) == "too_late"


def test_a_no_takes_back_an_entry(club):
    night, ada = club.night(), club.member("Ada")
    ada.post(f"{night.path}entries/")
    assert names(night.get("replies/")["coming"]) == ["Ada"]
    ada.post(f"{night.path}replies/", {"coming": False})
    assert night.list("entries/") == []


def test_a_yes_brings_back_a_withdrawn_entry_only_if_there_is_room(club, monkeypatch):
    night, ada = club.night(), club.member("Ada")
    entry = ada.post(f"{night.path}entries/")
    Entry.objects.filter(pk=entry["id"]).update(withdrawn_at=timezone.now())
    club.member("Ben").post(f"{night.path}entries/")
    monkeypatch.setattr(entries, "MOST_CLUB_PLAYERS", 1)
    assert refusal(ada.post(f"{night.path}replies/", {"coming": True}, 409)) == "field_full"
    monkeypatch.setattr(entries, "MOST_CLUB_PLAYERS", 2)
    ada.post(f"{night.path}replies/", {"coming": True})
    assert Entry.objects.get(pk=entry["id"]).withdrawn_at is None


def test_withdrawing_takes_back_a_yes(club):
    night, ada = club.night(), club.member("Ada")
    ada.post(f"{night.path}replies/", {"coming": True})
    entry = ada.post(f"{night.path}entries/")
    ada.delete(f"{night.path}entries/{entry['id']}/")
    night.post("replies/check-in/")
    assert (night.get("replies/")["coming"], here(night)) == ([], [])


@pytest.mark.parametrize("query", ["", "?hide_name=true"])
def test_someone_who_leaves_the_club_is_no_longer_expected(club, query):
    night, ada = club.night(), club.member("Ada")
    ada.post(f"{night.path}entries/")
    ada.delete(f"{club.path}members/2/{query}")
    night.post("replies/check-in/")
    assert (night.get("replies/")["visitors"], here(night)) == (0, [])


def test_a_public_club_shows_outsiders_neither_answers_nor_its_venue(clock, alice, bob, stranger):
    club = WeeklyClub(alice, is_public=True)
    night = club.night()
    club.member("Ada").post(f"{night.path}replies/", {"coming": True})
    stranger.get(f"{night.path}replies/", 401)
    for path in (f"{night.path}replies/", f"{club.path}usual-night/"):
        bob.get(path, 403)
    bob.post(f"{night.path}replies/", {"coming": True}, 403)
    for browser in (Browser(), browser_of(bob)):
        for path in ("", club.path, night.path, f"{club.path}nights.ics", f"api/v1/{night.path}"):
            text = browser.get(f"/{path}").text
            assert [word for word in ("Ada", "The Crown", "1 coming") if word in text] == []


def test_a_reminder_comes_once_and_its_link_answers_without_signing_in(club, clock):
    night = club.night()
    sweep()
    assert told("Ada") == []
    clock.set("2031-03-05T10:00-05:00")
    sweep()
    sweep()
    [reminder] = told("Ada")
    assert (reminder.title, "The Crown" in reminder.text) == ("Trumps: Thursday 6 March at 19:30", True)
    yes, browser = reminder.actions[0]["path"], Browser()
    assert browser.get(yes).status_code == 200
    assert night.get("replies/")["coming"] == []
    assert "You are coming" in browser.post(yes, {"coming": "yes"}, follow=True).text
    assert names(night.get("replies/")["coming"]) == ["Ada"]
    key = yes.split("/")[-2]
    member, signature = key.split(".")
    assert browser.get(yes.replace(key, f"{int(member) + 1}.{signature}")).status_code == 404
    club.director.delete(f"{club.path}members/2/")
    assert browser.get(yes).status_code == 404


def test_members_are_asked_again_after_a_move_and_told_of_a_cancellation(club):
    night = club.night()
    club.member("Ada").post(f"{night.path}replies/", {"coming": True})
    club.director.patch(night.path, {"starts_at": "2031-03-07T19:30-05:00"})
    assert night.get("replies/")["coming"] == []
    assert [each.title for each in told("Ada")] == ["Trumps: Friday 7 March at 19:30"]
    night.post("cancel/", {"reason": "Snow"})
    assert [(each.title, each.text) for each in told("Ada")] == [
        ("Trumps: Friday 7 March 2031 is cancelled", "Snow")
    ]


def test_a_merge_keeps_the_duplicates_answer(club):
    night = club.night()
    night.post("replies/", {"coming": True, "number": 2})
    club.director.post(f"{club.path}members/2/merge/", {"into": 3})
    assert names(night.get("replies/")["coming"]) == ["Ben"]


def test_check_in_opens_on_the_day(club, clock):
    night, ada = club.night(), club.member("Ada")
    assert refusal(ada.post(f"{night.path}entries/", {"present": True}, 409)) == "check_in_not_open"
    ada.post(f"{night.path}entries/")
    clock.set("2031-03-05T23:59-05:00")
    ada.post(f"{night.path}entries/check-in/", expect=409)
    assert "check me in" not in browser_of(ada).get(f"/{night.path}").text
    clock.set("2031-03-06T00:01-05:00")
    ada.post(f"{night.path}entries/check-in/")
    assert here(night) == ["Ada"]


def test_an_unclosed_night_leaves_on_now_and_closing_it_sends_the_results(club, clock, alice):
    night = club.night()
    clock.set("2031-03-06T19:00-05:00")
    night.post("replies/check-in/", {"unanswered_too": True})
    [table] = night.seat("Ada Ben Cy")["tables"]
    night.report(table, totals=[-1, 4, -3])
    assert "On now" in browser_of(alice).get("/").text.partition("<h2>On now")[0]
    clock.set("2031-03-07T09:00-05:00")
    sweep()
    sweep()
    assert night.get()["left_open"]
    page = browser_of(alice).get(f"/{club.path}").text
    assert ("<h2>Next night" in page, "Not closed" in page) == (True, True)
    assert [each.title for each in told("alice")] == ["Thursday 6 March 2031 has not been closed"]
    night.post("close/")
    for name in ("alice", "Ada"):
        [results] = told(name)
        assert results.text.startswith("1. Ben\n")
    club.director.delete(f"{club.path}members/3/?hide_name=true")
    assert told("Ada") == []
