"""The error that users see as one message, with no traceback."""

import re

_URL = re.compile(r"\b([a-z]+://)(?:[^\s/]*@)?([^\s?'\"]*)(?:\?[^\s'\"]*[^\s'\":,])?", re.IGNORECASE)


class DirectQEError(Exception):
    """A fault that the user can mend: in the data, the config or the machine."""

    def __init__(self, message: str) -> None:
        super().__init__(without_secrets(message))


def unexpected(where: object, expected: str, found: object) -> DirectQEError:
    """Bad input, in the one shape that all such messages have."""
    return DirectQEError(f"{where}: expected {expected}, found {found}")


def without_secrets(text: str) -> str:
    """With the user, password and query taken out of each URL: any of them may be a token."""
    return _URL.sub(r"\1\2", text)
