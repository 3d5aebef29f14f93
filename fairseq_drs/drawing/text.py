"""Users' text in cells of equal width, where it can give no orders."""

import unicodedata


def printable(text: str) -> str:
    """The text with its control characters written as escapes."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() or c == "\n" else ascii(c)[1:-1] for c in text)


def width_of(text: str) -> int:
    """The cells that a text takes: two for an emoji or East Asian character, none for an accent."""
    if text.isascii():
        return len(text)
    shown = [c for c in text if unicodedata.category(c) not in ("Mn", "Me")]
    return len(shown) + sum(unicodedata.east_asian_width(c) in "WF" for c in shown)


def as_cell(text: str) -> str:
    """A spreadsheet would run a cell that starts like a formula."""
    text = printable(text)
    return f"'{text}" if text.lstrip().startswith(tuple("=+-@")) else text
