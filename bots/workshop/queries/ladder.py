"""Which bots are switched on for the ladder."""

from django.db.models import Q, QuerySet

from bots.kinds.upload import Upload
from bots.workshop.models.bot import Bot
from games.play.access import match_access


def bots_on_ladder() -> QuerySet[Bot]:
    """Return the bots whose owners switched them on for the ladder, and the uploads that are on by default.

    An upload is on by default unless it is coursework.
    """
    by_default = Q(on_ladder=None, current__kind=Upload.name) & ~match_access(None).coursework()
    return Bot.objects.filter(Q(on_ladder=True) | by_default, retired_at=None, current__isnull=False)
