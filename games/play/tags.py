"""Template tags that draw cards. The page must include play/card_art.html and play/cards.css."""

import re

from django import template
from django.utils.html import escape, format_html
from django.utils.safestring import SafeString, mark_safe

from games.rules.cards import SUIT_NAMES, contract_name

register = template.Library()
register.filter(contract_name)

_CARD = re.compile(r"\b([2-9TJQKA])([SHDC])\b")
_RANK_NAMES = {"A": "ace", "K": "king", "Q": "queen", "J": "jack", "T": "10"}


@register.filter
def with_cards(sentence: str) -> SafeString:
    """Return the sentence with each code, such as KS, drawn as the corner of that card."""
    return mark_safe(_CARD.sub(lambda found: _chip(*found.groups()), escape(sentence)))


def _chip(rank: str, suit: str) -> str:
    return format_html(
        '<span class="chip{}" role="img" aria-label="{} of {}">'
        '{}<svg class="suit"><use href="#art-{}"/></svg></span>',
        " red" if suit in "HD" else "",
        _RANK_NAMES.get(rank, rank),
        SUIT_NAMES[suit],
        rank.replace("T", "10"),
        suit,
    )
