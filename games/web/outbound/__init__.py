"""The only outbound HTTP: calls to webhook bots, their signatures, and the address check."""
