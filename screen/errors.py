"""The errors that name a fault in what the user gave."""

from pydantic import ValidationError


class InputError(ValueError):
    """Input that cannot be analysed. The message is one line."""


def first_cause(error: ValidationError) -> str:
    cause = error.errors(include_url=False)[0]
    message = cause["msg"].removeprefix("Value error, ")
    field = ".".join(map(str, cause["loc"]))
    return f"{field}: {message}" if field else message
