"""The kinds of HTML elements, and their tags within a text that is no page."""

import re
from collections.abc import Iterator

SKIPPED = frozenset(
    """script style template noscript pre textarea select button nav svg math iframe object
    video audio canvas del s rt rp title""".split()
)
BLOCKS = frozenset(
    """address article aside blockquote body caption center dd details dialog div dl dt fieldset
    figcaption figure footer form h1 h2 h3 h4 h5 h6 header hr legend li main nav ol p pre section
    summary table td th tr ul""".split()
)
_INLINE = frozenset(
    "a abbr b big br cite code em font i img ins mark q small span strong sub sup u".split()
)
_SPACES = {"br": "\n", "img": " "}
_RAISED = str.maketrans("0123456789+-\u2212", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻")
_TAKES_A_POWER = re.compile(r"(\d|(?<![^\W\d])([kcdm]?m|ft|yd|mi))\Z")
_TAG = re.compile(r"<(/?)([a-z][a-z0-9]*)(?:\s[^<>]*)?/?>", re.IGNORECASE)


def superscript(before: str, raised: str) -> str:
    """Raised text as it is read. Digits are a footnote, unless they follow a number or a unit."""
    if any(map(str.isalpha, raised)):
        return "" if "[" in raised else raised
    is_power = _TAKES_A_POWER.search(before[-4:]) and re.fullmatch(
        r"[-+\u2212]?\d+", raised.strip()
    )
    return raised.strip().translate(_RAISED) if is_power else " " * raised.endswith(" ")


def markup_in(cell: str) -> Iterator[tuple[int, int, str]]:
    """The span of each HTML tag in a table's cell, with the text that it stands for.

    Without any end tag or line break, "the <b> element" is only talk of a tag.
    """
    known = _INLINE | BLOCKS | SKIPPED | {"thead", "tbody", "html"}
    tags = [(tag, tag[2].lower()) for tag in _TAG.finditer(cell) if tag[2].lower() in known]
    ends = {name: tag.start() for tag, name in tags if tag[1]}
    if not ends and all(name != "br" for _, name in tags):
        return
    opening, before, end = None, "", 0
    for tag, name in tags:
        if not opening:
            before = cell[end : tag.start()] or before
            if name in (*SKIPPED, "sup") and not tag[1] and ends.get(name, 0) > tag.start():
                opening = tag
            else:
                yield *tag.span(), "\n\n" if name in BLOCKS else _SPACES.get(name, "")
        elif tag[1] and name == opening[2].lower():
            inner = cell[opening.end() : tag.start()]
            is_read = name == "sup" and "</a>" not in inner.lower()
            raised = superscript(before, _TAG.sub("", inner)) if is_read else ""
            yield opening.start(), tag.end(), raised
            opening = None
        end = tag.end()
