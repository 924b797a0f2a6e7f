"""How clubs tell the features above them of a write.

Receivers run in the writer's transaction, and may refuse the write by raising.
"""

from django.dispatch import Signal

visibility_changing = Signal()
"""Sent with a locked `club`, and `public`: whether strangers are now to see it."""

member_leaving = Signal()
"""Sent with a `member` who is about to be deleted."""

name_coming_off = Signal()
"""Sent with a `player` whose name must come off the results of one `club`."""

members_merging = Signal()
"""Sent with a `duplicate` member who is about to be deleted, and the member whom they are merged `into`."""

players_merging = Signal()
"""Sent with a `duplicate` player, whose records must pass `into` another."""

scores_entered_by = Signal()
"""Sent with a `player` before a merge. A receiver returns True if they entered or confirmed any scores."""
