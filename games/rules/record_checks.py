"""Checks on the parts of an untrusted record. Each raises RecordError."""

import re
from typing import Any

from games.rules import dealing
from games.rules.cards import SEATS
from games.rules.errors import RecordError, quote
from games.rules.record import Record
from games.rules.scorecard import RoundResult


def required(document: dict[str, Any], name: str, kind: type, where: str) -> Any:
    if not isinstance(document.get(name), kind):
        raise RecordError(f'{where} needs "{name}", as a JSON {"list" if kind is list else "object"}.')
    return document[name]


def expect(written: object, right: object, what: str) -> None:
    if written != right:
        raise RecordError(f"{what} should be {quote(right, 70)}, but the record says {quote(written, 70)}.")


def checked_first_dealer(rounds: list[Any]) -> int:
    if not rounds or not all(isinstance(each, dict) for each in rounds):
        raise RecordError("The record needs one round or more, each a JSON object.")
    dealer = rounds[0].get("dealer")
    if type(dealer) is not int or dealer not in SEATS:
        raise RecordError(f"Round 1: the dealer must be seat 0, 1 or 2, not {quote(dealer)}.")
    return dealer


def checked_seed(record: Record) -> str:
    seed = record.get("seed")
    if not isinstance(seed, str) or not re.fullmatch(r"[0-9a-fA-F]{64}", seed):
        raise RecordError("The seed must be 64 hexadecimal digits; the deals cannot be checked without it.")
    if "seed_hash" in record:
        expect(record["seed_hash"], dealing.seed_hash(seed), "The seed's hash")
    return seed


def check_deal(written: dict[str, Any], deal: dealing.Deal, where: str) -> None:
    hands = required(written, "hands", list, where)
    if len(hands) != len(SEATS):
        raise RecordError(f"{where}: there must be three hands.")
    for seat in SEATS:
        if hands[seat] != deal.hands[seat]:
            raise RecordError(f"{where}: seat {seat}'s hand is not the one that the seed deals.")
    if written.get("kitty") != deal.kitty:
        raise RecordError(f"{where}: the kitty is not the one that the seed deals.")


def check_result(written: dict[str, Any], result: RoundResult, where: str) -> None:
    expect(written.get("trump", result.trump), result.trump, f"{where}: trumps")
    expect(written.get("targets", result.targets), result.targets, f"{where}: the targets")
    expect(written.get("tricks_won"), result.tricks_won, f"{where}: the tricks won")
    expect(written.get("scores"), result.scores, f"{where}: the scores")
