"""Telling people and clubs what has happened: on the site, by push, by e-mail and by webhook."""
