"""Commands that need no server, settings or database."""
