"""This module imports each feature's admin pages, since Django looks for an app's admin pages here."""

# ruff: noqa: F401
import sgtmajor.site.admin.matches
import sgtmajor.site.admin.users
