"""Tournaments of bots, which seat and play themselves, and the schedules that repeat them."""
