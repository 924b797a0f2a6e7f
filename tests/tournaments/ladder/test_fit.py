import pytest
from django.utils import timezone

from tests.support.arenas import arena
from tournaments.ladder.models import LadderFit
from tournaments.ladder.queries import fitting


@pytest.fixture
def played(alice, mock_bots, work, settings):
    settings.MEASURE_LUCK = False
    alice.post("bots/", {"name": "ada", "url": mock_bots.url()})
    arena(alice, "ada")
    work()
    LadderFit.objects.update(due_at=timezone.now())
    work()


def test_a_large_ladder_is_read_from_the_workers_fit_which_follows_changes(alice, played, work, monkeypatch):
    routes = ["ladder/", "ladder/?by=version", f"players/{alice.get('bots/ada/')['player_id']}/ratings/"]
    stored = [alice.get(route) for route in routes]
    LadderFit.objects.all().delete()
    assert [alice.get(route) for route in routes] == stored

    monkeypatch.setattr(fitting, "QUICK_TO_FIT", 0)
    assert alice.list("ladder/") == []
    work()
    assert [alice.get(route) for route in routes] == stored

    alice.delete("bots/ada/")
    assert "ada" not in [row["player"] for row in alice.list("ladder/")]
    LadderFit.objects.update(due_at=timezone.now())
    work()
    assert [row["rank"] for row in alice.list("ladder/")] == [1, 2]


def test_the_top_or_one_bot_can_be_asked_for(alice, played):
    rows = alice.list("ladder/")
    assert alice.list(f"ladder/?player={rows[1]['player_id']}") == [rows[1]]
    assert alice.list("ladder/?top=2") == sorted(rows, key=lambda row: row["provisional"])[:2]
