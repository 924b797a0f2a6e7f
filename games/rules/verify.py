"""Replay a record through the referee, and say where it first goes wrong."""

from typing import Any

from games.rules.cards import SEATS
from games.rules.errors import RecordError, RefereeError, quote
from games.rules.paper import Outcome, PaperError, PaperMatch, PaperRound, targets_held, work_out
from games.rules.record import FORMAT
from games.rules.record_checks import check_result, checked_first_dealer, expect, required
from games.rules.replay import positions
from games.rules.ruleset import Rules, resolve
from games.rules.scorecard import Scorecard


def verify(record: object) -> Scorecard:
    """Check deals, moves, scores and winners. A paper match has no cards, so only its scoring is checked."""
    if not isinstance(record, dict):
        raise RecordError("A record is a JSON object.")
    if record.get("format") != FORMAT:
        raise RecordError(f"The format is {quote(record.get('format'))}; this version reads format {FORMAT}.")
    try:
        rules = resolve(required(record, "rules", dict, "The record"))
    except RefereeError as error:
        raise RecordError(f"Rules: {error}") from error
    rounds = required(record, "rounds", list, "The record")
    if not rounds and record.get("seed") is None:
        outcome = _check_totals(rules, required(record, "totals", list, "The record"))
    else:
        outcome = _check_rounds(rules, record, rounds)
    expect(record.get("totals"), outcome.totals, "The totals")
    expect(record.get("winners"), outcome.winners, "The winners")
    return outcome.card


def _check_totals(rules: Rules, totals: list[Any]) -> Outcome:
    """Check a paper match for which only the totals were kept."""
    if not all(type(total) is int for total in totals):
        raise RecordError("The totals must be whole numbers.")
    try:
        return work_out(PaperMatch(totals=totals), rules)
    except PaperError as error:
        raise RecordError(str(error)) from error


def _check_rounds(rules: Rules, record: dict[str, Any], rounds: list[Any]) -> Outcome:
    dealer = checked_first_dealer(rounds)
    if record.get("seed") is None and not any(each.get("hands") or each.get("moves") for each in rounds):
        return _rescore(rules, dealer, rounds)
    *_, end = positions(record, rules)
    return Outcome(end.game.scorecard, end.game.scorecard.totals, len(rounds), finished=True)


def _rescore(rules: Rules, dealer: int, rounds: list[dict[str, Any]]) -> Outcome:
    """Score a paper match's rounds again. It may have stopped early, or been dealt out of turn."""
    played = [
        _paper_round(Scorecard(rules, (dealer + index) % 3), written, f"Round {index + 1}")
        for index, written in enumerate(rounds)
    ]
    try:
        outcome = work_out(PaperMatch(dealer, played, ended_early=True), rules)
    except PaperError as error:
        raise RecordError(f"Round {error.round}: {error}") from error
    for number, (written, result) in enumerate(zip(rounds, outcome.card.results, strict=True), start=1):
        expect(written.get("dealer"), result.dealer, f"Round {number}: the dealer")
        check_result(written, result, f"Round {number}")
    return outcome


def _paper_round(due: Scorecard, written: dict[str, Any], where: str) -> PaperRound:
    targets, tricks = required(written, "targets", list, where), required(written, "tricks_won", list, where)
    if [type(target) for target in targets] != [int] * len(SEATS):
        raise RecordError(f"{where}: there must be three targets, each a whole number.")
    trump, meez = written.get("trump"), [due.rules.meez and target == 0 for target in targets]
    if due.rules.bidding:
        return PaperRound(tricks, trump, bids=targets)
    return PaperRound(tricks, trump, meez=meez, targets=targets_held(targets, due.targets(trump), meez))
