"""The one error that a user's files or flags can cause."""


class DrsError(Exception):
    """Bad input. The message names the file, the line where there is one, and the cause."""


# What a fault in code raises. Where a library's errors are all put down to a file, these are not.
BUGS = (AttributeError, NameError, TypeError)
