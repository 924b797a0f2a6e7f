"""A first lesson. The referee plays two prepared deals, and the table shows them a step at a time."""

from collections.abc import Iterator
from functools import cache
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from games.rules.cards import DECK
from games.rules.dealing import Deal
from games.rules.game import Game
from games.rules.observation import observe
from games.rules.packs import FULL_PACK
from games.rules.ruleset import resolve
from games.web.pages import page

_Step = dict[str, Any]

_NAMES = ("You", "Left bot", "Right bot")
_RULES = {"preset": "standard", "rounds": 3}


@page
def lesson(request: HttpRequest) -> HttpResponse:
    match: dict[str, Any] = {"seats": [], "seconds_per_move": None}
    setup = {"inLesson": True, "names": _NAMES, "seat": 0, "match": match, "steps": lesson_steps()}
    return render(request, "learning/lesson.html", {"setup": setup})


@cache
def lesson_steps() -> list[_Step]:
    """Return the lesson's steps.

    Each has a `view` and `text`, and a step with an `answer` waits until the learner gives that answer.
    """
    return [*_tricks(), *_before_play()]


def _tricks() -> Iterator[_Step]:
    deal = _deal(
        "AS KS 9S 6S 2S AH KH QH 8H 7H 4H JD 8D 6D 5D 3D",
        "QS 7S 4S JH 9H 3H AD KD 9D AC KC TC 8C 6C 4C 2C",
        "",
        kitty="2H 2D 5C 3C",
    )
    game = Game(resolve(_RULES), lambda _: deal, first_dealer=2)
    _play(game, "2H 2D 5C 3C", "S")
    yield _read(
        game,
        "These 16 cards are yours",
        "You each play one card in turn. Those three cards are a trick, and you want to win tricks. "
        "The suits are spades ♠, hearts ♥, clubs ♣ and diamonds ♦. In each, the ace is highest, "
        "then king, queen, jack, and 10 down to 2.",
    )
    yield from _ask(
        game,
        "AH",
        "The first card of a trick is the lead. The highest card of its suit wins. "
        "Lead the ace of hearts, which is marked.",
        "Any card may be led, but for now play the marked one: the ace of hearts.",
    )
    _play(game, "3H", "5H")
    yield from _ask(
        game,
        "3D",
        "The others played lower hearts, so you won the trick. The winner leads next. "
        "Now see a trick lost: lead the 3 of diamonds.",
        "That would be allowed, but for now play the marked 3 of diamonds.",
    )
    _play(game, "AD", "4D", "KD", "7D")
    yield from _ask(
        game,
        "5D",
        "Left bot won, and has led a diamond. You must follow suit: play a diamond if you have one. "
        "None of yours beats the king, so which can you best spare?",
        "That follows suit, but it loses too. Keep your higher cards, and give up the 5.",
        marked=False,
    )
    _play(game, "AC", "7C")
    yield from _ask(
        game,
        "2S",
        "You have no clubs, so you may play anything. This round spades are trumps: any spade beats "
        "any card of another suit. Win with the lowest card that can.",
        "Only a trump can beat that ace, and even the lowest will do. Play the 2 of spades.",
        marked=False,
    )
    yield _read(
        game,
        "Your 2 beat an ace",
        "Under your name it says “2 of 5”: you have won 2 tricks, and your target is 5. The dealer needs 8, "
        "and the third player 3. Now let us skip to the end of the round.",
    )


def _before_play() -> Iterator[_Step]:
    deal = _deal("AS KS 8S 4S AH KH QH 9H 7H 5H AD 6D 4D 3D 3C 2C", "", "5D 2S", kitty="QS JH 8H 2D")
    first_round = Game(resolve(_RULES), lambda _: deal, first_dealer=2).scorecard.report([7, 3, 6], trump="S")
    game = Game(resolve(_RULES), lambda _: deal, first_dealer=2, results=[first_round])
    yield _read(
        game,
        "You beat your target by 2",
        "Each trick over your target scores 1, and each short loses 1. The highest total wins the match. "
        "Next round you deal, so your target is 8.",
    )
    yield from _ask(
        game,
        "3C 2C",
        "The exchange: you were 2 over and Right bot 2 short, so you pass them 2 cards and get 2 back. "
        "Pick both your clubs, so that you can trump clubs. Then press Give.",
        "Any two are allowed, but for now pick just the two marked clubs.",
    )
    _play(game, "5D 2S")
    yield from _ask(
        game,
        "5D 4D 3D 2D",
        "To help make 8, the dealer gets the kitty: 4 spare cards. Now put 4 aside, out of play. "
        "Pick your four lowest diamonds, and press Discard.",
        "Any four are allowed, but for now pick just the four marked diamonds.",
    )
    yield from _ask(
        game,
        "H",
        "The dealer also chooses trumps. The more trumps you hold, the more tricks you win. "
        "Which suit do you have most of?",
        "You could, but count again: you hold eight hearts.",
        marked=False,
    )


def _read(game: Game, title: str, text: str) -> _Step:
    return {"view": observe(game, 0), "title": title, "text": text}


def _ask(game: Game, answer: str, text: str, correction: str, *, marked: bool = True) -> Iterator[_Step]:
    """Yield a step that asks for `answer`, and then play that answer."""
    choice = answer.split()
    step = {"view": observe(game, 0), "text": text, "answer": choice, "correction": correction}
    yield step | {"marked": choice if marked else []}
    game.apply(0, choice)


def _play(game: Game, *choices: str) -> None:
    for choice in choices:
        assert game.decision is not None
        game.apply(game.decision.seat, choice.split())


def _deal(*hands: str, kitty: str) -> Deal:
    """Return a deal with these cards, filling short hands from the rest of the deck."""
    placed = " ".join((*hands, kitty)).split()
    rest = (card for card in DECK if card not in placed)
    named = [hand.split() for hand in hands]
    return Deal(
        [[*hand, *(next(rest) for _ in range(FULL_PACK.hand_size - len(hand)))] for hand in named],
        kitty.split(),
    )
