"""The heuristic's card play. It counts cards, wins cheaply, and ducks when it wants no more tricks."""

from bots.house.heuristic.hand import by_suit, honour_tricks
from games.rules.cards import DECK, MISERE, RANK, Card
from games.rules.observation import Observation
from games.rules.ruleset import pack_of
from games.rules.tricks import winning_position

_SUIT_CARDS = by_suit(DECK)


def play(observation: Observation) -> list[Card]:
    options: list[Card] = observation["decision"]["options"]
    if len(options) == 1:
        return options[:]
    player = _Player(observation)
    if observation["rules"]["scoring"] == "penalty":
        if player.needs_a_trick():
            return [player.follow_to_win_one() if player.trick else player.lead_to_win()]
    elif player.trump != MISERE:
        return [player.follow_to_win() if player.trick else player.lead_to_win()]
    return [player.follow_to_lose() if player.trick else player.lead_to_lose()]


class _Player:
    """What a player knows at one turn. Every list of cards runs from the ace down within a suit."""

    def __init__(self, observation: Observation) -> None:
        self.observation = observation
        self.seat: int = observation["seat"]
        self.trump: str = observation["trump"]
        self.trick: list[Card] = observation["trick"]["cards"]
        self.options: list[Card] = observation["decision"]["options"]
        self.suits = by_suit(observation["hand"])
        self.trumps = self.suits.get(self.trump, [])
        self.opponents = [(self.seat + 1) % 3, (self.seat + 2) % 3]
        self.seen = {*observation["hand"], *observation["discards"], *self.trick}
        if len(pack := pack_of(observation["rules"]).cards) < len(DECK):
            self.seen.update(set(DECK).difference(pack))
        self.voids: set[tuple[int, str]] = set()
        for trick in observation["tricks"]:
            led, second, third = cards = trick["cards"]
            self.seen.update(cards)
            if second[1] != led[1]:
                self.voids.add(((trick["leader"] + 1) % 3, led[1]))
            if third[1] != led[1]:
                self.voids.add(((trick["leader"] + 2) % 3, led[1]))

    def needs_a_trick(self) -> bool:
        """Return whether the tricks that the hand will probably win anyway fall short of the target."""
        needed: int = self.observation["targets"][self.seat] - self.observation["tricks_won"][self.seat]
        long_trumps = len(self.trumps) - (len(self.unseen(self.trump)) + 1) // 2
        side_cards = (card for card in self.observation["hand"] if card[1] != self.trump)
        return needed > max(long_trumps, honour_tricks(self.trumps)) + sum(
            map(self.chance_to_win, side_cards)
        )

    def chance_to_win(self, card: Card) -> float:
        """Estimate the chance that the card wins: that two unseen cards of its suit are both lower."""
        unseen = self.unseen(card[1])
        return ((sum(RANK[other] < RANK[card] for other in unseen) + 0.5) / (len(unseen) + 0.5)) ** 2

    def lead_to_win(self) -> Card:
        trumps_out = sum(self.may_hold(seat, self.trump) for seat in self.opponents)
        if trumps_out and 2 * len(self.trumps) > len(self.unseen(self.trump)) + 1:
            return self.trumps[0] if self.is_master(self.trumps[0]) else self.trumps[-1]
        sides = [holding for suit, holding in self.suits.items() if holding and suit != self.trump]
        safe = [
            holding
            for holding in sides
            if not any(self.may_ruff(seat, holding[0][1]) for seat in self.opponents)
        ]
        if masters := [holding for holding in safe if self.is_master(holding[0])]:
            return min(masters, key=len)[0]
        return max(safe or sides or [self.trumps], key=len)[-1]

    def follow_to_win(self) -> Card:
        winners = [card for card in self.options if self.takes_lead(card)]
        if not winners:
            return min(self.options, key=self.usefulness)
        led, last_player = self.trick[0][1], self.opponents[0]
        if len(self.trick) == 2 or winners[0][1] != led or not self.may_hold(last_player, led):
            return winners[-1]
        masters = [card for card in winners if self.is_master(card)]
        return (masters or winners)[-1]

    def follow_to_win_one(self) -> Card:
        """Win with a high card if possible, which keeps the low ones for ducking once the target is made."""
        return next((card for card in self.options if self.takes_lead(card)), None) or self.follow_to_lose()

    def lead_to_lose(self) -> Card:
        def risk(card: Card) -> tuple[bool, int, int]:
            lower = sum(RANK[other] < RANK[card] for other in self.unseen(card[1]))
            return self.is_master(card), lower, len(self.suits[card[1]])

        return min((holding[-1] for holding in self.suits.values() if holding), key=risk)

    def follow_to_lose(self) -> Card:
        if losers := [card for card in self.options if not self.takes_lead(card)]:
            return max(losers, key=lambda card: (card[1] == self.trump, RANK[card]))
        return self.options[0 if len(self.trick) == 2 else -1]

    def usefulness(self, card: Card) -> tuple[bool, bool, bool, int]:
        holding = self.suits[card[1]]
        higher_out = sum(RANK[other] > RANK[holding[0]] for other in self.unseen(card[1]))
        guards_honour = len(holding) == higher_out + 1 <= 3
        return card[1] == self.trump, self.is_master(card), guards_honour, RANK[card]

    def unseen(self, suit: str) -> list[Card]:
        return [card for card in _SUIT_CARDS.get(suit, ()) if card not in self.seen]

    def is_master(self, card: Card) -> bool:
        return self.seen.issuperset(_SUIT_CARDS[card[1]][: 14 - RANK[card]])

    def takes_lead(self, card: Card) -> bool:
        return winning_position([*self.trick, card], self.trump) == len(self.trick)

    def may_hold(self, seat: int, suit: str) -> bool:
        return (seat, suit) not in self.voids and not self.seen.issuperset(_SUIT_CARDS.get(suit, ()))

    def may_ruff(self, seat: int, suit: str) -> bool:
        return not self.may_hold(seat, suit) and self.may_hold(seat, self.trump)
