"""Loads each feature's admin pages, since Django looks for an app's here."""

# ruff: noqa: F401
import bots.workshop.admin
