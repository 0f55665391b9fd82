"""The errors that are the user's to fix. The command line prints them without a traceback."""


class InputError(ValueError):
    """A file, setting or argument cannot be used; the message names it and the cause."""


class DimacsError(InputError):
    """A file is not a CNF formula that satscope can read."""
