"""A document's own date, as tables write it."""

import datetime
import re
from collections.abc import Iterator
from contextlib import suppress

from fairseq_drs.base.errors import DrsError
from fairseq_drs.text.dates import month_of
from fairseq_drs.text.word_classes import LANGUAGES

ORDERS = ("dmy", "mdy", "ymd")
_CLOCK = re.compile(r"([T ,]\s?\d\d?:\d\d|(?<=\d)T\d\d).*", re.DOTALL)
_COMPACT = re.compile(r"(\d{4})(\d\d)(\d\d)(?:\d{6})?")
_LONGEST = 80  # Characters.


def date_of(value: object, order: str | None = None) -> datetime.date | None:
    """None for an empty value. `order` says whether 05/03/2019 starts with its day.

    Raises:
        DrsError: It is no date, or can be read in two ways.
    """
    if value is None or str(value).strip().lower() in ("", "nan", "nat", "<na>"):
        return None
    if isinstance(value, datetime.date):
        return datetime.date(value.year, value.month, value.day)
    text = str(value).strip()[:_LONGEST]
    if not (found := dict(_readings(_CLOCK.sub("", text), order))):
        raise DrsError(f"{text!r} is not a whole date. Write it like 2019-05-03.")
    (date, has_century), *others = found.items()
    if others:
        raise DrsError(
            f"the date {text!r} has several readings. Give --date-order dmy, mdy or ymd."
        )
    # A short year is one of this century, unless that would date a document in the future.
    if not has_century and date.year > datetime.date.today().year:
        raise DrsError(f"the date {text!r} leaves its century open. Write the year in full.")
    return date


def _readings(text: str, order: str | None) -> Iterator[tuple[datetime.date, bool]]:
    """Each date that a text can be, with whether its year is written in full."""
    compact = _COMPACT.fullmatch(text)
    numbers = list(compact.groups()) if compact else re.findall(r"[0-9]+", text)
    words = re.findall(r"[^\W\d_]+", text.lower())
    months = list(filter(None, (month_of(word, lang) for word in words for lang in LANGUAGES)))
    parts: list[tuple[str, ...]] = []
    if months and len(numbers) == 2:
        day, year = sorted(numbers, key=len)
        parts = [(year, str(months[-1]), day)]
    elif len(numbers) == 3 and len(numbers[0]) == 4:
        parts = [(numbers[0], numbers[1], numbers[2])]
    elif len(numbers) == 3:
        # Only countries that put the day first write dots.
        orders = [order] if order else ORDERS[:1] if "." in text else ORDERS
        parts = [tuple(numbers[each.index(part)] for part in "ymd") for each in orders]
    for year, month, day in parts:
        with suppress(ValueError):
            if len(year) in (2, 4) and len(day) <= 2:
                full = len(year) == 4
                yield datetime.date(int(year) + 2000 * (not full), int(month), int(day)), full
