"""Routes for bots, and the match routes extended to know of them."""
