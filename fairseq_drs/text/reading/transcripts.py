"""The turns of a transcript, as meeting tools export them."""

import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace

from fairseq_drs.base.textfiles import Report, is_blank
from fairseq_drs.text.document import Document
from fairseq_drs.text.word_classes import WordClass as Is
from fairseq_drs.text.word_classes import in_any_language, members

_CLOCK = r"[\[(]?\d\d?(?::\d\d?){1,2}(?:[.,]\d+)?(?: ?[AaPp][Mm])?[\])]?"
_DAY = r"\[?\d{1,4}[./-]\d\d?[./-]\d{1,4},? "
_NAME = r"(?P<name>[^\W\d_][\w.,'’&#/ -]{0,60}?)"
_ASIDE = r"(?: ?\([^()]{1,40}\))?"
_START = rf"\s{{0,9}}(?:(?:{_DAY})?(?P<clock>{_CLOCK})\s{{0,4}})?(?:[-*] |>> ?)?\**"
_LABELLED = re.compile(  # "[00:12] Tom Berg (host): ..."
    rf"{_START}\[?{_NAME}\]?{_ASIDE}(?: ?{_CLOCK})?\** ?:\**(?:\s+|$|(?=[A-Z]))"
)
_HEADED = re.compile(  # "Tom Berg  00:12", on a line of its own.
    rf"\s{{0,9}}\**\[?{_NAME}\]?{_ASIDE}\**(?:\s{{1,20}}(?:[-|•] )?(?P<clock>{_CLOCK}))?\s*$"
)
_TIMES = re.compile(rf"\s{{0,9}}{_CLOCK}(?: ?(?:-->|-) ?{_CLOCK})?\s*$")
_NUMBERED = re.compile(r"\w+[ _-]?(\d+|[A-Z])")  # "speaker 1"
_CHAT = re.compile(r"From (.+?) [Tt]o .+")
_PARTICLES = frozenset("van von de der den di da del du la le al bin of the".split())
_LONGEST_NAME = 6  # In words.


def _is_name(label: str) -> bool:
    words = [word for word in label.split() if word not in _PARTICLES]
    is_written_so = all(not word[0].islower() for word in words) or _NUMBERED.fullmatch(label)
    is_heading = "_".join(label.lower().split()) in in_any_language(Is.HEADING)
    return bool(is_written_so) and 0 < len(words) <= _LONGEST_NAME and not is_heading


def _label(line: str) -> tuple[str, str] | None:
    """What stands before a colon, and what follows. "The reason is this: we left" has no label."""
    if not (found := _LABELLED.match(line.replace("\xa0", " "))):
        return None
    label = " ".join(found["name"].split())
    label = chat[1] if found["clock"] and (chat := _CHAT.fullmatch(label)) else label
    is_clause = members("en", Is.BE, Is.AUXILIARY).intersection(label.split())
    return None if is_clause else (label, line[found.end() :])


def turn_of(line: str) -> tuple[str, str] | None:
    """The speaker and the words of a line that surely starts a turn with a name and a colon."""
    return found if (found := _label(line)) and _is_name(found[0]) else None


def _opening(line: str, known: Collection[str], timed: bool) -> tuple[str, str, bool] | None:
    """The label and the words of a line that may start a turn, and whether it surely does."""
    if found := _label(line):
        is_handle = " " not in found[0] and found[0].islower() and all(map(str.islower, known))
        return *found, _is_name(found[0]) or found[0].lower() in map(str.lower, known) or is_handle
    headed = _HEADED.match(line.replace("\xa0", " "))
    name = " ".join(headed["name"].split()) if headed else ""
    if headed and (_is_name(name) or name in known) and name[-1] not in ".,":
        return name, "", bool(headed["clock"]) or timed or name in known
    return None


def turns(
    lines: Iterable[tuple[int, str]], longest: int | None, on_doubt: Report
) -> Iterator[Document]:
    """Yield each turn as a document. Lines past `longest` characters are not kept."""
    speaker, start, length, timed = None, 1, 0, False
    said: list[str] = []
    known: set[str] = set()
    for number, line in lines:
        if _TIMES.match(line):
            timed = True
            continue
        if opening := _opening(line, known, timed):
            yield from _turn(said, speaker, start)
            label, words, is_sure = opening
            if is_sure:
                known.add(label)
            elif speaker:
                advice = "Its words get no speaker. Start a turn with a name and a colon."
                on_doubt(number, f"{label!r} may or may not be a speaker. {advice}")
            speaker, line = (label, words) if is_sure else (None, line if words else f"{line}\n")
            start, said, length = number, [], 0
        elif not speaker and not said:
            start = number
        timed = timed and is_blank(line) and not opening
        if (said or not is_blank(line)) and (longest is None or length <= longest):
            said.append(line)
            length += len(line) + 1
    yield from _turn(said, speaker, start)


def turns_within(document: Document, on_doubt: Report) -> Iterator[Document]:
    """The turns within a page or a record, which all get its line number."""
    lines = ((document.line or 1, line) for line in document.text.splitlines())
    for number, turn in enumerate(turns(lines, None, on_doubt)):
        speaker = turn.speaker or (None if number else document.speaker)
        yield replace(document, text=turn.text, speaker=speaker, origins=())


def _turn(lines: list[str], speaker: str | None, line: int) -> Iterator[Document]:
    if lines:
        yield Document("\n".join(lines).strip(), speaker=speaker, line=line)
