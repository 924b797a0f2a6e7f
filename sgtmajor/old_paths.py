"""Where each released name lives now. A program that uses the old one keeps working.

A row may name a module or package, something in a module, or a class's attribute. Rows chain, so a name that
moves twice needs only a second row.
"""

from sgtmajor import _forwarding

OLD_PATHS: dict[str, str] = {
    # games
    # games.rules
    # bots
    # bots.strategies
    # tournaments
    # sgtmajor
}

_forwarding.install(OLD_PATHS)
