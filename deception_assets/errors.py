"""Failures that users can act on. The message gives the cause and the remedy."""


class DeceptionError(Exception):
    """The work could not be done."""

    exit_code = 1


class InputError(DeceptionError):
    """A file, setting or argument can't be used."""

    exit_code = 2


class StaleError(DeceptionError):
    """An artifact is out of date, damaged or not built."""
