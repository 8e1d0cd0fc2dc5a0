"""The exception that rules and services raise for a forbidden action."""


class RuleViolationError(Exception):
    """An action that the rules forbid.

    `message` is shown to the user, beside the form field `field` if given. `code` identifies the rule
    independently of the wording, as it does in Django's `ValidationError`.
    """

    def __init__(self, message: str, field: str | None = None, *, code: str | None = None) -> None:
        super().__init__(message)
        self.field, self.code = field, code
