"""How events tell the features above them of a write. Receivers run in the writer's transaction."""

from django.dispatch import Signal

results_changed = Signal()
"""Sent with a locked `tournament` after any of its results, penalties or places changed."""

arena_results_added = Signal()
"""Sent with a locked `tournament`, the new `results` of whole tables, and `players`: their ids by entry."""

results_published = Signal()
"""Sent with a locked `tournament` whose results were hidden until now."""

season_changed = Signal()
"""Sent with a locked `tournament`, and the ids of the seasons that it counts `out_of` and `into`, or None."""

day_changed = Signal()
"""Sent with a locked `tournament` that has been moved to another day."""

status_settled = Signal()
"""Sent with a locked `tournament` that has just finished, been cancelled or been reopened."""

season_finished = Signal()
"""Sent with a `season` that has just been declared over."""

withdrawn = Signal()
"""Sent with a locked `tournament`, and the `player` who has just been withdrawn from it."""

entries_merging = Signal()
"""Sent with one person's two entries in a tournament: the `duplicate`, about to go, and the one `kept`."""

entrant_replaced = Signal()
"""Sent with a `player`, the `nameless` one who took over their entries, the `club` and the `tournaments`."""
