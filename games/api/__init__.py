"""Routes for matches and rules."""
