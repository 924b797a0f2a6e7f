"""Replaying a record from the visitor's own disk. It is cached for a day, and never stored as a match."""

import json
import secrets
import zlib
from http import HTTPStatus
from itertools import islice
from typing import IO, Any

from django import forms
from django.core.cache import cache
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache

from bots.kinds.answers import storable
from bots.review.pages.replay import replay_context
from games.accounts.authentication import viewer
from games.accounts.models import NAME_LENGTH
from games.accounts.pages.sessions import shows_and_takes_a_form
from games.accounts.services import limits
from games.rules.cards import SEATS
from games.rules.errors import RecordError
from games.rules.record import Record, record_of
from games.rules.replay import positions
from games.rules.verify import verify
from games.web.pages import page
from games.web.refusals import RefusalError
from sgtmajor.kit.records import documents

_HELD_SECONDS = 24 * 3600


class RecordForm(forms.Form):
    file = forms.FileField(label="Record file")
    number = forms.IntegerField(
        label="Which match in it", min_value=1, max_value=10**6, initial=1, required=False
    )

    def clean(self) -> dict[str, Any] | None:
        if not self.errors:
            try:
                self.record = _read(self.cleaned_data["file"], self.cleaned_data["number"] or 1)
            except RecordError as error:
                self.add_error("file", str(error))
        return self.cleaned_data


@never_cache
@shows_and_takes_a_form
def open_record(request: HttpRequest) -> HttpResponse:
    if request.method != "POST":
        problem = "That record is no longer held. Open its file again." if "gone" in request.GET else ""
        return _show_form(request, RecordForm(), HTTPStatus.OK, problem)
    try:
        limits.spend("opened records", viewer(request) or limits.client_address(request))
    except RefusalError as refusal:
        return _show_form(request, RecordForm(), refusal.status, refusal.detail)
    form = RecordForm(request.POST, request.FILES)
    if not form.is_valid():
        return _show_form(request, form, HTTPStatus.BAD_REQUEST)
    key = secrets.token_hex(16)
    cache.set(f"record:{key}", zlib.compress(json.dumps(form.record).encode()), _HELD_SECONDS)
    return redirect("local-replay", key)


@page
def local_replay(request: HttpRequest, key: str) -> HttpResponse:
    if not (packed := len(key) == 32 and cache.get(f"record:{key}")):
        return redirect(reverse("open-record") + "?gone")
    record = json.loads(zlib.decompress(packed))
    return render(request, "site/local_replay.html", replay_context(request, record, record["players"]))


def _show_form(request: HttpRequest, form: RecordForm, status: int, problem: str = "") -> HttpResponse:
    return render(request, "site/open_record.html", {"form": form, "problem": problem}, status=status)


def _read(file: IO[bytes], number: int) -> Record:
    """Return the file's record with this number, rebuilt by the referee so that nothing else is kept."""
    count, record = 0, None
    try:
        for count, record in enumerate(islice(documents(file.read()), number), start=1):  # noqa: B007
            if not isinstance(record, dict):
                break
    except (ValueError, RecursionError) as error:
        raise RecordError("The file is not JSON, so it is not a record.") from error
    if count < number and isinstance(record, dict | None):
        raise RecordError(
            f"The file holds {count} match{'' if count == 1 else 'es'}, so it has no number {number}."
        )
    rules = verify(record).rules
    assert isinstance(record, dict)
    if record.get("seed") is None:
        raise RecordError("That match was scored on paper, so it has no cards to replay.")
    *_, end = positions(record, rules)
    return record_of(end.game, [_name(record.get("players"), seat) for seat in SEATS], record["seed"])


def _name(players: object, seat: int) -> str:
    given = players if isinstance(players, list) and len(players) == len(SEATS) else [None] * len(SEATS)
    if not isinstance(name := given[seat], str) or not name.strip():
        return f"Seat {seat + 1}"
    return storable(name, NAME_LENGTH) + (
        f" ({given[:seat].count(name) + 1})" if given.count(name) > 1 else ""
    )
