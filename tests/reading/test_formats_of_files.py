"""What `read` makes of workbooks, Word, PDF, subtitles, compressed files and other encodings."""

import datetime
import gzip
import zipfile

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from sample_files import write_docx, write_pdf, write_workbook

from fairseq_drs import DrsError, read
from fairseq_drs.base import installation, textfiles
from fairseq_drs.text.reading import office

SRT = """1
00:00:01,000 --> 00:00:02,000
{\\an8}Tom <i>did not</i>

2
00:00:02,000 --> 00:00:03,000
close the bridge. [music]

3
00:00:03,000 --> 00:00:04,000
- Why?
- I was late.
"""
VTT = """WEBVTT

NOTE secret

a
00:01.000 --> 00:02.000 align:start
<v Tom Berg>I did not</v>

00:02.000 --> 00:03.000
leave.

00:03.000 --> 00:04.000
<v.loud Eva Moss>I sang &amp; wept.</v> <v Tom Berg>No.

00:04.000 --> 00:05.000
I doubt it.

00:05.000 --> 00:06.000
Al Lund: I paid.
"""
TEXTS = {
    "a.txt": "Zoë sang.",
    "a.csv": "text\nZoë sang.",
    "a.jsonl": '{"text": "Zoë sang."}',
    "a.json": '["Zoë sang."]',
    "a.md": "Zoë *sang*.",
    "a.html": "<p>Zoë sang.",
    "a.srt": "1\n00:00:01,000 --> 00:00:02,000\nZoë sang.\n",
}


def texts(path, **options):
    return [each.text for each in read(path, **options)]


def test_subtitles_are_running_text_in_turns(tmp_path):
    (tmp_path / "a.srt").write_text(SRT)
    (tmp_path / "b.vtt").write_text(VTT)
    assert [(each.line, each.fields["speaker"], each.text) for each in read(tmp_path)] == [
        (3, None, "Tom did not close the bridge."),
        (11, None, "Why?"),
        (12, None, "I was late."),
        (7, "Tom Berg", "I did not leave."),
        (13, "Eva Moss", "I sang & wept."),
        (13, "Tom Berg", "No."),
        (16, None, "I doubt it."),
        (19, "Al Lund", "I paid."),
    ]


def test_a_broken_cue_is_reported(tmp_path):
    (path := tmp_path / "a.vtt").write_text(VTT.replace("00:04.000 --> 00:05.000", "00:04 --> x"))
    with pytest.warns(UserWarning, match="a.vtt:15: this cue"):
        assert texts(path)[-2:] == ["No.", "I paid."]


def test_a_workbook(tmp_path):
    rows = [
        ["Articles"],
        [],
        ["ID", "Text", "On"],
        [7, "One_x000D_.", datetime.datetime(2019, 5, 3)],
    ]
    write_workbook(
        path := tmp_path / "a.xlsx", notes=[["None here"]], data=[*rows, [], [8, "Two."]]
    )
    found = read(path, keep="id", date_field="on")
    assert [(each.line, each.fields["id"], each.text, str(each.date)) for each in found] == [
        (4, 7, "One\r.", "2019-05-03"),
        (6, 8, "Two.", "None"),
    ]


def test_two_sheets_with_the_text_need_a_choice(tmp_path):
    write_workbook(path := tmp_path / "a.xlsx", a=[["text"], ["One."]], b=[["text"], ["Two."]])
    with pytest.raises(DrsError, match="'a', 'b' with --sheet"):
        texts(path)
    assert texts(path, sheet="B") == ["Two."]


def test_a_word_document_is_read_with_its_changes_accepted(tmp_path):
    document = docx.Document()
    document.add_heading("Storm hits Leeds")
    paragraph = document.add_paragraph("Tom did ")
    for change, text in (("ins", "<w:t>not</w:t>"), ("del", "<w:delText>so</w:delText>")):
        paragraph._p.append(parse_xml(f"<w:{change} {nsdecls('w')}><w:r>{text}</w:r></w:{change}>"))
    paragraph.add_run(" pay 10")
    paragraph.add_run("6").font.superscript = True
    paragraph.add_run(" secret").font.hidden = True
    document.add_table(1, 1).cell(0, 0).text = "Ann left."
    document.save(path := tmp_path / "a.docx")
    assert texts(path) == ["Storm hits Leeds\n\nTom did not pay 10⁶\n\nAnn left."]


