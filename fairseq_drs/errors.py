"""The one error that a user's files or flags can cause."""


class DrsError(Exception):
    """Bad input. The message names the file, the line where there is one, and the cause."""
