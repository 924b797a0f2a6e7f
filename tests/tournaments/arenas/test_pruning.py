import gzip
import json
from datetime import timedelta

import pytest
from django.core.management import CommandError, call_command
from django.db.models import F

from bots.review.services import analysis
from bots.workshop.models.log import Call
from bots.workshop.services import log
from games.play.models.match import Match
from games.play.models.round import Round
from games.rules.verify import verify
from tests.support.api import HOUSE, error_of
from tests.support.arenas import arena, id_of, matches_of


@pytest.fixture
def old_arena(alice, work, settings):
    settings.MEASURE_LUCK = False
    path = arena(alice, "house-random")
    work()
    analysis.finish(analysis.LUCK, Match.objects.values("pk"))
    return path


def age_everything():
    Match.objects.update(ended_at=F("ended_at") - timedelta(days=40))


def test_records_go_to_the_file_and_every_figure_stays(alice, old_arena, tmp_path):
    age_everything()
    matches, player = matches_of(alice, old_arena), alice.get("bots/house-random/")["player_id"]
    records = {each["id"]: alice.get(f"matches/{each['id']}/record/") for each in matches}
    figures = [f"{old_arena}standings/", f"players/{player}/statistics/", "matches/"]
    before = [alice.get(path) for path in figures]
    call_command("prune", tmp_path / "old.jsonl.gz", older_than=30)
    call_command("rebuild")

    written = [
        json.loads(line) for line in gzip.decompress((tmp_path / "old.jsonl.gz").read_bytes()).splitlines()
    ]
    assert {record["match"]: record for record in written} == records
    assert all(verify(record).is_over for record in written)
    assert [alice.get(path) for path in figures] == before
    assert not Round.objects.exclude(moves=[], hands__isnull=True).exists()
    path = f"matches/{matches[0]['id']}/"
    assert [error_of(alice.get(path + view, expect=410))["code"] for view in ("record/", "spectate/")] == [
        "pruned"
    ] * 2
    assert b"".join(alice.http.get("/api/v1/matches/records/").streaming_content) == b""
    assert b"only its result is kept" in alice.http.get(f"/{path}").content
    assert alice.http.get(f"/{path}replay/?round=1").url == f"/{path}"
    assert error_of(alice.get(f"{path}review/", expect=410))["code"] == "pruned"


def test_recent_friendly_hidden_and_owed_matches_are_spared(alice, old_arena, work, tmp_path):
    owed, pruned = Match.objects.all()
    alice.post("matches/", {"seats": ["house-random", *HOUSE], "rules": {"rounds": 1}})
    arena(alice, "house-random", results_hidden=True, sittings=1)
    work()
    age_everything()
    recent = arena(alice, "house-random", sittings=1)
    work()
    analysis.finish(analysis.LUCK, Match.objects.values("pk"))
    analysis.add(analysis.LUCK, [owed.pk])
    assert Match.objects.filter(status="finished", table_match__tournament=id_of(recent)).exists()
    call_command("prune", tmp_path / "old.jsonl.gz", older_than=30)
    assert list(Match.objects.exclude(pruned_at=None)) == [pruned]


def test_a_contests_failed_calls_outlast_every_kind_of_pruning_for_a_year(
    alice, bob, mock_bots, work, settings, monkeypatch, tmp_path
):
    settings.MEASURE_LUCK = False
    bob.post("bots/", {"name": "hook", "url": mock_bots.url("crashes")})
    for reads in (True, True, False):
        path = arena(alice, start=False, sittings=1, directors_read_submissions=reads)
        bob.post(f"{path}entries/", {"player": "hook"})
        alice.post(f"{path}start/")
        work()
    analysis.finish(analysis.LUCK, Match.objects.values("pk"))

    def kept():
        failed = Call.objects.exclude(verdict="ok")
        return [failed.filter(match=match).count() for match in Match.objects.order_by("ended_at")]

    monkeypatch.setattr(log, "CALLS_KEPT", 2)
    log.prune()
    assert kept() == [2, 2, 2]
    bob.delete("bots/hook/")
    assert kept() == [2, 2, 0]
    age_everything()
    Call.objects.update(created_at=F("created_at") - timedelta(days=40))
    log.prune()
    call_command("prune", tmp_path / "old.jsonl.gz", older_than=30)
    assert (Match.objects.filter(pruned_at=None).count(), len(alice.list("bots/hook/calls/"))) == (0, 4)
    monkeypatch.setattr(log, "EVIDENCE_KEPT", 3)
    log.prune()
    assert Call.objects.count() == 3
    Call.objects.update(created_at=F("created_at") - timedelta(days=330))
    log.prune()
    assert not Call.objects.exists()


def test_nothing_is_pruned_unless_its_record_was_written(old_arena, tmp_path):
    age_everything()
    (tmp_path / "taken.gz").touch()
    for name, words in {"taken.gz": "exists", "missing/new.gz": "Cannot write"}.items():
        with pytest.raises(CommandError, match=words):
            call_command("prune", tmp_path / name, older_than=30)
    call_command("prune", tmp_path / "new.gz", older_than=30, dry_run=True)
    assert not Match.objects.exclude(pruned_at=None).exists()
