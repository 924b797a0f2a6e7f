"""Every write to accounts, with its transaction."""
