"""Commands that run without Django's settings or a database."""
