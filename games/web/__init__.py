"""Plumbing for the API, the pages and the admin that is not about games."""
