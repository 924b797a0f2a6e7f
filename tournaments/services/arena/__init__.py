"""Tournaments of bots, which seat and play themselves."""
