"""The errors that a user can put right."""


class AntinodeError(Exception):
    """A failure whose message names the cause and the remedy, and is shown with no traceback."""


class InputError(AntinodeError, ValueError):
    """A file, option or value that cannot be used."""
