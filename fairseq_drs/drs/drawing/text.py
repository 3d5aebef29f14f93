"""Users' text in cells of equal width, with its control characters escaped."""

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
    """Put an apostrophe before a cell that a spreadsheet would run as a formula."""
    if not text.isprintable():
        text = "".join(ascii(c)[1:-1] if _gives_orders(c) else c for c in text)
    negative = text[:1] == "-" and text.isascii() and all(map(str.isdigit, text[1:].split(".", 1)))
    formula = text.lstrip().startswith(tuple("=+-@")) and not negative
    return f"'{text}" if formula else text


def _gives_orders(character: str) -> bool:
    """To a terminal, or by turning the text round. Odd spaces and soft hyphens give none."""
    turning = unicodedata.bidirectional(character) in ("LRE", "RLE", "LRO", "RLO", "LRI", "RLI")
    return turning or (unicodedata.category(character) in ("Cc", "Cs") and character not in "\t\n")
