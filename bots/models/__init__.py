from bots.models.analysis import OwedAnalysis
from bots.models.bot import Bot, Pin, Version
from bots.models.log import Call, Check

__all__ = ["Bot", "Call", "Check", "OwedAnalysis", "Pin", "Version"]
