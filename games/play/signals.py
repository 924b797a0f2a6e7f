from django.dispatch import Signal

match_advanced = Signal()
"""Sent with `match` after any change to it commits. Receivers must be quick: it is sent for every move."""

guest_handed_over = Signal()
"""Sent with a `guest` whose matches have just passed `to` an account, in the same transaction."""
