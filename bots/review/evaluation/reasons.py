"""Facts that may explain a mistake. Each is checked against what the seat knew, and none is guessed."""

from games.rules.cards import MISERE, RANK, SUIT_NAMES, Card
from games.rules.duties import SUIT_CARDS
from games.rules.observation import Observation
from games.rules.ruleset import Rules, pack_of
from games.rules.tricks import cards_ruled_out, winning_position

_RANK_NAMES = {"A": "ace", "K": "king", "Q": "queen", "J": "jack", "T": "10"}


def reason_for(observation: Observation, made: list[str], best: list[str]) -> str | None:
    """Return a fact that counts against the choice made and not against the best choice, or None."""
    kind = observation["decision"]["type"]
    if kind == "play":
        if not _wants_tricks(observation):
            return _unwanted_trick(observation, made[0], best[0])
        if observation["rules"]["scoring"] == "penalty":
            return None  # With an exact target, losing a trick or spending a high card is not always bad.
        explain = _poor_follow if observation["trick"]["cards"] else _poor_lead
        return explain(observation, made[0], best[0])
    if observation["rules"]["scoring"] == "penalty" or observation["trump"] == MISERE:
        return None
    if kind == "trump":
        return _short_trumps(observation["hand"], made[0], best[0])
    if kind in ("give", "return", "discard"):
        return _parted_with(observation, made, best)
    return None


def _wants_tricks(observation: Observation) -> bool:
    seat = observation["seat"]
    if observation["rules"]["scoring"] == "penalty":
        return bool(observation["tricks_won"][seat] < observation["targets"][seat])
    return bool(observation["trump"] != MISERE)


def _unwanted_trick(observation: Observation, made: Card, best: Card) -> str | None:
    if not _takes_lead(observation, made) or _takes_lead(observation, best):
        return None
    unwanted = (
        "Tricks cost points in misère" if observation["trump"] == MISERE else "The target was already met"
    )
    return f"{unwanted}, and {_name(best)} was sure to lose the trick."


def _poor_lead(observation: Observation, made: Card, best: Card) -> str | None:
    trump = observation["trump"]
    if made[1] in (trump, best[1]) or not _unseen(observation, trump):
        return None
    for distance, who in ((1, "next"), (2, "last")):
        voids = _voids(observation, (observation["seat"] + distance) % 3)
        if made[1] in voids and not voids & {trump, best[1]}:
            return f"The {who} player had shown out of {SUIT_NAMES[made[1]]}, and might still hold a trump."
    return None


def _poor_follow(observation: Observation, made: Card, best: Card) -> str | None:
    is_last = len(observation["trick"]["cards"]) == 2
    made_leads, best_leads = _takes_lead(observation, made), _takes_lead(observation, best)
    cheaper = best[1] == made[1] and RANK[best] < RANK[made]
    if is_last and best_leads and not made_leads:
        return f"{_name(best, 'The')} would have won the trick."
    if is_last and best_leads and cheaper:
        return f"{_name(best, 'The')} was enough to win the trick."
    if not made_leads and _is_highest_left(observation, made) and not _is_highest_left(observation, best):
        return f"{_name(made, 'The')} could not win this trick, and nobody else could hold a higher one."
    if not made_leads and cheaper:
        return f"{_name(made, 'The')} could not win the trick, and a lower one could have gone instead."
    return None


def _short_trumps(hand: list[Card], made: str, best: str) -> str | None:
    named, better = (sum(card[1] == suit for card in hand) for suit in (made, best))
    if named >= better:
        return None
    return f"The hand held {better} in {SUIT_NAMES[best]}, and only {named} in {SUIT_NAMES[made]}."


def _parted_with(observation: Observation, made: list[Card], best: list[Card]) -> str | None:
    if observation["decision"]["type"] == "give" and observation["rules"]["exchange"] != "free":
        return None  # A forced return brings a high card straight back.
    needless = [card for card in made if card not in best]
    if aces := [card for card in needless if card[0] == "A"]:
        return f"This parted with {_name(aces[0])}."
    trump = observation["trump"]
    if any(card[1] == trump for card in needless) and all(card[1] != trump for card in best):
        return "This parted with a trump."
    return None


def _takes_lead(observation: Observation, card: Card) -> bool:
    trick = observation["trick"]["cards"]
    return winning_position([*trick, card], observation["trump"]) == len(trick)


def _is_highest_left(observation: Observation, card: Card) -> bool:
    return all(RANK[other] < RANK[card] for other in _unseen(observation, card[1]))


def _unseen(observation: Observation, suit: str) -> list[Card]:
    """Return the cards of a suit that another player might hold."""
    played = (card for trick in (*observation["tricks"], observation["trick"]) for card in trick["cards"])
    # A kitty that goes round puts one seat's discards into another's hand.
    buried = [] if observation["rules"]["kitty"] == "ranked" else observation["discards"]
    seen = {*observation["hand"], *played, *buried}
    return [card for card in pack_of(observation["rules"]).cards if card[1] == suit and card not in seen]


def _voids(observation: Observation, seat: int) -> set[str]:
    duties = Rules.restore(observation["rules"]).duties
    lacking = cards_ruled_out(observation["tricks"], observation["trump"], duties)[seat]
    return {suit for suit, cards in SUIT_CARDS.items() if cards <= lacking}


def _name(card: Card, article: str = "the") -> str:
    return f"{article} {_RANK_NAMES.get(card[0], card[0])} of {SUIT_NAMES[card[1]]}"
