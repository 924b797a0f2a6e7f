"""After joining by a link: a forgotten password, and a student who is on the roster as well."""

import pytest
from django.core import mail
from django.test import Client as Browser

from tests.support.api import account, error_of
from tests.tournaments.clubs.test_joining import PASSWORD, ROSTER, load, members_of, sign_up


@pytest.fixture
def club(alice, settings):
    settings.SENDS_EMAIL = True
    return f"clubs/{alice.post('clubs/', {'name': 'Class'})['id']}/"


def resets_for(who, work):
    mail.outbox.clear()
    Browser().post("/password/", {"who": who})
    work()
    return [address for message in mail.outbox for address in message.to]


def test_a_reset_goes_to_the_address_typed_on_joining_and_never_to_a_directors(alice, club, work):
    number = sign_up(alice.post(f"{club}joining-links/"), "cy", email="cy@example.org")["number"]
    alice.patch(f"{club}members/{number}/", {"email": "director@example.org"})
    assert resets_for("cy", work) == ["cy@example.org"]
    assert resets_for("director@example.org", work) == []

    ada, ben = load(alice, club, ROSTER)
    Browser().post(ada["url"], {"handle": "ada", "password": PASSWORD, "email": "own@example.org"})
    sign_up(ben, "ben")
    assert (resets_for("ada", work), resets_for("ben", work)) == (["own@example.org"], [])
    assert alice.get(f"{club}members/11/")["email"] == "ada@example.org"


def test_an_account_that_joins_needs_its_password_to_choose_where_resets_go(alice, club, work):
    di = account("di", password=PASSWORD)
    body = {"link": alice.post(f"{club}joining-links/")["url"], "email": "di@example.org"}
    di.post("joins/", body | {"current_password": "wrong"}, 400)
    di.post("joins/", body, 201)
    assert resets_for("di", work) == []
    di.post("joins/", body | {"current_password": PASSWORD}, 200)
    assert resets_for("di", work) == ["di@example.org"]


@pytest.mark.parametrize(
    ("typed", "same_email"),
    [({"name": "Team Red", "email": "ADA@example.org"}, True), ({"name": "sample, ada"}, False)],
)
def test_a_student_who_used_the_open_link_is_matched_and_merged(alice, bob, club, typed, same_email):
    route = f"{club}joining-links/duplicates/"
    own_link, _ = load(alice, club, ROSTER)
    link = alice.post(f"{club}joining-links/")
    number, other = sign_up(link, "ada", **typed)["number"], sign_up(link, "zed", name="Zed Other")["number"]
    [pair] = alice.list(route)
    assert (pair["account"]["number"], pair["row"]["number"], pair["same_email"]) == (number, 11, same_email)

    bob.post(route, {"account": number, "row": 11}, 404)
    assert error_of(alice.post(route, {"account": 12, "row": 11}, 400))["attr"] == "account"
    assert error_of(alice.post(route, {"account": number, "row": other}, 400))["attr"] == "row"
    alice.post(route, {"account": number, "row": 11}, 200)
    merged = members_of(alice, club)
    assert (len(merged), alice.list(route)) == (3, [])
    assert (11, "ada", typed["name"], "ada@example.org") in merged
    assert sign_up(own_link, "late", 400) == "link_used"
    load(alice, club, "Name,Number\nAda Sample,11\n")
    assert members_of(alice, club) == merged
