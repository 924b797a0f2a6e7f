"""Accounts, players, tokens and quotas."""
