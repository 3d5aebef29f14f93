"""SubRip and WebVTT subtitles as running text, with a document for each turn."""

import html
import re
from collections.abc import Iterator, Sequence
from typing import Any

from fairseq_drs.base.errors import DrsError
from fairseq_drs.base.installation import require_extra
from fairseq_drs.base.textfiles import Report
from fairseq_drs.text.document import Document
from fairseq_drs.text.reading.transcripts import turn_of

_TIMES = re.compile(r"\s*[\d:.,]+\s*-->")
_VOICE = re.compile(r"<v(?:\.[^\s>]*)?\s+([^>]+)>")
# Tags, SubRip's positions, sounds like "[music]" and "(LAUGHS)", and notes.
_UNSPOKEN = re.compile(r"</?[\w:.][^<>]*>|\{\\[^{}]*\}|\[[^\[\]]*\](?!:)|\([A-Z ]+\)(?!:)|[♪♫]")
_OTHER_SPEAKER = re.compile(r"(?:[-\u2013—](?!\d)|>>)\s*")
_ENDS = re.compile(r"[.?!]\W*\Z")
_LONG_TURN = 400  # Lines, after which the next end of a sentence ends the document.


def subtitle_turns(
    lines: Sequence[str], name: str, kind: str, report: Report
) -> Iterator[Document]:
    """A voice tag, a name with a colon, or a dash starts a turn. A cue without one is nobody's,
    unless it goes on with a sentence."""
    said: list[str] = []
    speaker, start = None, 1
    for number, voice, text in _spoken(lines, name, kind, report):
        is_ended = bool(said and _ENDS.search(said[-1]))
        if voice is None:
            voice = "" if is_ended and speaker else None
        if (voice is not None and voice != speaker) or (is_ended and len(said) > _LONG_TURN):
            yield from [Document(" ".join(said), speaker=speaker, line=start)] * bool(said)
            speaker, said = (speaker if voice is None else voice or None), []
        start = start if said else number
        said.append(text)
    yield from [Document(" ".join(said), speaker=speaker, line=start)] * bool(said)


def _spoken(
    lines: Sequence[str], name: str, kind: str, report: Report
) -> Iterator[tuple[int, str | None, str]]:
    """Each line's number, its speaker, and its words. An empty name is an unknown new speaker."""
    previous: list[str] = []
    for start, cue in _cues(lines, name, kind, report):
        voice, shown = None, list[str]()
        for number, line in enumerate(cue.lines, start + 1):
            for part in re.split(r"(?=<v[. ])|(?<=[.?!]) (?=- )", line):
                text = " ".join(html.unescape(_UNSPOKEN.sub("", part)).split())
                if dash := _OTHER_SPEAKER.match(text):
                    voice, text = "", text[dash.end() :]
                if tagged := _VOICE.match(part):
                    voice = html.unescape(tagged[1].strip())
                elif turn := turn_of(text):
                    voice, text = turn
                # Rolling captions start each cue with the last line of the one before.
                is_rolled = not shown and previous[-1:] == [text] and not _ENDS.search(text)
                shown += [text] * bool(text)
                if text and not is_rolled:
                    yield number, voice, text
                    voice = voice or None
        previous = shown or previous


def _cues(lines: Sequence[str], name: str, kind: str, report: Report) -> Iterator[tuple[int, Any]]:
    """Each cue with the line of its times. The library skips a broken one in silence."""
    require_extra(f"{name}: reading subtitles", "webvtt", "files")
    import webvtt
    from webvtt.errors import MalformedCaptionError, MalformedFileError

    first = next((place for place, line in enumerate(lines) if line.strip()), 0)
    try:
        cues = iter(webvtt.WebVTT.from_buffer(iter(lines[first:]), format=kind))
    except (MalformedFileError, MalformedCaptionError) as error:
        raise DrsError(f"{name}: these are not subtitles in the format {kind}: {error}.") from error
    cue = next(cues, None)
    for number, line in enumerate(lines, 1):
        if not _TIMES.match(line):
            continue
        following = [each.strip() for each in lines[number : number + 1] if each.strip()]
        if cue and [each.strip() for each in cue.lines[:1] if each.strip()] == following:
            yield number, cue
            cue = next(cues, None)
        elif following:
            report(number, "this cue cannot be read. Check its number and its times.")
