"""The prose of HTML and Markdown, with a blank line after each heading, item and paragraph."""

import re
import warnings
from collections.abc import Iterable, Iterator
from typing import Any

from fairseq_drs.base.errors import DrsError

LONGEST_PAGE = 10_000_000  # Characters, with the markup.
_SKIPPED = frozenset(
    """title script style template noscript pre textarea select button nav svg math iframe object
    video audio canvas del s rt rp""".split()
)
_BLOCKS = frozenset(
    """address article aside blockquote body caption center dd details dialog div dl dt fieldset
    figcaption figure footer form h1 h2 h3 h4 h5 h6 header hr legend li main nav ol p pre section
    summary table td th tr ul""".split()
)
# Without a stand-in, "`make` failed" would lose its subject.
_CODE, _CODE_MARK, _LINK_MARK = ("code", "kbd", "samp", "tt"), "[code]", "[link]"
_ADDRESS = re.compile(r"\b(https?://|www\.)\S*[^\s.,;:!?)\]]")
_FRONT_MATTER = re.compile(r"\A(---|\+\+\+) *\n(?=[\w-]+ *[:=]).*?\n(\1|\.\.\.) *\n", re.DOTALL)
_HIDDEN = re.compile(r"display *: *none")
_BREAK = "\0"  # No text that is read has it.


def prose_of(lines: Iterable[str], name: str, markdown: bool) -> str:
    """Raises a `DrsError` for a page that is over the limit."""
    # Imported here, so that plain text does not wait for them.
    from bs4 import BeautifulSoup
    from markdown_it import MarkdownIt

    source, length = [], 0
    for line in lines:
        if (length := length + len(line)) > LONGEST_PAGE:
            raise DrsError(f"{name}: this page is over the limit of {LONGEST_PAGE:,} characters.")
        source.append(f"{line}\n")
    html = "".join(source).replace("\xa0", " ")  # After "#", Markdown takes only a plain space.
    if markdown:
        reader = MarkdownIt("commonmark", {"maxNesting": 100}).enable(["table", "strikethrough"])
        html = reader.render(_FRONT_MATTER.sub("", html))
    with warnings.catch_warnings():  # That a page looks like XML, or like the name of a file.
        warnings.simplefilter("ignore")
        soup = BeautifulSoup(html, "html.parser")
    blocks = (" ".join(block.split()) for block in "".join(_texts(soup)).split(_BREAK))
    prose = (_ADDRESS.sub(_LINK_MARK, block) for block in blocks)
    return "\n\n".join(block for block in prose if block not in ("", _CODE_MARK, _LINK_MARK))


def _texts(soup: Any) -> Iterator[str]:
    from bs4.element import PreformattedString

    waiting = [soup]
    while waiting:
        if isinstance(node := waiting.pop(), str):
            yield "" if isinstance(node, PreformattedString) else node  # Such as a comment.
        elif node.name in _CODE:
            yield _CODE_MARK
        elif node.name == "br":
            yield _BREAK if _ends_a_sentence(node) else " "
        else:
            edge = [_BREAK] * (node.name in _BLOCKS)
            yield from edge
            waiting += edge + (node.contents[::-1] if _is_prose(node) else [])


def _is_prose(node: Any) -> bool:
    footnote = node.name == "sup" and any(each.name == "a" for each in node.contents)
    hidden = node.has_attr("hidden") or _HIDDEN.search(node.get("style", ""))
    return not (node.name in _SKIPPED or footnote or hidden)


def _ends_a_sentence(line_break: Any) -> bool:
    """One line break may stand within a sentence, and two do not."""
    following = line_break.next_sibling
    if following is not None and not following.name and not following.strip():
        following = following.next_sibling
    return following is not None and following.name == "br"
