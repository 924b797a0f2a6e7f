"""The house bots. Each is a function from one seat's observation to a choice."""

from bots.house.registry import HOUSE_BOTS, HouseBot

__all__ = ["HOUSE_BOTS", "HouseBot"]
