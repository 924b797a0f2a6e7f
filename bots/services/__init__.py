"""Every write to bots, with its transaction."""
