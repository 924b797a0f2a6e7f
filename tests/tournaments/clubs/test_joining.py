"""Joining a club by a link."""

import csv
import io

import pytest
from django.core.management import call_command
from django.test import Client as Browser
from django.utils import timezone

from games.accounts.models import Player
from tests.support.api import Client, account, error_of
from tests.support.contests import in_hours
from tournaments.clubs.models.joining import JoiningLink

PASSWORD = "a long sample password"
ROSTER = "Name,Number,E-mail\nAda Sample,11,ada@example.org\n=Ben Sample,12,ben@example.org\n"


@pytest.fixture
def club(alice):
    return f"clubs/{alice.post('clubs/', {'name': 'Class'})['id']}/"


def sign_up(link, handle, expect=201, **more):
    reply = Client().post(
        "joins/", {"link": link["url"], "handle": handle, "password": PASSWORD, **more}, expect
    )
    return reply if expect == 201 else error_of(reply)["code"]


def load(director, club, text, expect=200):
    reply = director.http.post(f"/api/v1/{club}joining-links/roster/", text, content_type="text/csv")
    assert reply.status_code == expect, reply.content
    return reply.json()["results"] if expect == 200 else error_of(reply.json())


def members_of(director, club):
    return [
        (each["number"], each["player"], each["name"], each["email"])
        for each in director.list(f"{club}members/")
    ]


@pytest.mark.slow
def test_a_class_of_sixty_joins_from_one_address(alice, club):
    link = alice.post(f"{club}joining-links/")
    joined = [sign_up(link, f"student{number}", email="s@example.org") for number in range(60)]
    assert [each["number"] for each in joined] == list(range(1, 61))
    assert Client(joined[-1]["token"]).get("me/")["handle"] == "student59"
    assert alice.list(f"{club}joining-links/") == [link | {"uses": 60}]


def test_only_a_new_member_takes_a_use(alice, bob, club):
    link = alice.post(f"{club}joining-links/", {"max_uses": 2})
    assert sign_up(link, "bob", 400) == "handle_taken"
    assert sign_up(link, "cy", 400, password="short") == "weak_password"
    bob.post("joins/", {"link": link["url"]}, expect=201)
    bob.post("joins/", {"link": link["url"]}, expect=200)
    sign_up(link, "cy")
    assert sign_up(link, "di", 400) == "link_used"
    assert not Player.objects.with_handle("di").exists()


def test_a_link_expires_and_can_be_revoked(alice, club):
    expiring, revoked, swept = (
        alice.post(f"{club}joining-links/", {"expires_at": in_hours(1)}) for _ in range(3)
    )
    JoiningLink.objects.filter(pk=expiring["id"]).update(expires_at=timezone.now())
    alice.delete(f"{club}joining-links/{revoked['id']}/")
    assert [sign_up(link, "cy", 400) for link in (expiring, revoked)] == ["link_expired", "link_revoked"]
    alice.post(f"{club}joining-links/revoke-all/")
    assert sign_up(swept, "cy", 400) == "link_revoked"
    assert sign_up({"url": "wrong"}, "cy", 400) == "unknown_link"
    alice.post(f"{club}joining-links/", {"expires_at": in_hours(24 * 200)}, expect=400)


def test_a_banned_directors_link_opens_no_more_accounts(alice, club):
    link = alice.post(f"{club}joining-links/")
    call_command("ban", "alice")
    assert sign_up(link, "cy", 400) == "link_revoked"


def test_a_director_has_one_quota_over_all_clubs_and_revoking_does_not_renew_the_accounts(
    alice, club, settings
):
    settings.THROTTLES = settings.THROTTLES | {"accounts opened by one director's links": (1, 60)}
    other = f"clubs/{alice.post('clubs/', {'name': 'Another'})['id']}/"
    link = alice.post(f"{club}joining-links/", {"max_uses": 499})
    assert load(alice, other, ROSTER, 409)["code"] == "quota_reached"
    assert members_of(alice, other) == []
    sign_up(link, "cy")
    alice.post(f"{club}joining-links/revoke-all/")
    assert sign_up(load(alice, other, ROSTER)[0], "di", 429) == "throttled"


