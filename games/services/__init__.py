"""Every write to matches, with its transaction."""
