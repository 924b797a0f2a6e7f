import pytest

from bots.workshop.services.bots import house_player
from games.play.models.match import Match
from games.rules.ruleset import resolve
from tests.support import api
from tests.support.arenas import arena, id_of, night
from tournaments.events.models.schedule import Schedule
from tournaments.events.models.season import Season
from tournaments.events.models.tournament import Tournament
from tournaments.events.services import lifecycle

ADMIN = "/admin/tournaments/"
FORM = {"name": "Cup", "planned_sittings": 6, "visibility": "public", "ranking": "points"}


@pytest.fixture
def admin(db, client):
    client.force_login(api.account("root", admin=True).player.user)
    return client


def act(admin, model, action, **answers):
    chosen = {"action": action, "_selected_action": list(model.objects.values_list("pk", flat=True))}
    return admin.post(f"{ADMIN}{model._meta.model_name}/", chosen | answers, follow=True).text


def test_an_admin_sets_a_contests_options(admin):
    options = {"deals": "duplicate", "entry": "directors", "think_ms": 50, "results_hidden": True}
    form = FORM | {"kind": "arena", **options}
    assert "multiple of" in admin.post(f"{ADMIN}tournament/add/", form | {"planned_sittings": 4}).text
    assert admin.post(f"{ADMIN}tournament/add/", form).status_code == 302
    assert Tournament.objects.values(*options).get() == options


def test_an_admin_creates_starts_pauses_and_cancels(admin):
    form = FORM | {"kind": "arena", "bots": [house_player("house-random").pk], "rules": '{"rounds": 4}'}
    assert admin.get(f"{ADMIN}tournament/add/").status_code == 200
    assert "multiple of three rounds" in admin.post(f"{ADMIN}tournament/add/", form).text
    assert not Tournament.objects.exists()
    assert admin.post(f"{ADMIN}tournament/add/", form | {"rules": '{"rounds": 3}'}).status_code == 302
    for action, status, queued in [("start", "running", 6), ("pause", "paused", 0), ("resume", "running", 6)]:
        act(admin, Tournament, action)
        assert (Tournament.objects.get().status, Match.objects.filter(queued=True).count()) == (
            status,
            queued,
        )
    assert "only one that is open" in act(admin, Tournament, "start")
    assert "cannot be undone" in act(admin, Tournament, "cancel")
    assert Tournament.objects.get().status == "running"
    act(admin, Tournament, "cancel", apply="yes")
    lifecycle.advance(Tournament.objects.get().pk)
    assert Tournament.objects.get().status == "cancelled"
    assert "0 of 6" in admin.get(f"{ADMIN}tournament/").text


def test_changing_the_preset_changes_the_rules(admin, alice):
    path = arena(alice, start=False, rules={"rounds": 6})
    page = f"{ADMIN}tournament/{id_of(path)}/change/"
    form = {field.name: field.value() for field in admin.get(page).context["adminform"].form if field.value()}
    assert admin.post(page, form | {"rules": form["rules"].replace("standard", "classic")}).status_code == 302
    assert Tournament.objects.get().rules == resolve({"preset": "classic", "rounds": 6})


def test_a_running_arena_can_be_renamed_but_not_lengthened(admin, alice):
    page = f"{ADMIN}tournament/{id_of(arena(alice, 'house-random'))}/change/"
    form = {field.name: field.value() for field in admin.get(page).context["adminform"].form if field.value()}
    assert "can no longer change" in admin.post(page, form | {"planned_sittings": 9}).text
    assert admin.post(page, form | {"name": "Final"}).status_code == 302
    assert Tournament.objects.values_list("name", "planned_sittings").get() == ("Final", 2)


def test_standings_are_shown_with_names_as_text(admin, alice):
    refused = admin.post(f"{ADMIN}season/add/", FORM | {"minimum_attendance": 10**6, "best_of": 0})
    assert set(refused.context["adminform"].form.errors) == {"minimum_attendance", "best_of"}
    assert admin.post(f"{ADMIN}season/add/", FORM | {"minimum_attendance": 0}).status_code == 302
    Season.objects.update(created_by=alice.player)
    season = Season.objects.get().pk
    path = night(alice, [{"<b>Ann</b>": 41, "Bea": -20, "Cy": -21}], season=season)
    for page in (f"tournament/{id_of(path)}", f"season/{season}"):
        assert (
            "<td>1</td><td>&lt;b&gt;Ann&lt;/b&gt;</td><td>1</td><td>9</td><td>41</td>"
            in admin.get(f"{ADMIN}{page}/change/").text
        )


def test_matches_are_listed_by_tournament(admin, alice):
    first, _ = arena(alice, "house-random"), arena(alice, "house-random")
    for chosen, count in [(id_of(first), 2), ("x", 0)]:
        assert admin.get(f"/admin/games/match/?tournament={chosen}").context["cl"].result_count == count


def test_an_admin_makes_a_schedule_and_switches_it_off(admin):
    form = FORM | {"cron": "0 * * * *", "time_zone": "UTC", "bots": [house_player("house-random").pk]}
    assert "five fields" in admin.post(f"{ADMIN}schedule/add/", form | {"cron": "hourly"}).text
    assert "house-heuristic" in admin.post(f"{ADMIN}schedule/add/", form | {"_continue": 1}, follow=True).text
    assert (Schedule.objects.get().active, Schedule.objects.get().entrants.count()) == (True, 2)
    act(admin, Schedule, "switch_off")
    assert not Schedule.objects.get().active
