"""Admin pages that show rows and leave changing them to the services."""

from typing import Any, ClassVar

from django.contrib import admin
from django.http import HttpRequest


class ReadOnly:
    def has_add_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


class ListedFiltersOnly:
    """Allow only the filters in `list_filter`. Filtering on any column by URL could reveal a secret."""

    list_filter: ClassVar[Any]

    def lookup_allowed(self, lookup: str, value: str, request: HttpRequest | None = None) -> bool:
        listed = [name for name in self.list_filter if isinstance(name, str)]
        return lookup in (
            name + ending for name in listed for ending in ("__exact", "__id__exact", "__isnull")
        )


class ReadOnlyAdmin(ListedFiltersOnly, ReadOnly, admin.ModelAdmin[Any]):
    def has_act_permission(self, request: HttpRequest) -> bool:
        """Allow superusers to run the actions declared with `permissions=["act"]`."""
        return bool(request.user.is_superuser)


class ReadOnlyInline(ReadOnly, admin.TabularInline[Any, Any]):
    extra = 0
