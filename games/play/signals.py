from django.dispatch import Signal

match_advanced = Signal()
"""Sent with `match` after any change to it commits. Receivers only queue a task or wake a waiter."""
