"""The REST API and its OpenAPI document."""

from sgtmajor.settings.security import PROXIES

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "games.accounts.authentication.BearerAuthentication",
        "games.accounts.authentication.BrowserAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["games.accounts.permissions.IsPlayer"],
    "DEFAULT_PARSER_CLASSES": ["games.web.rest.parsers.BoundedJSONParser"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_CONTENT_NEGOTIATION_CLASS": "games.web.rest.parsers.LenientNegotiation",
    "DEFAULT_FILTER_BACKENDS": ["django_filters.rest_framework.DjangoFilterBackend"],
    "DEFAULT_PAGINATION_CLASS": "games.web.rest.pagination.NextLinkPagination",
    "DEFAULT_METADATA_CLASS": None,
    "DEFAULT_SCHEMA_CLASS": "games.web.rest.schema.SchemaWithErrors",
    "EXCEPTION_HANDLER": "drf_standardized_errors.handler.exception_handler",
    "NUM_PROXIES": PROXIES,
    "UNICODE_JSON": False,  # Escapes let an error quote any text, lone surrogates included.
    "TEST_REQUEST_DEFAULT_FORMAT": "json",
}

DRF_STANDARDIZED_ERRORS = {"EXCEPTION_HANDLER_CLASS": "games.web.rest.errors.RefusalHandler"}

SPECTACULAR_SETTINGS = {
    "TITLE": "sgtmajor",
    "DESCRIPTION": "Matches, bots, tournaments and clubs for the card game Sergeant Major (3-5-8).",
    "VERSION": "1",
    "SCHEMA_PATH_PREFIX": "/api/v1/",
    "COMPONENT_SPLIT_REQUEST": True,
    "SERVE_INCLUDE_SCHEMA": False,
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
    "SWAGGER_UI_SETTINGS": {"deepLinking": False, "validatorUrl": None, "docExpansion": "none"},
    # The usual hook is left out. Choices stay inline, so that no client comes to depend on a generated name.
    "POSTPROCESSING_HOOKS": ["sgtmajor.site.api.schema.relax_bodies_of_several_types"],
}