def test_a_transcript_in_word(tmp_path):
    write_docx(path := tmp_path / "a.docx", ["Tom Berg   0:03\nI left.", "Ann   0:09\nI sang."])
    found = [(each.speaker, each.text) for each in read(path, transcript=True)]
    assert found == [("Tom Berg", "I left."), ("Ann", "I sang.")]


def test_a_pdf_runs_on_over_its_pages(tmp_path):
    pages = [
        ["The Daily, page 1", "Tom did", "1"],
        ["The Daily, page 2", "not close the", "bridge."],
    ]
    write_pdf(path := tmp_path / "a.pdf", pages)
    assert texts(path) == ["Tom did not close the bridge."]


def test_a_pdf_without_text_or_over_the_limit_is_reported(tmp_path, monkeypatch):
    write_pdf(path := tmp_path / "a.pdf", [[], []])
    with pytest.raises(DrsError, match="a.pdf: .*scan"):
        texts(path)
    monkeypatch.setattr(office, "MOST_PAGES", 1)
    with pytest.raises(DrsError, match="over the limit"):
        texts(path)


@pytest.mark.parametrize(
    "name", ["a.xlsx", "a.docx", "a.pdf", "a.txt.gz", "a.vtt", "a.xml", "a.rtf"]
)
def test_a_damaged_or_unread_file_is_refused_by_name(name, tmp_path):
    (tmp_path / name).write_text("Tom sang.")
    with pytest.raises(DrsError, match=name):
        texts(tmp_path / name)


@pytest.mark.parametrize("name", ["a.xlsx", "a.docx", "a.pdf", "a.srt"])
def test_without_its_library_a_format_names_the_extra(name, tmp_path, monkeypatch):
    monkeypatch.setattr(installation, "find_spec", lambda module: None)
    (tmp_path / name).write_text("Tom sang.")
    with pytest.raises(DrsError, match=r"pip install '\.\[files\]'"):
        texts(tmp_path / name)


@pytest.mark.parametrize("name", TEXTS)
def test_each_text_format_may_be_compressed(name, tmp_path):
    (tmp_path / f"{name}.gz").write_bytes(gzip.compress(TEXTS[name].encode()))
    assert texts(tmp_path / f"{name}.gz") == texts(tmp_path) == ["Zoë sang."]


def test_what_unpacks_to_too_much_is_refused_before_any_document(tmp_path, monkeypatch):
    content = b"Tom sang.\n" * 100_000
    for module in (textfiles, office):
        monkeypatch.setattr(module, "FREELY_UNPACKED", 1000)
    (tmp_path / "a.txt.gz").write_bytes(gzip.compress(content))
    for name in ("a.docx", "a.xlsx"):
        with zipfile.ZipFile(tmp_path / name, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("a.xml", content)
    errors = []
    assert not texts(tmp_path, on_error=errors.append)
    assert len(errors) == 3 and all("unpacks to more than" in str(each) for each in errors)


@pytest.mark.parametrize("name", TEXTS)
@pytest.mark.parametrize("encoding", ["windows-1252", "utf-16-le"])
def test_another_encoding_is_read_with_the_flag_that_the_message_names(
    name, encoding, cli, tmp_path
):
    (path := tmp_path / name).write_bytes(TEXTS[name].encode(encoding))
    status, _, message = cli("parse", path)
    assert status and "--encoding" in message
    assert texts(path, encoding=encoding) == ["Zoë sang."]


@pytest.mark.parametrize("encoding", ["klingon", "base64"])
def test_an_unknown_encoding_is_refused(encoding, tmp_path):
    with pytest.raises(DrsError, match="is no encoding"):
        read(tmp_path, encoding=encoding)
