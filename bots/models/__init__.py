from bots.models.bot import Bot, Pin, Version
from bots.models.log import Call, Check

__all__ = ["Bot", "Call", "Check", "Pin", "Version"]
