import io
import re

import pytest

from tests.support import api
from tests.support.night import Night
from tournaments.clubs.models.club import Club, Member
from tournaments.events.models.entry import Entry
from tournaments.events.models.result import Penalty, Result
from tournaments.events.models.sitting import Sitting, Table
from tournaments.events.models.tournament import Tournament


@pytest.fixture
def act(client, db):
    """Runs an action on one row as the operator's browser would, and returns the page that follows."""
    client.force_login(api.account("root", admin=True).player.user)

    def act(subject, action, **answers):
        url = f"/admin/tournaments/{subject._meta.model_name}/"
        chosen = {"action": action, "_selected_action": subject.pk}
        page = client.post(url, {**chosen, "index": 0}, follow=True).text
        if 'name="apply"' in page:
            hidden = dict(re.findall(r'type="hidden" name="(\w+)" value="([^"]*)"', page))
            page = client.post(url, {**hidden, **answers, "apply": "yes"}, follow=True).text
        return page

    return act


def entry(name):
    return Entry.objects.get(player__name=name)


@pytest.mark.slow
def test_a_night_through_the_admin(alice, act, client):
    night = Night(alice, rules={"rounds": 2})
    tournament = Tournament.objects.get()
    assert "Row 3" in act(tournament, "load_roster", file=io.BytesIO(b"name,no\nAda,1\nBen,x"))
    bare = b"Ada\nBen\nCy"
    assert "header_row=0" in act(tournament, "load_roster", file=io.BytesIO(bare))
    assert "would add entries: 3" in act(
        tournament, "load_roster", file=io.BytesIO(bare), dry_run="on", choices="header_row=0"
    )
    assert "would add entries: 2" in act(
        tournament, "load_roster", file=io.BytesIO(b"name\nA\nB"), dry_run="on"
    )
    act(tournament, "load_roster", file=io.BytesIO(b"name\nAda\nBen\nCy\nDi"))
    act(tournament, "enter_person", name="<b>Eve</b>")
    for name in ("Ada", "Ben", "Cy", "Di"):
        act(entry(name), "check_in")
    act(entry("Di"), "check_out")
    act(tournament, "draft_sitting", method="swiss")
    act(Sitting.objects.get(), "swap", first=entry("Ada").pk, second=entry("Ben").pk)
    act(Sitting.objects.get(), "publish")
    act(entry("Cy"), "substitute", number=5)
    assert "Still unreported" in act(tournament, "close")

    table = Table.objects.get()
    first, second, third = (place.entry for place in table.places.all())
    refused = act(table, "enter_scores", match=1, rounds="10 2 5")
    assert ("The tricks total 17" in refused, "10 2 5" in refused, "<b>Eve" in refused) == (True, True, False)
    act(table, "enter_scores", match=1, rounds="10 2 4 H\n3 8 5")
    act(table, "enter_scores", match=1, totals="4 −3 -1", reason="Recount")
    act(first, "revoke", harmed=second.pk)
    act(third, "penalise", points=-9, reason="Late")
    act(Penalty.objects.last(), "cancel", reason="Excused")
    act(tournament, "close")
    assert [night.standings()[each.player.name] for each in (first, second, third)] == [3, -2, -1]
    assert night.get()["status"] == "finished"

    for model in (Club, Member, Entry, Sitting, Table, Result, Penalty):
        for path in ("?q=a", f"{model.objects.last().pk}/change/"):
            page = client.get(f"/admin/tournaments/{model._meta.model_name}/{path}")
            assert (page.status_code, "<b>Eve" in page.text) == (200, False)


def test_members_through_the_admin(alice, act, client):
    client.post("/admin/tournaments/club/add/", {"name": "Trumps", "directors": alice.player.pk})
    club = alice.list("clubs/?mine=true")[0]["id"]
    for name in ("Ada", "Addie"):
        act(Club.objects.get(), "add_member", name=name, email=f"{name}@example.org")
    ada, addie = Member.objects.all()
    assert "example.org" not in client.get(f"/admin/tournaments/member/{ada.pk}/change/").text
    link = api.Client(re.search(r"/link/([\w-]+)/", act(ada, "issue_link"))[1])
    act(ada, "change_member", name="Ada L")
    assert link.get("me/")["name"] == "Ada L"
    act(ada, "revoke_link")
    link.get("me/", 401)
    act(addie, "merge", into=ada.pk)
    assert [each["email"] for each in alice.list(f"clubs/{club}/members/")] == ["Ada@example.org"]
