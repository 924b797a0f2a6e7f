"""The kinds of bot, each a subclass of `Kind`. They do not import Django, so that `duel` can use them."""

from bots.kinds.base import Kind
from bots.kinds.house import House
from bots.kinds.polling import Polling
from bots.kinds.upload import Upload
from bots.kinds.webhook import Webhook

# A new version gets the first kind in this list that accepts its URL.
_IN_ORDER: list[type[Kind]] = [
    Webhook,
    Polling,
    Upload,
    House,
]

KINDS = {kind.name: kind for kind in _IN_ORDER}


def kind_for(url: str) -> type[Kind]:
    return next(kind for kind in KINDS.values() if kind.accepts(url))
