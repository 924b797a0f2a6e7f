"""Sending stored notifications by push, e-mail and webhook."""
