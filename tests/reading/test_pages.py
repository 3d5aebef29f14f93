"""What `read` makes of pages, transcripts and folders."""

import pytest

from fairseq_drs import DrsError, read
from fairseq_drs.text.reading import pages


@pytest.fixture
def documents(tmp_path):
    def run(name, content, **options):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return list(read(tmp_path / name, **options))

    return run


MARKDOWN = """---
title: Secret
---
#\xa0Mayor opens bridge
Anna [opened](https://example.org/secret "secret") the *old*
bridge.![secret](a.png) `secret()` failed at <https://example.org/secret>.

- Tom sang
- Ann & Bo danced

```
secret
```

    secret

| who | what |
| --- | --- |
| Al | left |
<!-- secret -->
"""
HTML = """<?xml version="1.0"?><!doctype html><title>Secret</title><style>secret</style>
<nav><a href="/">Secret</a></nav><h1>Mayor opens bridge</h1>
<p>Anna <a href="secret">opened</a> the o<b>l</b>d<br>bridge.<sup><a href="#">[1]</a></sup>
<code>secret()</code> failed at https://example.org/secret.<script>a = "<p>secret"</script>
<ul><li>Tom sang<li>Ann &amp; Bo danced</ul><pre>secret</pre><div hidden>secret</div>
<table><tr><th>who<th>what</table>Al<br> <br>left<!-- secret -->"""
PROSE = "Mayor opens bridge|Anna opened the old bridge. [code] failed at [link].|Tom sang"
PROSE += "|Ann & Bo danced|who|what|Al|left"


@pytest.mark.parametrize(("name", "content"), [("a.md", MARKDOWN), ("a.HTML", HTML)])
def test_only_prose_is_read(name, content, documents):
    assert [each.text for each in documents(name, content)] == [PROSE.replace("|", "\n\n")]


def test_deep_markup_loses_no_prose(documents):
    assert documents("a.html", "<div><b>" * 3000 + "Tom sang")[0].text == "Tom sang"


def test_a_huge_page_is_refused(documents, monkeypatch):
    monkeypatch.setattr(pages, "LARGEST_PAGE", 10)
    with pytest.raises(DrsError, match="over the limit"):
        documents("a.md", "word\n" * 5)


def test_markup_that_nests_too_deep_is_refused(documents):
    with pytest.raises(DrsError, match="nest deeper"):
        documents("a.html", "<div>" * 1_000_000)


STORY = "<h1>Plan approved</h1><p>Tom ran."
AROUND = """<div class="cookie-banner"><p>We use cookies, and you agree to that by reading on.</div>
<header><p>The Daily</header>{}<aside>A dog bit a man.</aside><div id=site-footer>Ours.</div>
<footer>All rights reserved.</footer><div role=dialog>Subscribe now.</div>"""


@pytest.mark.parametrize(
    ("page", "prose"),
    [
        ("<p hidden>x<p>Tom ran.", "Tom ran."),
        ("<ul><li hidden>x<li>Tom ran.</ul>", "Tom ran."),
        ("<table><tr><td style='display:none'>x<td>Tom ran.</table>", "Tom ran."),
        ("<![foo]><p>Tom ran.", "Tom ran."),
        (AROUND.format(f"<article>{STORY}</article>"), "Plan approved|Tom ran."),
        (AROUND.format(f"<div class=has-sidebar>{STORY}</div>"), "Plan approved|Tom ran."),
        (AROUND.format("<p>Tom ran.</p>"), "Tom ran."),
        ("<article><header><p>A lead.</header><p>Tom ran.</article>", "A lead.|Tom ran."),
        ("<h2 id=related-work>Related work</h2><p>Tom ran.", "Related work|Tom ran."),
        ("<div class=with-sidebar><p>Tom ran.</div>", "Tom ran."),
        ("<p>10<sup>6</sup> cells for $5<sup>99</sup>", "10⁶ cells for $5⁹⁹"),
        ("<p>5 km<sup>2</sup> on the 1<sup>st</sup>.<sup>3</sup>", "5 km² on the 1st."),
        ("<p>Tom<sup>12</sup> left in 1990<sup>[4]</sup>.", "Tom left in 1990."),
        ("<p>It is &amp;lt;.", "It is &lt;."),
    ],
)
def test_a_page_gives_its_article(page, prose, documents):
    (found,) = documents("a.html", page)
    assert found.composed.text == prose.replace("|", "\n\n")


def test_a_footnote_of_markdown_leaves_no_mark(documents):
    (found,) = documents("a.md", "Tom left in 1990[^1].\n[^1]: Ann says so.")
    assert found.text == "Tom left in 1990.\n\nAnn says so."


def test_a_page_without_prose_is_reported(documents):
    with pytest.raises(DrsError, match="a.html: this file has no prose"):
        documents("a.html", "<div id=app></div><script>run()</script>")


