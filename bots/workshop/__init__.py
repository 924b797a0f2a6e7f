"""Bots and their versions, and what their authors do with them."""
