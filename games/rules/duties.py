"""The duties beyond following suit: to beat, to trump and to undertrump."""

from typing import NamedTuple

from games.rules.cards import DECK, SUITS, Card

SUIT_CARDS = {suit: frozenset(card for card in DECK if card[1] == suit) for suit in SUITS}


class Duties(NamedTuple):
    """The duties in force. In each method, `beaters` holds every card that would beat the trick so far."""

    beat: str
    trump: bool
    undertrump: bool

    def narrow(self, options: list[Card], beaters: frozenset[Card], trump: str | None) -> list[Card]:
        """Return a new list of the options that keep these duties. The options already follow suit."""
        # The winners are all of one suit: the one led, or else trumps.
        winning_suit = next((card[1] for card in options if card in beaters), None)
        if self.undertrump or (self.trump and winning_suit == trump):
            options = [card for card in options if card[1] == trump] or options
        if winning_suit and self._must_beat_in(winning_suit, trump):
            return [card for card in options if card[1] != winning_suit or card in beaters]
        return options.copy()

    def ruled_out(self, card: Card, led: str, beaters: frozenset[Card], trump: str | None) -> frozenset[Card]:
        """Return the cards that whoever played `card` cannot hold, as a duty would have forced one out."""
        lacking: frozenset[Card] = frozenset()
        if self.trump and trump in SUIT_CARDS and card[1] not in (led, trump):
            lacking = SUIT_CARDS[trump] if self.undertrump else SUIT_CARDS[trump] & beaters
        if card not in beaters and self._must_beat_in(card[1], trump):
            lacking |= SUIT_CARDS[card[1]] & beaters
        return lacking

    def _must_beat_in(self, suit: str, trump: str | None) -> bool:
        return self.beat == "always" or (self.beat == "in-trumps" and suit == trump)
