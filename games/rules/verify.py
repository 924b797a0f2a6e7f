"""Replay a record through the referee, and say where it first goes wrong."""

import re
from typing import Any

from games.rules import dealing
from games.rules.cards import SEATS
from games.rules.errors import RecordError, RefereeError, quote
from games.rules.game import Game
from games.rules.paper import Outcome, PaperError, PaperMatch, PaperRound, targets_held, work_out
from games.rules.record import FORMAT
from games.rules.ruleset import Rules, resolve
from games.rules.scorecard import RoundResult, Scorecard
from games.rules.state import RoundState


def verify(record: object) -> Scorecard:
    """Check deals, moves, scores and winners. A paper match has no cards, so only its scoring is checked."""
    if not isinstance(record, dict):
        raise RecordError("A record is a JSON object.")
    if record.get("format") != FORMAT:
        raise RecordError(f"The format is {quote(record.get('format'))}; this version reads format {FORMAT}.")
    try:
        rules = resolve(_field(record, "rules", dict, "The record"))
    except RefereeError as error:
        raise RecordError(f"Rules: {error}") from error
    rounds = _field(record, "rounds", list, "The record")
    if not rounds and record.get("seed") is None:
        outcome = _check_totals(rules, _field(record, "totals", list, "The record"))
    else:
        outcome = _check_rounds(rules, record, rounds)
    _expect(record.get("totals"), outcome.totals, "The totals")
    _expect(record.get("winners"), outcome.winners, "The winners")
    return outcome.card


def _check_totals(rules: Rules, totals: list[Any]) -> Outcome:
    """A real table may keep nothing else."""
    if not all(type(total) is int for total in totals):
        raise RecordError("The totals must be whole numbers.")
    try:
        return work_out(PaperMatch(totals=totals), rules)
    except PaperError as error:
        raise RecordError(str(error)) from error


def _check_rounds(rules: Rules, record: dict[str, Any], rounds: list[Any]) -> Outcome:
    if not rounds or not all(isinstance(each, dict) for each in rounds):
        raise RecordError("The record needs one round or more, each a JSON object.")
    dealer = rounds[0].get("dealer")
    if type(dealer) is not int or dealer not in SEATS:
        raise RecordError(f"Round 1: the dealer must be seat 0, 1 or 2, not {quote(dealer)}.")

    if record.get("seed") is None and not any(each.get("hands") or each.get("moves") for each in rounds):
        return _rescore(rules, dealer, rounds)
    card = _replay(Game.from_seed(rules, _seed(record), dealer), record["seed"], rounds)
    if not card.is_over:
        raise RecordError(f"The record stops after round {len(rounds)}, but the match is not over.")
    return Outcome(card, card.totals, len(rounds), finished=True)


def _seed(record: dict[str, Any]) -> str:
    seed = record.get("seed")
    if not isinstance(seed, str) or not re.fullmatch(r"[0-9a-fA-F]{64}", seed):
        raise RecordError("The seed must be 64 hexadecimal digits; the deals cannot be checked without it.")
    if "seed_hash" in record:
        _expect(record["seed_hash"], dealing.seed_hash(seed), "The seed's hash")
    return seed


def _replay(game: Game, seed: str, rounds: list[dict[str, Any]]) -> Scorecard:
    for number, written in enumerate(rounds, start=1):
        if game.is_over:
            raise RecordError(f"Round {number}: the match ended with round {number - 1}.")
        state = game.round
        _expect(written.get("dealer"), state.dealer, f"Round {number}: the dealer")
        _check_deal(written, dealing.deal(seed, number), f"Round {number}")
        moves = _field(written, "moves", list, f"Round {number}")
        for position, move in enumerate(moves, start=1):
            _replay_move(game, state, move, f"Round {number}, move {position}")
        if state.result is None:
            raise RecordError(f"Round {number}, move {len(moves) + 1}: missing, and the round is not over.")
        _check_result(written, state.result, f"Round {number}")
    return game.scorecard


def _check_deal(written: dict[str, Any], deal: dealing.Deal, where: str) -> None:
    hands = _field(written, "hands", list, where)
    if len(hands) != len(SEATS):
        raise RecordError(f"{where}: there must be three hands.")
    for seat in SEATS:
        if hands[seat] != deal.hands[seat]:
            raise RecordError(f"{where}: seat {seat}'s hand is not the one that the seed deals.")
    if written.get("kitty") != deal.kitty:
        raise RecordError(f"{where}: the kitty is not the one that the seed deals.")


def _replay_move(game: Game, state: RoundState, move: object, where: str) -> None:
    if state.result is not None or game.decision is None:
        raise RecordError(f"{where}: the round is already over.")
    if not isinstance(move, dict):
        raise RecordError(f"{where}: a move is a JSON object.")
    for name in ("seat", "type", "to"):
        _expect(move.get(name), getattr(game.decision, name), f'{where}: "{name}"')
    try:
        game.apply(game.decision.seat, move.get("choice"))
    except RefereeError as error:
        raise RecordError(f"{where}: {error}") from error


def _rescore(rules: Rules, dealer: int, rounds: list[dict[str, Any]]) -> Outcome:
    """A real table may stop early, or deal out of turn."""
    played = [
        _paper_round(Scorecard(rules, (dealer + index) % 3), written, f"Round {index + 1}")
        for index, written in enumerate(rounds)
    ]
    try:
        outcome = work_out(PaperMatch(dealer, played, ended_early=True), rules)
    except PaperError as error:
        raise RecordError(f"Round {error.round}: {error}") from error
    for number, (written, result) in enumerate(zip(rounds, outcome.card.results, strict=True), start=1):
        _expect(written.get("dealer"), result.dealer, f"Round {number}: the dealer")
        _check_result(written, result, f"Round {number}")
    return outcome


def _paper_round(due: Scorecard, written: dict[str, Any], where: str) -> PaperRound:
    targets, tricks = _field(written, "targets", list, where), _field(written, "tricks_won", list, where)
    if [type(target) for target in targets] != [int] * len(SEATS):
        raise RecordError(f"{where}: there must be three targets, each a whole number.")
    trump, meez = written.get("trump"), [due.rules.meez and target == 0 for target in targets]
    if due.rules.bidding:
        return PaperRound(tricks, trump, bids=targets)
    return PaperRound(tricks, trump, meez=meez, targets=targets_held(targets, due.targets(trump), meez))


def _check_result(written: dict[str, Any], result: RoundResult, where: str) -> None:
    _expect(written.get("trump", result.trump), result.trump, f"{where}: trumps")
    _expect(written.get("targets", result.targets), result.targets, f"{where}: the targets")
    _expect(written.get("tricks_won"), result.tricks_won, f"{where}: the tricks won")
    _expect(written.get("scores"), result.scores, f"{where}: the scores")


def _field(document: dict[str, Any], name: str, kind: type, where: str) -> Any:
    if not isinstance(document.get(name), kind):
        raise RecordError(f'{where} needs "{name}", as a JSON {"list" if kind is list else "object"}.')
    return document[name]


def _expect(written: object, right: object, what: str) -> None:
    if written != right:
        raise RecordError(f"{what} should be {quote(right, 70)}, but the record says {quote(written, 70)}.")