def test_where_sign_up_is_closed_only_an_approved_club_opens_accounts(alice, bob, club, settings):
    settings.SIGN_UP_OPEN = False
    link = alice.post(f"{club}joining-links/")
    assert sign_up(link, "cy", 403) == "sign_up_closed"
    bob.post("joins/", {"link": link["url"]}, expect=201)
    alice.put(f"{club}approval/", expect=403)
    assert account("root", admin=True).put(f"{club}approval/")["approved"]
    sign_up(link, "cy")


def test_each_row_of_a_roster_gets_a_link_that_works_once(alice, club):
    ada, ben = load(alice, club, ROSTER)
    sign_up(ada, "ada", name="Team Trumps")
    assert sign_up(ada, "thief", 400) == "link_used"
    again, cy = load(alice, club, ROSTER + "Cy Sample,,cy@example.org\n")
    assert (again, cy["number"]) == (ben, 13)
    assert members_of(alice, club)[0] == (11, "ada", "Team Trumps", "ada@example.org")
    sheet = alice.http.get(f"/api/v1/{club}joining-links/roster/?format=csv").content.decode("utf-8-sig")
    listed = [(row["name"], row["url"]) for row in csv.DictReader(io.StringIO(sheet))]
    assert listed == [("'=Ben Sample", ben["url"]), ("Cy Sample", cy["url"])]


def test_a_roster_is_previewed_with_its_questions_and_read_as_the_director_chooses(alice, club):
    def send(text, query):
        return alice.http.post(
            f"/api/v1/{club}joining-links/roster/?{query}", text, content_type="text/csv"
        ).json()

    text = "Name,Tutor\nAda Sample,Cy Sample\nBen Sample?,Di Sample\n"
    assert error_of(send(text, "dry_run=true"))["code"] == "garbled_name"
    preview = send(text, "dry_run=true&keep=3")
    assert [(each["row"], each["new"]) for each in preview["people"]] == [(2, True), (3, True)]
    assert (preview["changed"], preview["results"], members_of(alice, club)) == (True, [], [])
    chosen = "columns=A:ignore,B:name&leave_out=3"
    assert [link["name"] for link in send(text, chosen)["results"]] == ["Cy Sample"]
    assert not send(text, chosen)["changed"]
    refusal = send("Name,Number\nDi Sample,1\n", "columns=B:number")
    assert (error_of(refusal)["code"], refusal["reading"]["header_row"]) == ("number_taken", 1)


def test_a_roster_that_contradicts_the_club_changes_nothing(alice, club):
    load(alice, club, ROSTER)
    refusal = load(alice, club, "Name,Number\nCy Sample,13\nDi Sample,11\n", 400)
    assert (refusal["row"], "Number 11 is Ada Sample" in refusal["detail"]) == (3, True)
    assert len(members_of(alice, club)) == 2


def test_a_member_takes_the_rosters_number_but_a_team_takes_only_one_row(alice, bob, club):
    bob.post("joins/", {"link": alice.post(f"{club}joining-links/")["url"]})
    ada, ben = load(alice, club, ROSTER)
    bob.post("joins/", {"link": ada["url"]}, expect=201)
    assert error_of(bob.post("joins/", {"link": ben["url"]}, expect=409))["code"] == "already_member"
    assert [row[:2] for row in members_of(alice, club)] == [(11, "bob"), (12, None)]


def test_the_page_spends_nothing_until_its_form_is_sent(alice, club):
    link, browser = alice.post(f"{club}joining-links/", {"max_uses": 1}), Browser()
    assert b"Join Class" in browser.get(link["url"]).content
    assert browser.post(link["url"], {"handle": "cy", "password": PASSWORD, "name": "Cy"}).url == f"/{club}"
    assert browser.get(link["url"]).url == f"/{club}"
    assert Browser().get(link["url"]).status_code == 410


def test_a_link_outlives_the_sites_key_which_alone_can_show_it(alice, club, settings):
    link = alice.post(f"{club}joining-links/")
    assert link["url"].split("/")[-2] not in str(list(JoiningLink.objects.values()))
    settings.SECRET_KEY = "another key altogether"
    assert alice.list(f"{club}joining-links/")[0]["url"] is None
    sign_up(link, "cy")
