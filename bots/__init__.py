"""Bots of every kind: house, uploaded, webhook and polling."""
