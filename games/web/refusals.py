"""The errors by which services refuse a request. The API, pages and admin each show them their own way."""


class RefusalError(Exception):
    """A service raises this error to refuse a request.

    `detail` is a sentence that says what to do, `code` is stable, and `attr` names the field at fault.
    """

    status = 400

    def __init__(self, detail: str, *, code: str, attr: str | None = None) -> None:
        super().__init__(detail)
        self.detail = detail
        self.code = code
        self.attr = attr


class InvalidError(RefusalError):
    """The request itself is wrong."""


class ForbiddenError(RefusalError):
    """The caller is not allowed to do this."""

    status = 403


class NotFoundError(RefusalError):
    """The thing does not exist, or the caller may not know that it does."""

    status = 404

    def __init__(self, detail: str = "Not found.", *, code: str = "not_found") -> None:
        super().__init__(detail, code=code)


class ConflictError(RefusalError):
    """The request conflicts with the current state."""

    status = 409


class GoneError(RefusalError):
    status = 410


class TooLargeError(RefusalError):
    status = 413


class ThrottledError(RefusalError):
    status = 429

    def __init__(self, detail: str, *, wait_seconds: int) -> None:
        super().__init__(detail, code="throttled")
        self.wait_seconds = wait_seconds
