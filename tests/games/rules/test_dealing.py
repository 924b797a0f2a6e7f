import hashlib
import hmac
from collections import Counter

from games.rules import dealing
from games.rules.cards import DECK

SEED = "00112233445566778899aabbccddeeff" * 2


def test_a_deal_follows_the_documented_recipe():
    number = int(hmac.new(bytes.fromhex(SEED), b"deal:3", hashlib.sha512).hexdigest(), 16)
    pack, dealt = [rank + suit for suit in "SHDC" for rank in "AKQJT98765432"], []
    for left in range(52, 0, -1):
        dealt.append(pack.pop(number % left))
        number //= left
    deal = dealing.deal(SEED, 3)
    assert [*deal.hands[0], *deal.hands[1], *deal.hands[2], *deal.kitty] == dealt
    assert dealing.seed_hash(SEED) == hashlib.sha256(bytes.fromhex(SEED)).hexdigest()


def test_every_card_is_as_likely_in_every_place():
    deals, counts = 2600, Counter()
    for number in range(deals):
        deal = dealing.deal(SEED, number)
        counts.update(enumerate([card for hand in deal.hands for card in hand] + deal.kitty))
    expected = deals / 52
    chi_squared = sum(
        (counts[place, card] - expected) ** 2 / expected for place in range(52) for card in DECK
    )
    assert 2350 < chi_squared < 2950  # About 2,652, give or take 73.
