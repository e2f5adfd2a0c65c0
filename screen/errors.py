"""The errors that name a fault in what the user gave."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager

from pydantic import ValidationError


class InputError(ValueError):
    """Input that cannot be analysed. The message is one line."""


def first_cause(error: ValidationError) -> str:
    cause = error.errors(include_url=False)[0]
    message = cause["msg"].removeprefix("Value error, ").replace(" at line 1 column ", " at column ")
    field = ".".join(map(str, cause["loc"]))
    return f"{field}: {message}" if field else message


@contextmanager
def in_file(place: object) -> Iterator[None]:
    """Adds a place to the errors raised inside."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from None


def at_line(number: int) -> AbstractContextManager[None]:
    return in_file(f"line {number}")


class naming_the_field:  # noqa: N801
    """Turns a validation error inside into an InputError. A class, because every word passes here."""

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        if isinstance(error, ValidationError):
            raise InputError(first_cause(error)) from None


def missing_extra(error: ModuleNotFoundError, purpose: str, extra: str) -> InputError:
    return InputError(f"{purpose} needs {error.name}: pip install 'screen-slu[{extra}]'")
