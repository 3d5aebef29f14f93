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
_SPACES = {"br": "\n", "img": " ", "sup": " "}  # Ten squared is not 102.
_TAG = re.compile(r"<(/?)([a-z][a-z0-9]*)(?:\s[^<>]*)?/?>", re.IGNORECASE)


def markup_in(cell: str) -> Iterator[tuple[int, int, str]]:
    """The span of each HTML tag in a table's cell, with the white space that it stands for.

    Without any end tag or line break, "the <b> element" is only talk of a tag.
    """
    known = _INLINE | BLOCKS | SKIPPED | {"thead", "tbody", "html"}
    tags = [(tag, tag[2].lower()) for tag in _TAG.finditer(cell) if tag[2].lower() in known]
    ends = {name: tag.start() for tag, name in tags if tag[1]}
    if not ends and all(name != "br" for _, name in tags):
        return
    skipping, start = None, 0
    for tag, name in tags:
        if skipping:
            if tag[1] and name == skipping:
                skipping = None
                yield start, tag.end(), ""
        elif name in SKIPPED and not tag[1] and ends.get(name, 0) > tag.start():
            skipping, start = name, tag.start()
        else:
            yield *tag.span(), "\n\n" if name in BLOCKS else _SPACES.get(name, "")
