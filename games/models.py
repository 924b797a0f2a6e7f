"""This module imports each feature's models, since Django looks for an app's models here."""

# ruff: noqa: F401
import games.notifications.models
import games.paper.models
import games.play.models.heartbeat
import games.play.models.match
import games.play.models.round
import games.play.models.seat
