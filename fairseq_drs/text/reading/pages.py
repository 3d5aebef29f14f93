"""The prose of HTML and Markdown, with a blank line after each heading, item and paragraph.

A page's own markup says what is no part of its article. Extractors that judge by the amount of text
drop the headings and lists of short pages.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import accumulate
from typing import Any

from fairseq_drs.base.errors import DrsError
from fairseq_drs.base.textfiles import UTF8, clean_lines
from fairseq_drs.text.elements import BLOCKS, SKIPPED, superscript

LARGEST_PAGE, DEEPEST_PAGE = 20_000_000, 10_000  # Bytes, and elements within each other.
# The elements, ARIA roles, ids and classes of what stands around an article.
_FURNITURE = re.compile(
    r"(?<![a-z])(aside|footer|dialog|alertdialog|contentinfo|complementary|navigation|navbar|nav"
    r"|menu|sidebar|breadcrumbs?|masthead|advert|advertisement|ads?|promo|newsletter|related|share"
    r"|comments|paywall|gdpr)(?![a-z])|cookie|consent"
)
_ARTICLE = "main, [role=main], h1, [itemprop=articleBody]"
# The start or end tag of any element but those that need no end tag.
_NESTING = re.compile(
    rb"<(/?)(?!(?:p|li|d[dt]|t[dhr]|option|[bh]r|wbr|img|input|meta|link|source|col|area)\b)"
    rb"[a-z][^<>]*(?<!/)>",
    re.IGNORECASE,
)
# The HTML standard reads the label ISO-8859-1 as windows-1252.
_WINDOWS = {code: bytes([code]).decode("cp1252", "ignore") for code in range(0x80, 0xA0)}
# Without a stand-in, "`make` failed" would lose its subject.
_CODE, _CODE_MARK, _LINK_MARK = ("code", "kbd", "samp", "tt"), "[code]", "[link]"
_ADDRESS = re.compile(r"\b(https?://|www\.)\S*[^\s.,;:!?)\]]")
_FRONT_MATTER = re.compile(r"\A(---|\+\+\+) *\n(?=[\w-]+ *[:=]).*?\n(\1|\.\.\.) *\n", re.DOTALL)
_FOOTNOTE = re.compile(r"^\[\^[^\]\s]{1,50}\]: *|\[\^[^\]\s]{1,50}\]", re.MULTILINE)
_HIDDEN = re.compile(r"display *: *none|visibility *: *hidden")
PARAGRAPH, LINE = "\0", "\1"  # Breaks. No text that is read has these characters.


def markdown_pieces(lines: Iterable[str], name: str, by_line: bool) -> Iterator[str]:
    """The pieces of a Markdown file's text. `by_line` keeps the line breaks of a paragraph."""
    from markdown_it import MarkdownIt  # Imported here, so that plain text does not wait for it.

    source = "".join(f"{line}\n" for line in lines).replace("\xa0", " ")  # As "#" needs after it.
    source = _FOOTNOTE.sub(lambda mark: "\n" * (":" in mark[0]), _FRONT_MATTER.sub("", source))
    reader = MarkdownIt("commonmark", {"maxNesting": 100, "breaks": by_line})
    html = reader.enable(["table", "strikethrough"]).render(source)
    return _pieces(_parsed(f"\ufeff{html}".encode(), name).body)


def html_pieces(content: bytes, name: str, encoding: str) -> Iterator[str]:
    """The pieces of a page's article. `encoding` serves a page that declares none."""
    page = _parsed(content, name)
    if (
        encoding != UTF8
        and page.raw_html == content
        and "\ufffd" in content.decode(UTF8, "replace")
    ):
        page = _parsed(f"\ufeff{content.decode(encoding, 'replace')}".encode(), name)
    for _ in clean_lines(page.raw_html.decode(UTF8, "surrogateescape").split("\n"), name, encoding):
        pass  # This raises the error for the first line that is no text.
    if not page.body:
        return iter(())
    page.strip_tags(["script", "style"])
    # A wrapper with a class like "has-sidebar" holds the headline, or most of the text.
    held = {above.mem_id for node in page.css(_ARTICLE) for above in _upwards(node)}
    most, marked = len(page.body.text(strip=True)) / 2, bool(held)
    for node in reversed(page.css(", ".join(sorted(BLOCKS - {"body"})))):
        if node.mem_id not in held and _is_furniture(node):
            if marked or node.tag != "div" or _is_notice(node) or len(node.text(strip=True)) < most:
                node.decompose()
    return _pieces(page.body)


def _parsed(content: bytes, name: str) -> Any:
    from selectolax.lexbor import LexborHTMLParser

    # The time of any HTML5 parser grows with the square of the depth.
    depths = accumulate(-1 if tag[1] else 1 for tag in _NESTING.finditer(content))
    if max(depths, default=0) > DEEPEST_PAGE:
        raise DrsError(f"{name}: its elements nest deeper than the limit of {DEEPEST_PAGE:,}.")
    return LexborHTMLParser(content, encoding=True, scripting=True)


def _upwards(node: Any) -> Iterator[Any]:
    while node is not None:
        yield node
        node = node.parent


def _labels(node: Any) -> str:
    values = (node.attrs.get(name) or "" for name in ("role", "id", "class"))
    return " ".join([node.tag, *values]).lower()


def _is_notice(node: Any) -> bool:
    return any(word in _labels(node) for word in ("cookie", "consent"))


def _is_furniture(node: Any) -> bool:
    """Whether a block stands around the article. The id of a heading or a section is its title."""
    if node.tag == "header":
        return not any(above.tag in ("article", "main", "section") for above in _upwards(node))
    is_titled = node.tag[1:].isdecimal() or (node.tag == "section" and not node.attrs.get("class"))
    return node.attrs.get("role") == "banner" or (
        not is_titled and bool(_FURNITURE.search(_labels(node)))
    )


def _pieces(root: Any) -> Iterator[str]:
    waiting, before = [root], ""
    while waiting:
        if isinstance(node := waiting.pop(), str):
            yield node
        elif node.is_text_node:
            yield (before := re.sub(r"[\s\1]+", " ", node.text_content.translate(_WINDOWS)))
        elif not node.is_element_node:
            continue
        elif node.tag in _CODE or node.tag == "br":
            yield LINE if node.tag == "br" else _CODE_MARK
        elif node.tag == "sup":
            is_link = node.css_first("a") is not None or node.parent.tag == "a"
            yield "" if is_link else superscript(before, node.text())
        else:
            edge = [PARAGRAPH] * (node.tag in BLOCKS)
            yield from edge
            hidden = "hidden" in node.attrs or _HIDDEN.search(node.attrs.get("style") or "")
            is_prose = not (node.tag in SKIPPED or hidden)
            waiting += edge + ([*node.iter(include_text=True)][::-1] if is_prose else [])


def prose_of(pieces: Iterable[str], by_line: bool) -> str:
    """Join pieces of text and breaks. Without `by_line`, only two line breaks end a sentence."""
    paragraphs = []
    for block in re.split(rf"{PARAGRAPH}|{LINE}\s*{LINE}", "".join(pieces)):
        lines = (" ".join(line.split()) for line in block.split(LINE))
        joined = ("\n" if by_line else " ").join(filter(None, lines))
        paragraphs.append(_ADDRESS.sub(_LINK_MARK, joined))
    return "\n\n".join(each for each in paragraphs if each not in ("", _CODE_MARK, _LINK_MARK))
