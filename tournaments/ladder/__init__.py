"""Every bot's rating."""
