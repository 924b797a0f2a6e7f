"""The referee's errors. Each message can be shown to a player."""


class RefereeError(ValueError):
    """The base class of the referee's errors."""


class OptionError(RefereeError):
    """An option is unknown, out of range, or clashes with another."""

    def __init__(self, message: str, *, option: str, code: str = "invalid_option") -> None:
        super().__init__(message)
        self.option = option
        self.code = code


class OutOfTurnError(RefereeError):
    """The seat has nothing to decide."""


class ChoiceError(RefereeError):
    """A choice is malformed or illegal."""


class MalformedChoiceError(ChoiceError):
    """The choice could not be right in any position."""


class IllegalChoiceError(ChoiceError):
    """The choice is well formed, but the rules forbid it here."""


class ScoreError(RefereeError):
    """A round reported from a real table cannot have happened."""

    def __init__(self, message: str, *, field: str) -> None:
        super().__init__(message)
        self.field = field


class RecordError(RefereeError):
    """A record does not replay."""


def quote(value: object, limit: int = 40) -> str:
    """Return a short repr of untrusted input, with control characters and lone surrogates escaped."""
    try:
        text = repr(value)
    except (ValueError, RecursionError):  # Huge integers and deep nesting have no repr.
        return f"a huge {type(value).__name__}"
    return text if len(text) <= limit else text[: limit - 1] + "…"
