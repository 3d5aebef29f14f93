"""HTML in which a plain string is always text, never markup."""

from collections.abc import Iterable, Sequence
from html import escape


class Markup(str):
    """A string that is already HTML."""


def tag(name: str, *children: object, **attributes: object) -> Markup:
    """An element. ``class_`` is ``class``, and ``text_anchor`` is ``text-anchor``."""
    shown = "".join(
        f' {key.rstrip("_").replace("_", "-")}="{escape(str(value))}"'
        for key, value in attributes.items()
    )
    return Markup(f"<{name}{shown}>{join(children)}</{name}>")


def join(children: Iterable[object]) -> Markup:
    """Concatenate pieces of markup. Plain strings among them are escaped."""
    return Markup("".join(c if isinstance(c, Markup) else escape(str(c)) for c in children))


def table(header: Sequence[object], rows: Iterable[Sequence[object]], kind: str = "") -> Markup:
    """An HTML table that scrolls if it is wide. `kind` is its class."""
    head = tag("tr", *(tag("th", cell, scope="col") for cell in header))
    body = (tag("tr", *(tag("td", cell) for cell in row)) for row in rows)
    return tag(
        "div", tag("table", tag("thead", head), tag("tbody", *body), class_=kind), class_="wide"
    )
