from bots.models.analysis import OwedAnalysis
from bots.models.bot import Bot, Pin, Version
from bots.models.bundle import Bundle
from bots.models.log import Call, Check
from bots.models.review import Review, ReviewMark, SeatReview

__all__ = [
    "Bot",
    "Bundle",
    "Call",
    "Check",
    "OwedAnalysis",
    "Pin",
    "Review",
    "ReviewMark",
    "SeatReview",
    "Version",
]
