"""The admin pages that span the apps. Each module registers its own."""

from sgtmajor.admin import matches, users

__all__ = ["matches", "users"]
