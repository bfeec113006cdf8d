"""Failures that users can act on. The message gives the cause and the remedy."""

import errno


class DeceptionError(Exception):
    """The work could not be done."""

    exit_code = 1


class InputError(DeceptionError):
    """A file, setting or argument can't be used."""

    exit_code = 2


class StaleError(DeceptionError):
    """An artifact is out of date, damaged or not built."""


class DatesFailed(DeceptionError):
    """Some dates could not be downloaded whole."""

    def __init__(self, message: str, causes: dict[str, str], only_partial: bool) -> None:
        super().__init__(message)
        self.causes = causes  # by date
        self.only_partial = only_partial  # Savant answered each time, but without some games


def explain(error: DeceptionError | OSError) -> str:
    """Return the message that a user sees for an expected failure."""
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        return (
            f"There is no room to write ({error.strerror}). Nothing stored was lost. "
            "Free some disk space and run the command again."
        )
    return str(error)
