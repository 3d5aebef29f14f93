"""What `read` makes of pages, transcripts and folders."""

import pytest

from fairseq_drs import DrsError, read
from fairseq_drs.text.reading import pages


@pytest.fixture
def documents(tmp_path):
    def run(name, content, **options):
        (tmp_path / name).write_text(content, "utf-8")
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
    monkeypatch.setattr(pages, "LONGEST_PAGE", 10)
    with pytest.raises(DrsError, match="over the limit"):
        documents("a.md", "word\n" * 5)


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
