"""Repeating nights, and the calendar that members subscribe to."""
