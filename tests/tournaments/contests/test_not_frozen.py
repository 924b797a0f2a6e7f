"""Directors are told of a contest's entries whose code ran out of the server's reach."""

import pytest

from tests.support.arenas import arena, id_of, rows
from tests.support.contests import in_hours
from tests.tournaments.contests.test_submissions import enter, sheet


def desk(director, path):
    return director.http.get(f"/tournaments/{id_of(path)}/desk/").content.decode()


def warned(director, path):
    marks = sheet(director.http.get(f"/api/v1/{path}standings/?format=csv").content, "player")
    return [handle for handle, row in marks.items() if row["warning"].startswith("Not frozen")]


@pytest.fixture
def with_webhook(alice, bob, mock_bots, settings):
    settings.MEASURE_LUCK = False
    bob.post("bots/", {"name": "hook", "url": mock_bots.url()})
    bob.post("bots/hook/checks/")
    alice.http.force_login(alice.player.user)

    def make(**terms):
        path = arena(alice, "house-random", start=False, sittings=1, **terms)
        bob.post(f"{path}entries/", {"player": "hook"})
        return path

    return make


@pytest.mark.parametrize("term", ["results_hidden", "entries_close_at"])
def test_the_desk_and_the_marks_say_that_a_webhook_was_not_frozen(alice, work, with_webhook, term):
    path = with_webhook(**{term: True if term == "results_hidden" else in_hours(1)})
    assert desk(alice, path).count("Not frozen") == 1
    alice.post(f"{path}start/")
    work()
    if term == "results_hidden":
        alice.post(f"{path}publish/")
    assert desk(alice, path).count("Not frozen") == 1
    assert warned(alice, path) == ["hook"]
    assert rows(alice, path)["hook"]["sittings"] == 1


def test_a_polling_bot_is_flagged_too(alice, bob):
    bob.post("bots/", {"name": "poll"})
    path = arena(alice, start=False, results_hidden=True)
    bob.post(f"{path}entries/", {"player": "poll"})
    alice.http.force_login(alice.player.user)
    assert desk(alice, path).count("Not frozen") == 1


@pytest.mark.usefixtures("python_runner")
def test_an_uploaded_bot_is_not_flagged(alice, bob, work, with_webhook):
    path = with_webhook(entries_close_at=in_hours(1))
    enter(bob, path, "ada")
    work()
    alice.post(f"{path}start/")
    work()
    assert rows(alice, path)["ada"]["sittings"] == 1
    assert (desk(alice, path).count("Not frozen"), warned(alice, path)) == (1, ["hook"])


def test_an_ordinary_arena_flags_nothing(alice, work, with_webhook):
    path = with_webhook()
    alice.post(f"{path}start/")
    work()
    assert rows(alice, path)["hook"]["sittings"] == 1
    assert ("Not frozen" in desk(alice, path), warned(alice, path)) == (False, [])