@pytest.mark.parametrize("declared", ["windows-1252", "ISO-8859-1"])
def test_a_page_is_read_in_the_encoding_that_it_declares(declared, documents):
    text = "Zoë didn\u2019t pay €5."
    page = f"<meta charset={declared}><p>{text}".encode("cp1252")
    assert documents("a.html", page)[0].text == text
    assert documents("a.html", page, encoding="koi8-r")[0].text == text
    with pytest.raises(DrsError, match="a.html:2: .*--encoding"):
        documents("a.html", undeclared := f"\n<p>{text}".encode("cp1252"))
    assert documents("a.html", undeclared, encoding="cp1252")[0].text == text


@pytest.mark.parametrize(
    ("start", "speaker"),
    [
        ("speaker 1: ", "speaker 1"),
        ("SPEAKER_01: ", "SPEAKER_01"),
        ("Dr. Smith, MD: ", "Dr. Smith, MD"),
        ("Tom Berg  00:12\n", "Tom Berg"),
        ("Tom Berg (01:02:12):\n", "Tom Berg"),
        ("[Tom Berg] 10:02:33\n", "Tom Berg"),
        ("0:0:1.0 --> 0:0:2.3\nTom Berg\n", "Tom Berg"),
        ("10:02:33 From Tom Berg to Everyone:\n", "Tom Berg"),
        ("3/5/19, 10:02 - Tom Berg: ", "Tom Berg"),
        ("**Tom Berg:** ", "Tom Berg"),
        ("**Tom Berg**: ", "Tom Berg"),
    ],
)
@pytest.mark.parametrize("name", ["a.txt", "a.md"])
def test_a_turn_as_meeting_tools_write_it(start, speaker, name, documents):
    found = documents(name, f"Ann: I sang.\n{start}I left.\nAnn: No.", transcript=True)
    expected = [("Ann", "I sang."), (speaker, "I left."), ("Ann", "No.")]
    assert [(each.speaker, each.text) for each in found] == expected


@pytest.mark.parametrize("start", ["Note: ", "Action items: ", "the chair: ", "Tom Berg\n"])
def test_a_doubtful_turn_is_nobodys_and_is_reported(start, documents):
    with pytest.warns(UserWarning, match="a.txt:2: .*may or may not be a speaker"):
        found = documents("a.txt", f"Ann: I sang.\n{start}I left.", transcript=True)
    assert [each.speaker for each in found] == ["Ann", None] and found[1].text.endswith("I left.")


@pytest.mark.parametrize(
    ("content", "text"),
    [
        ("Storm hits Leeds\nTom did\nnot leave.\n", "Storm hits Leeds|Tom did not leave."),
        ("Storm hits Leeds\nTom left.\nAnn sang.", "Storm hits Leeds|Tom left.|Ann sang."),
        (
            "On the last Friday of May Tom met Anna\nLind and then left the\nBank.",
            "On the last Friday of May Tom met Anna Lind and then left the Bank.",
        ),
        ("It is rain-\ning.\n\n- ann sang\n- tom left", "It is raining.|- ann sang|- tom left"),
    ],
)
def test_in_a_folder_a_text_file_is_one_document(content, text, documents, tmp_path):
    (named,) = documents("a.txt", content, whole=True)
    (found,) = read(tmp_path)
    assert found.text == named.text == text.replace("|", "\n\n")
    lines = list(filter(None, content.split("\n")))
    assert [each.text for each in read(tmp_path, whole=False)] == lines
    assert [each.text for each in read(tmp_path / "a.txt")] == lines


def test_turns(documents):
    text = """Recorded in Oslo.
Dr. Anna de Wit: I came at 10:30.
The reason is this: I was late.

[00:01:12] SPEAKER\xa02: Why?
Q (laughing):
Yes.
"""
    assert [(e.line, e.speaker, e.text) for e in documents("a.txt", text, transcript=True)] == [
        (1, None, "Recorded in Oslo."),
        (2, "Dr. Anna de Wit", "I came at 10:30.\nThe reason is this: I was late."),
        (5, "SPEAKER 2", "Why?"),
        (6, "Q", "Yes."),
    ]
    found = documents("a.md", "**Al:** I sang.\n\n**Bo:** I left.", transcript=True)
    assert [(each.speaker, each.text) for each in found] == [("Al", "I sang."), ("Bo", "I left.")]


def test_a_folder_is_read_in_order_and_a_bad_file_ends_nothing(tmp_path):
    files = {"b.md": "Two.", "a.txt": "One.", "bad.csv": "x,y\n1,2", "c/d.csv": "text\nThree."}
    (tmp_path / "c").mkdir()
    for name, content in (files | {".hidden.txt": "No.", "e.png": "No."}).items():
        (tmp_path / name).write_text(content)
    errors = []
    found = [(each.fields["file"], each.text) for each in read(tmp_path, on_error=errors.append)]
    expected = {"a.txt": "One.", "b.md": "Two.", "c/d.csv": "Three."}
    assert found == [(str(tmp_path / name), text) for name, text in expected.items()]
    assert len(errors) == 1 and "bad.csv:1: there is no field 'text'" in str(errors[0])
