"""The simplest bot. Upload it as it is: sgtmajor submit starter_bot.py --name NAME --server URL"""

RANKS = "23456789TJQKA"


def choose(observation: dict) -> list[str]:
    """Any `min` to `max` of the options are legal. This plays its highest card, and parts with its lowest."""
    decision, hand = observation["decision"], observation["hand"]
    options = decision["options"]
    if decision["type"] == "trump":
        return [max(options, key=lambda suit: sum(card[1] == suit for card in hand))]
    if decision["type"] in ("bid", "meez"):
        return ["5" if decision["type"] == "bid" else "pass"]
    lowest_first = sorted(options, key=lambda card: (card[1] == observation["trump"], RANKS.index(card[0])))
    return lowest_first[-1:] if decision["type"] == "play" else lowest_first[: decision["min"]]
