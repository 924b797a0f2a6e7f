"""This module imports each feature's models, since Django looks for an app's models here."""

# ruff: noqa: F401
import bots.review.models.analysis
import bots.review.models.review
import bots.workshop.models.bot
import bots.workshop.models.bundle
import bots.workshop.models.log
