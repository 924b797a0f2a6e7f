"""Seats that anyone or a club may take, and invitations to clubmates."""
